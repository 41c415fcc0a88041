// Collections of actors, spread over all workers.
#pragma once

#include <cellar/offload/actor.h>
#include <cellar/offload/reduction.h>

#pragma GCC visibility push(default)
namespace cellar::offload {

/// One number, or an array of two or three.
template <int Dimensions>
using Index = std::conditional_t<Dimensions == 1, std::int64_t, std::array<std::int64_t, Dimensions>>;

enum class Placement : std::uint8_t {
    /// Each worker starts with one run of indices, in which the last varies fastest.
    blocks,
    round_robin,
};

/// A dense array's size, and how it is spread.
template <int Dimensions>
struct Layout {
    Index<Dimensions> size;
    Placement placement = Placement::blocks;
    /// Whether the elements' work is timed, and `balance` may move them.
    bool balanced = false;
};

namespace detail {

using Coordinates = std::array<std::int64_t, 3>;

/// All that a worker needs to find any element's home.
struct Shape {
    enum class Form : std::uint8_t { singles, dense, sparse, group };

    std::uint32_t collection = Address::nowhere;
    Form form = Form::singles;
    std::uint8_t dimensions = 1;
    Placement placement = Placement::blocks;
    bool balanced = false;
    Coordinates size{1, 1, 1};

    std::uint64_t count() const { return size[0] * size[1] * size[2]; }
    /// Throws for an index outside the array.
    std::uint64_t key(const Coordinates& index) const;
    Coordinates index(std::uint64_t key) const;
    void pup(Pup& p) { p(collection, form, dimensions, placement, balanced, size); }
};

template <int Dimensions>
Coordinates widen(const Index<Dimensions>& index, std::int64_t rest) {
    Coordinates all{rest, rest, rest};
    if constexpr (Dimensions == 1)
        all[0] = index;
    else
        std::copy(index.begin(), index.end(), all.begin());
    return all;
}

template <int Dimensions>
Index<Dimensions> narrow(const Coordinates& all) {
    Index<Dimensions> index{};
    if constexpr (Dimensions == 1)
        index = all[0];
    else
        std::copy_n(all.begin(), Dimensions, index.begin());
    return index;
}

/// A call that all elements share.
struct Broadcast : Portable {
    virtual void apply(ActorBase& element) const = 0;
    virtual std::size_t bytes() { return 0; }
    const Kind& label() const { return portable_kind(); }

    /// Of the reduction that gathers the results, or 0.
    std::uint64_t ticket = 0;
};

template <class Operation, class T>
struct Contribution {
    void operator()(Value<T> result) const { contribute<Operation, T>(element, ticket, std::move(result), {}); }

    ActorBase& element;
    std::uint64_t ticket;
};

template <class T, auto Method, class Operation>
struct BroadcastOf final : Broadcast {
    BroadcastOf() = default;
    template <class... Given>
    explicit BroadcastOf(std::in_place_t /*tag*/, Given&&... given) : arguments(std::forward<Given>(given)...) {
        static_assert(accepts<Arguments<Method>, Given...>, "These arguments do not fit the method's parameters.");
    }

    const Kind& portable_kind() const override { return kind_of<BroadcastOf, Named<Method>>; }
    void portable_state(Pup& p) override { p(ticket, arguments); }
    std::size_t bytes() override { return sizeof(*this) + arguments_bytes(arguments); }
    void apply(ActorBase& element) const override {
        if constexpr (std::is_void_v<Operation>)
            perform<T, Method>(element, arguments, Ignore());
        else
            perform<T, Method>(element, arguments, Contribution<Operation, Result<Method>>{element, ticket});
    }

    Arguments<Method> arguments;
};

/// Gives the shape a new collection, and has every worker build its part.
Shape create_collection(Shape shape, Boxed<Maker> maker);
void destroy_collection(std::uint32_t collection);
/// With `total`, the results are reduced into that.
void broadcast(std::uint32_t collection, Boxed<Broadcast> call, Boxed<Partial> total = {});
const Shape& shape_of(const ActorBase& element);
ActorBase& local_member(std::uint32_t group);

template <class T, auto Method, class Operation = void, class... Given>
Boxed<Broadcast> broadcast_of(Given&&... given) {
    return {std::make_shared<BroadcastOf<T, Method, Operation>>(std::in_place, std::forward<Given>(given)...)};
}

/// What a callback to a whole array sends. It runs on the worker that calls it.
template <class T, auto Method>
struct Announcement final : Carrier<Parameter<Method>> {
    const Kind& portable_kind() const override { return kind_of<Announcement, Named<Method>>; }
    void run(ActorBase& /*shard*/) override {
        std::apply([&](auto&&... each) { broadcast(this->to.collection, broadcast_of<T, Method>(std::move(each)...)); },
                   as_arguments(this->value));
    }
};

} // namespace detail

/// The address of a collection of elements. It can be copied, sent and saved.
template <class T, int Dimensions = 1>
class Array {
    static_assert(Dimensions >= 1 && Dimensions <= 3);

public:
    Array() = default;
    explicit Array(const detail::Shape& shape) : shape_(shape) {}

    /// Constructs every element later, from copies of the arguments. Messages may be sent to them at once.
    template <class... Arguments>
    static Array create(const Layout<Dimensions>& layout, Arguments&&... arguments) {
        return make({.form = detail::Shape::Form::dense,
                     .placement = layout.placement,
                     .balanced = layout.balanced,
                     .size = detail::widen<Dimensions>(layout.size, 1)},
                    detail::maker<T, true>(std::forward<Arguments>(arguments)...));
    }
    template <std::integral Count, class... Arguments>
        requires(Dimensions == 1)
    static Array create(Count count, Arguments&&... arguments) {
        return create(Layout<1>{static_cast<std::int64_t>(count)}, std::forward<Arguments>(arguments)...);
    }

