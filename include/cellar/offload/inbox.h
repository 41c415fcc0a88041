#pragma once

#include <cellar/offload/task.h>

#include <map>

#pragma GCC visibility push(default)
namespace cellar::offload {
namespace detail {

/// Counts memory against the limit on waiting messages for as long as it lasts.
class Charge {
public:
    Charge() = default;
    explicit Charge(std::size_t bytes);
    Charge(Charge&& other) noexcept : units_(std::exchange(other.units_, 0)) {}
    ~Charge(); // NOLINT(bugprone-exception-escape)

private:
    std::int64_t units_ = 0;
};

} // namespace detail

/// An actor's member for ordered waits. One method puts values in as they arrive, each under a tag such as a step's
/// number; a coroutine takes them out in the order that it wants. Values of one tag come out oldest first.
template <class T>
class Inbox {
public:
    class [[nodiscard]] Taking {
    public:
        Taking(Inbox& inbox, std::int64_t tag) : inbox_(inbox), tag_(tag) {}

        bool await_ready() {
            if (std::optional<Kept> kept = oldest(inbox_.values_, tag_))
                value_.emplace(std::move(kept->value));
            return value_.has_value();
        }
        template <class Promise>
        void await_suspend(std::coroutine_handle<Promise> task, const char* file = __builtin_FILE(),
                           int line = __builtin_LINE()) {
            strand_ = task.promise().strand;
            strand_->suspend(task, {"an Inbox's tag ", nullptr, tag_, file, line});
            inbox_.takers_.emplace(tag_, this);
        }
        T await_resume() { return std::move(*value_); }

    private:
        friend Inbox;
        Inbox& inbox_;
        std::int64_t tag_;
        detail::Strand* strand_ = nullptr;
        std::optional<T> value_;
    };

    void put(std::int64_t tag, T value) {
        if (const std::optional<Taking*> taker = oldest(takers_, tag)) {
            (*taker)->value_.emplace(std::move(value));
            (*taker)->strand_->wake();
        } else {
            detail::Charge charge(sizeof(Kept) + detail::owned_bytes(value));
            values_.emplace(tag, Kept{std::move(value), std::move(charge)});
        }
    }
    Taking take(std::int64_t tag) { return {*this, tag}; }

    std::size_t size() const { return values_.size(); }
    void pup(Pup& p) { p(values_); }

private:
    struct Kept {
        T value;
        detail::Charge charge;

        void pup(Pup& p) { p(value); }
    };

    template <class Item>
    static std::optional<Item> oldest(std::multimap<std::int64_t, Item>& items, std::int64_t tag) {
        const auto found = items.lower_bound(tag);
        if (found == items.end() || found->first != tag)
            return std::nullopt;
        return std::move(items.extract(found).mapped());
    }

    std::multimap<std::int64_t, Kept> values_;
    std::multimap<std::int64_t, Taking*> takers_;
};

} // namespace cellar::offload
#pragma GCC visibility pop
