// Methods that wait: a method that returns Task may use co_await.
#pragma once

#include <cellar/offload/message.h>

#include <coroutine>
#include <exception>

#pragma GCC visibility push(default)
namespace cellar::offload {
namespace detail {

/// What a suspended method waits for, to be named if it never comes.
struct Wait {
    const char* what = "";
    const Kind* about = nullptr;
    std::optional<std::int64_t> tag;
    const char* file = "";
    int line = 0;
};

/// One running method with the tasks that it awaits. Its worker lists it, and it pins its actor.
class Strand {
public:
    Strand(ActorBase& actor, const Kind& method);
    Strand(const Strand&) = delete;
    Strand& operator=(const Strand&) = delete;
    ~Strand();

    void suspend(std::coroutine_handle<> task, const Wait& reason) { innermost = task, wait = reason; }
    /// Has the scheduler resume it.
    void wake();
    /// Ends the job with the exception that is being handled.
    void fail() const noexcept;

    ActorBase& actor;
    const Kind& method;
    std::coroutine_handle<> outermost, innermost;
    Wait wait;
    Strand* earlier = nullptr;
    Strand* later = nullptr;
};

/// The coroutine at the bottom of a strand. It starts at once and frees itself.
struct Root {
    struct promise_type {
        template <class... Rest>
        promise_type(ActorBase& actor, const Kind& method, Rest&... /*rest*/) : own(actor, method) {}

        Root get_return_object() {
            own.outermost = std::coroutine_handle<promise_type>::from_promise(*this);
            return {};
        }
        std::suspend_never initial_suspend() noexcept { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() const { own.fail(); }

        Strand own;
        Strand* strand = &own;
    };
};

template <class T>
struct Returns {
    void return_value(T value) { result.emplace(std::move(value)); }
    std::optional<T> result;
};
template <>
struct Returns<void> {
    void return_void() {}
};

} // namespace detail

/// The result of a coroutine. It starts when it is awaited, or when the runtime calls it as a method.
template <class T = void>
class [[nodiscard]] Task {
public:
    using Result = T;

    struct promise_type : detail::Returns<T> {
        struct Finish : std::suspend_always {
            std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> task) noexcept {
                return task.promise().caller;
            }
        };

        Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
        std::suspend_always initial_suspend() noexcept { return {}; }
        Finish final_suspend() noexcept { return {}; }
        void unhandled_exception() { failure = std::current_exception(); }

        detail::Strand* strand = nullptr;
        std::coroutine_handle<> caller = std::noop_coroutine();
        std::exception_ptr failure;
    };

    Task(Task&& other) noexcept : task_(std::exchange(other.task_, nullptr)) {}
    ~Task() {
        if (task_)
            task_.destroy();
    }

    bool await_ready() const {
        if (!task_ || task_.promise().strand)
            throw Error("a Task was awaited twice; keep its result instead");
        return false;
    }
    // A task that never suspends returns here. A transfer would grow the stack where it is not made a jump.
    template <class Promise>
    bool await_suspend(std::coroutine_handle<Promise> caller) {
        task_.promise().strand = caller.promise().strand;
        task_.resume();
        task_.promise().caller = caller;
        return !task_.done();
    }
    T await_resume() {
        if (task_.promise().failure)
            std::rethrow_exception(task_.promise().failure);
        if constexpr (!std::is_void_v<T>)
            return std::move(*task_.promise().result);
    }

private:
    explicit Task(std::coroutine_handle<promise_type> task) : task_(task) {}

    std::coroutine_handle<promise_type> task_;
};

} // namespace cellar::offload
#pragma GCC visibility pop