    /// Of a dense array.
    Index<Dimensions> size() const { return detail::narrow<Dimensions>(shape_.size); }
    /// Throws Error for an index outside a dense array.
    Ref<T> operator[](const Index<Dimensions>& index) const { return Ref<T>(address(index)); }

    /// Calls a method of every element, once, wherever it is or is going.
    template <auto Method, class... Arguments>
    void broadcast(Arguments&&... arguments) const {
        detail::broadcast(shape_.collection, detail::broadcast_of<T, Method>(std::forward<Arguments>(arguments)...));
    }
    /// Broadcasts, and combines what the methods return. An array without elements gives a default value.
    template <auto Method, class Operation = Barrier, class... Arguments>
    [[nodiscard]] Future<detail::Result<Method>> reduce(Arguments&&... arguments) const {
        using Result = detail::Result<Method>;
        detail::check_temporaries<Arguments...>();
        static_assert(std::is_void_v<Result> || !std::same_as<Operation, Barrier>, "Name an operation, such as Sum.");
        Future<Result> result(&detail::label_of<detail::Named<Method>>);
        detail::broadcast(shape_.collection,
                          detail::broadcast_of<T, Method, Operation>(std::forward<Arguments>(arguments)...),
                          {std::make_shared<detail::PartialOf<Result, Operation>>(result.callback())});
        return result;
    }
    /// Comes when every element has been constructed.
    [[nodiscard]] Future<> ready() const { return reduce<&T::exists>(); }
    /// A callback that broadcasts.
    template <auto Method>
    Callback<detail::Parameter<Method>> callback() const {
        return {{.collection = shape_.collection, .route = detail::Route::shard},
                detail::kind_of<detail::Announcement<T, Method>, detail::Named<Method>>};
    }

    /// Ends every element. A message that comes later is an error.
    void destroy() const { detail::destroy_collection(shape_.collection); }

    explicit operator bool() const { return shape_.collection != detail::Address::nowhere; }
    void pup(Pup& p) { p(shape_); }

protected:
    static Array make(detail::Shape shape, detail::Boxed<detail::Maker> maker) {
        static_assert(T::dimensions == Dimensions, "The array and its Element differ in their dimensions.");
        shape.dimensions = Dimensions;
        return Array(detail::create_collection(shape, std::move(maker)));
    }
    std::uint32_t collection() const { return shape_.collection; }
    detail::Address address(const Index<Dimensions>& index) const {
        if constexpr (Dimensions == 1)
            if (shape_.form == detail::Shape::Form::dense && index >= 0 && index < shape_.size[0]) [[likely]]
                return {static_cast<std::uint64_t>(index), shape_.collection};
        return {shape_.key(detail::widen<Dimensions>(index, 0)), shape_.collection};
    }

private:
    detail::Shape shape_;
};

/// An array that has only the elements that were inserted. A message to any other waits until there is one.
/// Each index may be any number of 64, 32 or 21 bits, in one, two or three dimensions.
template <class T, int Dimensions = 1>
class SparseArray : public Array<T, Dimensions> {
public:
    static SparseArray create(bool balanced = false) {
        return {SparseArray::make({.form = detail::Shape::Form::sparse, .balanced = balanced}, {})};
    }

    /// The element takes part in the broadcasts and reductions that this caller starts afterwards.
    template <class... Arguments>
    void insert(const Index<Dimensions>& index, Arguments&&... arguments) const {
        detail::insert(this->address(index), detail::maker<T, false>(std::forward<Arguments>(arguments)...));
    }
};

/// One element on each worker, whose index is the worker's number. They do not migrate.
template <class T>
class Group : public Array<T> {
public:
    template <class... Arguments>
    static Group create(Arguments&&... arguments) {
        return {Group::make({.form = detail::Shape::Form::group},
                            detail::maker<T, true>(std::forward<Arguments>(arguments)...))};
    }

    /// This worker's element, to be called directly. Await `ready()` before the first use.
    T& local() const { return static_cast<T&>(detail::local_member(this->collection())); }
};

/// The base of an element of an Array, a SparseArray or a Group: `class Block : public Element<Block, 2>`.
template <class Self, int Dimensions = 1>
class Element : public detail::Receiver<Self> { // NOLINT(bugprone-crtp-*)
public:
    static constexpr int dimensions = Dimensions;

    Index<Dimensions> index() const {
        const std::uint64_t key = life_of(*this).key;
        if constexpr (Dimensions == 1)
            return static_cast<std::int64_t>(key);
        else
            return detail::narrow<Dimensions>(detail::shape_of(*this).index(key));
    }
    Array<Self, Dimensions> array() const { return Array<Self, Dimensions>(detail::shape_of(*this)); }

protected:
    /// The nth call of every element makes the array's nth reduction. All give the same operation and callback.
    template <class Operation, class T>
    void contribute(detail::Value<T> value, const Callback<T>& done) {
        detail::contribute<Operation>(*this, detail::next_round(*this), std::move(value), done);
    }
    /// Calls back when every element has come this far.
    void contribute(const Callback<>& done) { contribute<Barrier>(Nothing{}, done); }

private:
    friend Array<Self, Dimensions>;
    void exists() const {}
};

} // namespace cellar::offload
#pragma GCC visibility pop
