#pragma once

#include <cellar/offload/message.h>

#pragma GCC visibility push(default)
namespace cellar::offload {
namespace detail {

/// A message of one value, which a callback can fill without knowing what receives it.
template <class T>
struct Carrier : Message {
    Value<T> value{};
    void portable_state(Pup& p) override { p.argument(value); }
};

} // namespace detail

/// Where a result goes: an actor's method, a broadcast or a Future. It can be copied, sent and saved.
/// One that is empty drops the result.
template <class T = void>
class Callback {
public:
    Callback() = default;
    Callback(const detail::Address& to, const detail::Kind& carrier) : to_(to), carrier_(&carrier) {}

    explicit operator bool() const { return carrier_ != nullptr; }

    void operator()(detail::Value<T> value) const {
        if (!carrier_)
            return;
        std::unique_ptr<detail::Carrier<T>> message(static_cast<detail::Carrier<T>*>(carrier_->make()));
        message->value = std::move(value);
        const std::size_t bytes = sizeof(*message) + detail::owned_bytes(message->value);
        detail::post(std::move(message), to_, bytes);
    }
    void operator()() const
        requires std::is_void_v<T>
    {
        (*this)(Nothing{});
    }

    void pup(Pup& p) {
        p(to_);
        detail::Kind::pass(p, carrier_);
        if (p.unpacking() && carrier_)
            detail::checked<detail::Carrier<T>>(carrier_->make());
    }

private:
    detail::Address to_;
    const detail::Kind* carrier_ = nullptr;
};

} // namespace cellar::offload
#pragma GCC visibility pop
