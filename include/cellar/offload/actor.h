// Actors: objects that run one method at a time, each in answer to a message.
#pragma once

#include <cellar/offload/launch.h>

#pragma GCC visibility push(default)
namespace cellar::offload {

/// An actor that migrates between processes, or is restored, is built by a constructor that takes this, or failing
/// that by its default constructor. Then its `pup` fills it.
struct Arriving {};

/// The address of an actor or an element. It can be copied, sent and saved, and stays good when the actor migrates.
template <class T>
class Ref {
public:
    Ref() = default;
    explicit Ref(const detail::Address& address) : address_(address) {}

    /// Calls a method later, wherever the actor is. Within a process the arguments are moved.
    template <auto Method, class... Arguments>
    void send(Arguments&&... arguments) const {
        detail::send_then<T, Method>(address_, detail::Ignore(), std::forward<Arguments>(arguments)...);
    }
    /// Like `send`, with the method's result to await.
    template <auto Method, class... Arguments>
    [[nodiscard]] Future<detail::Result<Method>> call(Arguments&&... arguments) const {
        detail::check_temporaries<Arguments...>();
        Future<detail::Result<Method>> result(&detail::label_of<detail::Named<Method>>);
        detail::send_then<T, Method>(address_, result.callback(), std::forward<Arguments>(arguments)...);
        return result;
    }
    /// For a method with at most one parameter.
    template <auto Method>
    Callback<detail::Parameter<Method>> callback() const {
        return {address_, detail::kind_of<detail::Delivery<T, Method>, detail::Named<Method>>};
    }

    explicit operator bool() const { return address_.collection != detail::Address::nowhere; }
    bool operator==(const Ref&) const = default;
    void pup(Pup& p) { p(address_); }

private:
    detail::Address address_;
};

namespace detail {

Address address_of(const ActorBase& actor);
/// The address for a new single actor whose home is that worker, or the next in turn.
Address new_address(std::optional<int> worker);
void ask_to_migrate(ActorBase& actor, int worker);
void ask_to_destroy(ActorBase& actor);

template <class T>
concept Migratable = HasPup<T> && (std::is_constructible_v<T, Arriving> || std::is_default_constructible_v<T>);

template <class T>
constexpr Portable* (*arrival_of())() {
    if constexpr (!Migratable<T>)
        return nullptr;
    else if constexpr (std::is_constructible_v<T, Arriving>)
        return []() -> Portable* { return new T(Arriving()); };
    else
        return []() -> Portable* { return new T(); };
}
template <class T>
inline const Kind actor_kind{typeid(T), typeid(T), arrival_of<T>()};

/// Constructs actors.
struct Maker : Portable {
    virtual ActorBase* make() = 0;
    virtual std::size_t bytes() = 0;
    const Kind& label() const { return portable_kind(); }
};

template <class T, bool Many, class... Arguments>
struct MakerOf final : Maker {
    static_assert(std::is_constructible_v<T, Arguments...>, "The actor has no constructor for these arguments.");
    static_assert(std::same_as<typename T::ActorType, T>, "An actor's base class must name the actor itself.");

    MakerOf() = default;
    explicit MakerOf(std::tuple<Arguments...> arguments) : arguments(std::move(arguments)) {}

    const Kind& portable_kind() const override { return kind_of<MakerOf, T>; }
    void portable_state(Pup& p) override { p(arguments); }
    std::size_t bytes() override { return sizeof(*this) + arguments_bytes(arguments); }
    ActorBase* make() override {
        if constexpr (Many)
            return std::apply([](const auto&... each) { return new T(each...); }, arguments);
        else
            return std::apply([](auto&... each) { return new T(std::move(each)...); }, arguments);
    }

    std::tuple<Arguments...> arguments;
};

/// How a constructor's argument travels: as itself, but for a string literal.
template <class T>
using Stored = std::conditional_t<std::is_convertible_v<std::decay_t<T>, const char*>, std::string, std::decay_t<T>>;

template <class T, bool Many, class... Given>
Boxed<Maker> maker(Given&&... given) {
    return {std::make_shared<MakerOf<T, Many, Stored<Given>...>>(
        std::tuple<Stored<Given>...>(std::forward<Given>(given)...))};
}

/// Has the home of `address` construct an actor there.
void insert(const Address& address, Boxed<Maker> maker);

/// What single actors and elements have in common.
template <class Self>
class Receiver : public ActorBase { // NOLINT(bugprone-crtp-*): creation checks that Self is right
public:
    using ActorType = Self;

    Ref<Self> self() const { return Ref<Self>(address_of(*this)); }

protected:
    /// Moves the actor when this method and its other coroutines have finished. Messages follow it.
    void migrate(int worker) {
        static_assert(Migratable<Self>, "To migrate, an actor needs a public pup and a default constructor.");
        ask_to_migrate(*this, worker);
    }
    /// Ends a single actor, or an element of a sparse array, when this method and its other coroutines have finished.
    void destroy() { ask_to_destroy(*this); }

    /// Runs a kernel on the device once this method has returned, and then the method `Then`. Nothing else of this
    /// actor runs in between. Members and std::spans are used in place; other arguments are moved or copied.
    template <class Kernel, auto Then, class... Arguments>
    void accelerate(Arguments&&... arguments) {
        using Typed = LaunchOf<Kernel, ThenCall<Self, Then>, decltype(&Kernel::run), Arguments...>;
        const auto members = std::as_bytes(std::span(static_cast<Self*>(this), 1));
        start(std::make_unique<Typed>(members, std::forward<Arguments>(arguments)...), *this, sizeof(Typed));
    }
    /// The same for co_await, with which local variables too are used in place.
    template <class Kernel, class... Arguments>
    auto accelerate(Arguments&&... arguments) {
        using Typed = LaunchOf<Kernel, ThenResume, decltype(&Kernel::run), Arguments...>;
        return Launching<Typed>(std::make_unique<Typed>(std::nullopt, std::forward<Arguments>(arguments)...), *this);
    }

private:
    const Kind& portable_kind() const final { return actor_kind<Self>; }
    void portable_state(Pup& p) final {
        if constexpr (HasPup<Self>)
            static_cast<Self*>(this)->pup(p);
    }
};

} // namespace detail

/// The base of a single actor: `class Logger : public Actor<Logger>`.
template <class Self>
class Actor : public detail::Receiver<Self> { // NOLINT(bugprone-crtp-*)
public:
    /// Constructs one later, on each worker in turn. Messages may be sent to it at once.
    template <class... Arguments>
    static Ref<Self> create(Arguments&&... arguments) {
        return create_on(std::nullopt, std::forward<Arguments>(arguments)...);
    }
    template <class... Arguments>
    static Ref<Self> create_on(std::optional<int> worker, Arguments&&... arguments) {
        const detail::Address address = detail::new_address(worker);
        detail::insert(address, detail::maker<Self, false>(std::forward<Arguments>(arguments)...));
        return Ref<Self>(address);
    }
};

} // namespace cellar::offload
#pragma GCC visibility pop
