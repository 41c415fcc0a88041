// One run of a kernel on an actor's data. Not for direct use: see Actor::accelerate.
#pragma once

#include <cellar/kernel.h>
#include <cellar/offload/invocation.h>

#include <array>

#pragma GCC visibility push(default)
namespace cellar::offload::detail {

/// It goes to a device, and comes back as the message that runs the callback.
struct Launch : Message {
    /// Fills in `arguments`. Until the method returns, it may resize the members that it has named.
    virtual void locate_arguments() = 0;

    const kernel::Declaration* kernel = nullptr;
    const Kind* kernel_name = nullptr;
    std::span<const kernel::Argument> arguments;
    ActorBase* actor = nullptr;
    /// For the device to fill in.
    std::int64_t nanoseconds = 0;
    std::exception_ptr failure;
};

/// Locks the actor now, and gives the launch to the device when the running method returns or suspends.
void start(std::unique_ptr<Launch> launch, ActorBase& actor, std::size_t bytes);
[[noreturn]] void refuse_output(const Kind& kernel, std::size_t position);

/// The memory that outlives a launch, if not all does. What a kernel reads from elsewhere is copied.
using Lasting = std::optional<std::span<const std::byte>>;

/// Keeps one argument alive and in place while the kernel runs.
template <class P, class Given>
class Binding {
    using Passing = kernel::detail::Passing<P>;
    using Item = std::remove_const_t<typename Passing::Item>;
    using Plain = std::remove_cvref_t<Given>;
    static constexpr bool by_value = Passing::access == kernel::Access::value;
    static constexpr bool written = !by_value && Passing::access != kernel::Access::read_only;
    static constexpr bool owns = is_a<Plain, std::shared_ptr> || is_span<Plain> || !std::is_lvalue_reference_v<Given>;
    static_assert(!written || std::is_lvalue_reference_v<Given> || is_span<Plain>,
                  "What a kernel writes to a temporary would be lost. Pass a member.");

public:
    Binding(Given&& given, const Lasting& lasting) {
        if constexpr (by_value || owns) {
            kept_ = std::forward<Given>(given);
        } else {
            stray_ = lasting && std::uintptr_t(&given) - std::uintptr_t(lasting->data()) >= lasting->size();
            if (!stray_)
                kept_.original = &given;
            else if (const View items = view(given); !written)
                kept_.copy = Buffer<Item>(items.begin(), items.end());
        }
    }

    bool loses_output() const { return written && stray_; }
    kernel::Argument argument() {
        const auto items = [&] {
            if constexpr (by_value || owns)
                return view(kept_);
            else
                return kept_.original ? view(*kept_.original) : View(kept_.copy);
        }();
        return {const_cast<Item*>(items.data()), items.size()};
    }

private:
    using View = std::span<std::conditional_t<written, Item, const Item>>;
    struct Borrowed {
        std::remove_reference_t<Given>* original = nullptr;
        Buffer<Item> copy;
    };

    template <class T>
    static View view(T& value) {
        if constexpr (is_a<std::remove_const_t<T>, std::shared_ptr>)
            return value ? view(*value) : View();
        else if constexpr (std::is_arithmetic_v<T>)
            return View(&value, 1);
        else
            return View(value);
    }

    std::conditional_t<by_value, Item, std::conditional_t<owns, Plain, Borrowed>> kept_{};
    bool stray_ = false;
};

template <class Kernel, class Then, class Function, class... Given>
class LaunchOf;
template <class Kernel, class Then, class... P, class... Given>
class LaunchOf<Kernel, Then, void (*)(P...), Given...> final : public Launch {
    static_assert(sizeof...(P) == sizeof...(Given), "The kernel takes another number of arguments.");

public:
    explicit LaunchOf([[maybe_unused]] const Lasting& lasting, Given&&... given)
        : bindings_(Binding<P, Given>(std::forward<Given>(given), lasting)...) {
        kernel = &kernel::detail::Described<Kernel>::declaration;
        kernel_name = &label_of<Kernel>;
        arguments = table_;
        for_each_binding([this](const auto& binding, std::size_t position) {
            if (binding.loses_output())
                refuse_output(*kernel_name, position);
        });
    }

    void locate_arguments() override {
        for_each_binding([this](auto& binding, std::size_t position) { table_[position] = binding.argument(); });
    }
    const Kind& portable_kind() const override { return then.label(); }
    void run(ActorBase& receiver) override { then(receiver); }

    Then then;

private:
    void for_each_binding(const auto& visit) {
        [[maybe_unused]] std::size_t position = 0;
        std::apply([&](auto&... each) { (visit(each, position++), ...); }, bindings_);
    }

    std::tuple<Binding<P, Given>...> bindings_;
    std::array<kernel::Argument, sizeof...(P)> table_{};
};

template <class T, auto Method>
struct ThenCall {
    static const Kind& label() { return label_of<Named<Method>>; }
    void operator()(ActorBase& actor) const { perform<T, Method>(actor, std::tuple<>(), Ignore()); }
};

struct ThenResume {
    const Kind& label() const { return *method; }
    void operator()(ActorBase& /*actor*/) const { task.resume(); }

    const Kind* method = nullptr;
    std::coroutine_handle<> task;
};

template <class Typed>
class [[nodiscard]] Launching {
public:
    Launching(std::unique_ptr<Typed> launch, ActorBase& actor) : launch_(std::move(launch)), actor_(actor) {}

    bool await_ready() const { return !launch_; }
    template <class Promise>
    void await_suspend(std::coroutine_handle<Promise> task) {
        launch_->then = {&task.promise().strand->method, task};
        start(std::move(launch_), actor_, sizeof(Typed));
    }
    void await_resume() const {}

private:
    std::unique_ptr<Typed> launch_;
    ActorBase& actor_;
};

} // namespace cellar::offload::detail
#pragma GCC visibility pop
