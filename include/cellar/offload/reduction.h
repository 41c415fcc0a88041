// Ways to combine values from all the elements of an array.
//
// An operation is an empty class whose call takes the total by reference and one more value.
#pragma once

#include <cellar/offload/callback.h>

#pragma GCC visibility push(default)
namespace cellar::offload {
namespace detail {

/// Extends an operation on two values to sequences, item by item. A string is one value.
template <class Scalar>
struct ItemByItem { // NOLINT(bugprone-crtp-*)
    template <class T>
    void operator()(T& total, const T& more) const {
        if constexpr (Sequence<T> && !std::same_as<T, std::string>) {
            if (std::size(total) != std::size(more))
                throw Error("a reduction got sequences of " + std::to_string(std::size(total)) + " and " +
                            std::to_string(std::size(more)) + " items; give them one length, or use Concatenate");
            auto item = std::begin(more);
            for (auto& each : total)
                (*this)(each, *item++);
        } else {
            Scalar::fold(total, more);
        }
    }
};

template <class T>
bool is_nan(const T& value) {
    if constexpr (std::is_floating_point_v<T>)
        return __builtin_isnan(value);
    else
        return false;
}

} // namespace detail

struct Sum : detail::ItemByItem<Sum> {
    static void fold(auto& total, const auto& more) { total += more; }
};
struct Product : detail::ItemByItem<Product> {
    static void fold(auto& total, const auto& more) { total *= more; }
};
/// Of bools, whether all are true. A NaN wins, so that it cannot hide.
struct Min : detail::ItemByItem<Min> {
    static void fold(auto& total, const auto& more) { total = more < total || detail::is_nan(more) ? more : total; }
};
/// Of bools, whether any is true. A NaN wins.
struct Max : detail::ItemByItem<Max> {
    static void fold(auto& total, const auto& more) { total = total < more || detail::is_nan(more) ? more : total; }
};
struct Concatenate {
    void operator()(auto& total, auto more) const {
        total.insert(total.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
    }
};
/// For methods that return nothing: the reduction only tells that all have finished.
struct Barrier {
    void operator()(const auto& /*total*/, const auto& /*more*/) const {}
};

/// Combines in the order of the elements' indices, so the result does not depend on workers, timing or migration.
/// Every value travels to one worker.
template <class Operation>
struct Reproducible : Operation {};

namespace detail {

/// Some of a reduction's values.
struct Partial : Portable {
    /// `other` is of the same kind.
    virtual void absorb(Partial& other) = 0;
    virtual void finish() = 0;
};

template <class T, class Operation>
struct PartialOf final : Partial {
    using Keyed = std::pair<std::uint64_t, Value<T>>;
    static constexpr bool in_order = is_a<Operation, Reproducible>;
    static_assert(std::is_empty_v<Operation>, "A reduction's operation may hold no state.");

    PartialOf() = default;
    explicit PartialOf(const Callback<T>& done) : done(done) {}

    const Kind& portable_kind() const override { return kind_of<PartialOf>; }
    void portable_state(Pup& p) override { p(values, done); }

    void add(std::uint64_t key, Value<T>&& value) {
        if (in_order || values.empty())
            values.emplace_back(key, std::move(value));
        else
            Operation()(values.front().second, std::move(value));
    }
    void absorb(Partial& other) override {
        for (auto& [key, value] : static_cast<PartialOf&>(other).values)
            add(key, std::move(value));
    }
    void finish() override {
        if constexpr (in_order) {
            std::sort(values.begin(), values.end(), [](const Keyed& a, const Keyed& b) { return a.first < b.first; });
            for (std::size_t n = 1; n < values.size(); ++n)
                Operation()(values.front().second, std::move(values[n].second));
        }
        done(values.empty() ? Value<T>{} : std::move(values.front().second));
    }

    std::vector<Keyed> values;
    Callback<T> done;
};

/// A reduction's progress on one worker.
struct Tally {
    Boxed<Partial> partial;
    /// The kind of `partial`.
    const Kind* kind = nullptr;
    std::uint64_t missing = 0;
};

/// A ticket names one reduction of a collection. This is the ticket of an element's next call of `contribute`.
std::uint64_t next_round(ActorBase& element);
/// The tally to add to in place, if the element is at home and the tally already has a partial of this kind.
Tally* open_tally(ActorBase& element, std::uint64_t ticket, const Kind& kind);
/// For when nothing is missing.
void close_tally(ActorBase& element, std::uint64_t ticket);
void contribute_partial(ActorBase& element, std::uint64_t ticket, Boxed<Partial> partial);

template <class Operation, class T>
void contribute(ActorBase& element, std::uint64_t ticket, Value<T>&& value, const Callback<T>& done) {
    using Typed = PartialOf<T, Operation>;
    if (Tally* tally = open_tally(element, ticket, kind_of<Typed>)) {
        static_cast<Typed&>(*tally->partial.object).add(life_of(element).key, std::move(value));
        if (--tally->missing == 0)
            close_tally(element, ticket);
    } else {
        auto partial = std::make_shared<Typed>(done);
        partial->add(life_of(element).key, std::move(value));
        contribute_partial(element, ticket, {std::move(partial)});
    }
}

} // namespace detail
} // namespace cellar::offload
#pragma GCC visibility pop
