#pragma once

#include <cellar/offload/callback.h>
#include <cellar/offload/task.h>

#pragma GCC visibility push(default)
namespace cellar::offload {
namespace detail {

struct Expectation {
    Address address;
    const Kind* about = nullptr;
    Strand* waiter = nullptr;
    bool awaited = false;
};
template <class T>
struct Expected : Expectation {
    std::optional<Value<T>> value;
};

/// Gives the expectation an address on this worker.
void expect(std::shared_ptr<Expectation> expectation);
/// Forgets the expectation at that address, and wakes whatever waits for it.
std::shared_ptr<Expectation> fulfil(const Address& address);
/// Throws unless this worker may await it now.
void claim(Expectation& expectation);

template <class T>
struct Reply final : Carrier<T> {
    const Kind& portable_kind() const override { return kind_of<Reply, Expectation>; }
    void run(ActorBase& /*worker*/) override {
        static_cast<Expected<T>&>(*fulfil(this->to)).value.emplace(std::move(this->value));
    }
};

} // namespace detail

/// A value that will come. Await it once, in the actor that made it. The work goes on whether or not it is awaited.
template <class T = void>
class Future {
public:
    explicit Future(const detail::Kind* about = nullptr) {
        state_->about = about;
        detail::expect(state_);
    }

    /// Calling this, once and from anywhere, gives the future its value.
    Callback<T> callback() const { return {state_->address, detail::kind_of<detail::Reply<T>, detail::Expectation>}; }

    bool await_ready() {
        detail::claim(*state_);
        return state_->value.has_value();
    }
    template <class Promise>
    void await_suspend(std::coroutine_handle<Promise> task, const char* file = __builtin_FILE(),
                       int line = __builtin_LINE()) {
        state_->waiter = task.promise().strand;
        state_->waiter->suspend(task, {state_->about ? "the result of " : "a callback", state_->about, {}, file, line});
    }
    T await_resume() { return static_cast<T>(std::move(*state_->value)); }

private:
    std::shared_ptr<detail::Expected<T>> state_ = std::make_shared<detail::Expected<T>>();
};

} // namespace cellar::offload
#pragma GCC visibility pop
