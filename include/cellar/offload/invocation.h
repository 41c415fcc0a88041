// From a pointer to a method, the messages that call it. Not for direct use.
#pragma once

#include <cellar/offload/future.h>

#pragma GCC visibility push(default)
namespace cellar::offload::detail {

template <class T>
inline constexpr bool is_span = false;
template <class T, std::size_t Extent>
inline constexpr bool is_span<std::span<T, Extent>> = true;

template <class R, class... Parameters>
struct Signature {
    static_assert(!(std::is_pointer_v<std::decay_t<Parameters>> || ...), "A pointer cannot travel. Pass a value.");
    static_assert(!(is_span<std::decay_t<R>> || ... || is_span<std::decay_t<Parameters>>),
                  "A span cannot travel. Pass a vector.");
    using Returned = std::decay_t<R>;
    using Arguments = std::tuple<std::decay_t<Parameters>...>;
};
template <class R, class Class, class... Parameters>
Signature<R, Parameters...> signature(R (Class::*)(Parameters...));
template <class R, class Class, class... Parameters>
Signature<R, Parameters...> signature(R (Class::*)(Parameters...) const);

template <class T>
struct Awaited : std::type_identity<T> {};
template <class T>
struct Awaited<Task<T>> : std::type_identity<T> {};

template <auto Method>
using Arguments = typename decltype(signature(Method))::Arguments;
template <auto Method>
using Returned = typename decltype(signature(Method))::Returned;
template <auto Method>
using Result = typename Awaited<Returned<Method>>::type;

template <class Tuple>
struct Only;
template <>
struct Only<std::tuple<>> : std::type_identity<void> {};
template <class T>
struct Only<std::tuple<T>> : std::type_identity<T> {};
/// The parameter of a method that has at most one.
template <auto Method>
using Parameter = typename Only<Arguments<Method>>::type;

template <class Tuple, class... Given>
inline constexpr bool accepts = std::is_convertible_v<std::tuple<Given&&...>, Tuple>;

/// For the arguments of what may be awaited. GCC 12 copies a temporary aggregate there as if it were plain bytes.
template <class... Given>
constexpr void check_temporaries() {
#if !defined(__clang__) && __GNUC__ < 13
    static_assert(!((std::is_aggregate_v<Given> && !std::is_trivially_destructible_v<Given>) || ...),
                  "GCC 12 miscompiles a temporary struct in co_await. Pass a named one without std::move, give it a "
                  "constructor, or use a later compiler.");
#endif
}

template <class Tuple>
std::size_t arguments_bytes(Tuple& arguments) {
    return std::apply([](auto&... each) { return (owned_bytes(each) + ... + std::size_t{0}); }, arguments);
}

template <auto Method, class T, class Tuple>
decltype(auto) apply_method(T& actor, Tuple&& arguments) {
    return std::apply([&](auto&&... each) -> decltype(auto) { return (actor.*Method)(decltype(each)(each)...); },
                      std::forward<Tuple>(arguments));
}

/// Keeps the arguments, to which the method may refer, until it has finished.
template <auto Method, class T, class Then>
Root drive(ActorBase& actor, const Kind& /*method*/, Arguments<Method> arguments, Then then) {
    auto task = apply_method<Method>(static_cast<T&>(actor), std::move(arguments));
    if constexpr (std::is_void_v<Result<Method>>) {
        co_await task;
        then(Nothing{});
    } else {
        then(co_await task);
    }
}

/// Runs a method, and gives its result to `then` when it has one.
template <class T, auto Method, class Tuple, class Then>
void perform(ActorBase& actor, Tuple&& arguments, const Then& then) {
    if constexpr (is_a<Returned<Method>, Task>) {
        drive<Method, T>(actor, label_of<Named<Method>>, std::forward<Tuple>(arguments), then);
    } else if constexpr (std::is_void_v<Result<Method>>) {
        apply_method<Method>(static_cast<T&>(actor), std::forward<Tuple>(arguments));
        then(Nothing{});
    } else {
        then(apply_method<Method>(static_cast<T&>(actor), std::forward<Tuple>(arguments)));
    }
}

struct Ignore {
    void operator()(const auto& /*result*/) const {}
};

template <class T, auto Method, class Then = Ignore>
struct Invocation final : Message {
    Invocation() = default;
    template <class... Given>
    explicit Invocation(const Then& then, Given&&... given) : arguments(std::forward<Given>(given)...), then(then) {
        static_assert(accepts<Arguments<Method>, Given...>, "These arguments do not fit the method's parameters.");
    }

    const Kind& portable_kind() const override { return kind_of<Invocation, Named<Method>>; }
    void portable_state(Pup& p) override {
        std::apply([&](auto&... each) { (p.argument(each), ...); }, arguments);
        p(then);
    }
    void run(ActorBase& receiver) override { perform<T, Method>(receiver, std::move(arguments), then); }

    [[no_unique_address]] Arguments<Method> arguments;
    [[no_unique_address]] Then then;
};

template <class T, auto Method, class Then, class... Given>
void send_then(const Address& to, const Then& then, Given&&... given) {
    auto message = std::make_unique<Invocation<T, Method, Then>>(then, std::forward<Given>(given)...);
    const std::size_t bytes = sizeof(*message) + arguments_bytes(message->arguments);
    post(std::move(message), to, bytes);
}

template <class T>
auto as_arguments(T& value) {
    if constexpr (std::same_as<T, Nothing>)
        return std::tuple<>();
    else
        return std::forward_as_tuple(std::move(value));
}

/// What a callback to a method sends.
template <class T, auto Method>
struct Delivery final : Carrier<Parameter<Method>> {
    const Kind& portable_kind() const override { return kind_of<Delivery, Named<Method>>; }
    void run(ActorBase& receiver) override { perform<T, Method>(receiver, as_arguments(this->value), Ignore()); }
};

} // namespace cellar::offload::detail
#pragma GCC visibility pop
