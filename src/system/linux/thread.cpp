#include "system/linux/kernel.h"
#include "system/linux/report.h"
#include "system/linux/signal_frames.h"

#include <fmt/core.h>

namespace cellar::os {

using machine::Turn;
using ppu::Pause;

namespace {

/// The bit of the condition register that says a call has failed.
constexpr unsigned summary_overflow = 3;
constexpr i64 largest_errno = 4095;

} // namespace

Thread::Thread(Process& owner, unsigned ordinal)
    : Unit(owner.chip, owner.memory.window().space), process(owner), memory(owner.memory), number(ordinal),
      id(getpid() + static_cast<int>(ordinal)), signals(std::make_unique<ThreadSignals>()) {}

Thread::~Thread() = default;

i64 Thread::wait(Wait wait) {
    wait_ = std::move(wait);
    return 0;
}

i64 Thread::deadline_after(i64 cycles) {
    if (!deadline_)
        deadline_ = now() + std::min(cycles, machine::never - now());
    return *deadline_;
}

void Thread::raise(ppu::Fault fault) {
    kernel_of(*this).signals.send({.number = fault.signal,
                                   .code = fault.code,
                                   .address = fault.address,
                                   .explanation = std::move(fault.explanation)},
                                  this);
}

void Thread::end() {
    ended_ = true;
    outside_caller_.reset();
}

void Thread::set_result(i64 result) {
    const bool failed = result < 0 && result >= -largest_errno;
    const u64 value = failed ? -result : result;
    core.state.gpr[3] = wide() ? value : static_cast<u32>(value);
    core.state.condition[summary_overflow] = failed;
}

std::optional<Turn> Thread::attend() {
    if (core.pause == Pause::system_call)
        serve();
    else if (core.pause != Pause::none && core.pause != Pause::yield)
        raise(explain_pause());
    if (ended_)
        return Turn{Turn::End::finished};
    if (signals->alerted)
        handle_signals();
    if (wait_)
        return Turn{Turn::End::waiting, false, wait_->deadline, wait_->recheck};
    core.pause = Pause::none;
    return std::nullopt;
}

void Thread::serve() {
    retrying_ = wait_.has_value();
    wait_.reset();
    i64 result = 0;
    try {
        result = process.serve(*this);
    } catch (const Failure& failure) {
        wait_.reset();
        result = -failure.code;
    } catch (const Error& error) {
        throw Error(report(*this, error.what()), error.exit_status());
    }
    if (wait_) {
        if (wait_->outside != bool(outside_caller_))
            outside_caller_ = wait_->outside ? process.chip.expect_outside_caller() : nullptr;
        return;
    }
    if (!std::exchange(keeps_registers_, false))
        set_result(result);
    if (const std::optional<u64> mask = std::exchange(signals->saved_mask, {}))
        kernel_of(*this).signals.block(*this, *mask);
    leave_call();
}

void Thread::leave_call() {
    if (outside_caller_) {
        kernel_of(*this).watcher.forget(*this);
        outside_caller_.reset();
    }
    // A call that has waited may have seen another thread act, and so may end differently next time.
    if (!take_failed_poll() || retrying_)
        note_effect();
    drop_reservation();
    wait_.reset();
    deadline_.reset();
    progress = 0;
}

void Thread::handle_signals() {
    using OnSignal = Wait::OnSignal;
    Signals& all = kernel_of(*this).signals;
    while (const auto delivery = all.next(*this, !wait_ || wait_->on_signal != OnSignal::keep_waiting)) {
        note_effect();
        drop_reservation();
        if (wait_)
            interrupt(wait_->on_signal == OnSignal::restart ||
                      (wait_->on_signal == OnSignal::restart_if_asked && (delivery->action.flags & SA_RESTART)));
        enter_handler(*this, *delivery);
    }
}

void Thread::interrupt(bool restart) {
    std::optional<i64> result;
    try {
        if (wait_->interrupted)
            result = wait_->interrupted();
    } catch (const Failure& failure) {
        result = -failure.code;
    }
    if (restart && !result)
        core.pc -= 4;
    else
        set_result(result.value_or(-EINTR));
    leave_call();
}

std::string Thread::where() const { return place(*this); }

std::string Thread::describe_wait() const {
    if (!wait_)
        return report(*this, "spins in a loop in which nothing changes. Something must write the memory or mailbox "
                             "that it polls");
    return report(*this, wait_->describe ? wait_->describe() : "waits in a system call");
}

void Waiters::add(Thread& thread) {
    const std::lock_guard lock(mutex_);
    if (std::ranges::find(threads_, &thread, &std::shared_ptr<Thread>::get) == threads_.end())
        threads_.push_back(thread.shared_from_this());
    occupied_ = true;
}

void Waiters::wake() {
    full_fence();
    if (!occupied_)
        return;
    const std::lock_guard lock(mutex_);
    occupied_ = false;
    for (const auto& thread : threads_)
        thread->wake();
    threads_.clear();
}

} // namespace cellar::os
