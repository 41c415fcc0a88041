#include "system/lv2/group.h"

#include "system/lv2/spus.h"

#include <cellar/machine.h>

#include <fmt/core.h>

#include <csignal>

namespace cellar::lv2 {
namespace {

constexpr u64 run_event_source = 0xffffffff53505500, exception_event_source = 0xffffffff53505503;
constexpr u64 hidden_windows = u64{1} << 62;

/// The bit that an exception's event has for a fault.
u64 cause_of(const Error& fault) {
    switch (fault.exit_status() - 128) {
    case SIGBUS:
        return 0x1;
    case SIGSEGV:
        return 0x20;
    case SIGTRAP:
        return 0x100;
    default:
        return 0x4;
    }
}

} // namespace

SpuThread& Group::add_thread(unsigned number, Image image) {
    const u32 thread_id = threads.size() << 24 | (id & 0xffffff);
    SpuThread& thread = *threads.emplace_back(
        std::make_unique<SpuThread>(kernel_, *this, thread_id, number, kernel_.spus->free_ordinal(), std::move(image)));
    numbers_.set(number);
    window_ = hidden_windows | u64{id} << 28;
    kernel_.process.chip.bus.memory.map(window_of(number), {.size = spe_window::size, .device = &thread});
    kernel_.process.chip.scheduler->start(thread);
    if (threads.size() == size)
        state_ = State::ready;
    return thread;
}

void Group::start() {
    for (const auto& thread : threads)
        thread->prepare();
    state_ = State::started;
    living_ = size;
    outcome.reset();
    run_events.send({run_event_source, {id}});
    unbegun_ = (1U << size) - 1;
    kernel_.spus->share_out();
}

void Group::suspend(bool on) {
    suspended_ = on;
    kernel_.spus->share_out();
}

void Group::end(Cause cause, u32 status) {
    if (state_ != State::started)
        return;
    state_ = State::ending;
    ending_ = {cause, status};
    kernel_.spus->share_out();
    settle();
}

void Group::allow(bool to_run) {
    if (!to_run && unbegun_.exchange(0))
        early_callers.wake();
    if (may_run_.exchange(to_run) == to_run)
        return;
    // Whoever waits for it to be at rest has been overtaken.
    if (to_run)
        stoppers.wake_all();
    wake_threads();
}

void Group::wake_threads() {
    for (const auto& thread : threads)
        if (thread->is_alive())
            thread->wake();
}

void Group::note_begun(u32 bits) {
    if (unbegun_ && (unbegun_ &= ~bits) == 0) {
        wake_threads();
        early_callers.wake();
    }
}

void Group::retire() {
    charge.reset();
    for (const auto& thread : threads) {
        kernel_.process.chip.bus.memory.unmap(window_of(thread->window_number));
        thread->retire();
    }
}

void Group::count_worker(bool more) {
    workers_ += more ? 1 : -1;
    settle();
}

void Group::settle() {
    if (workers_)
        return;
    stoppers.wake_all();
    if (state_ != State::ending)
        return;
    for (const auto& thread : threads)
        thread->conclude();
    state_ = State::ready;
    suspended_ = faulted_ = false;
    receivers_ = 0;
    if (PpuThread* waiter = joiner.first()) {
        waiter->mode = ending_.cause;
        waiter->bits = ending_.status;
        joiner.wake(*waiter);
    } else {
        outcome = ending_;
    }
}

void Group::count_receiver(bool more) {
    receivers_ += more ? 1 : -1;
    kernel_.spus->share_out();
}

void Group::note_exit() {
    if (--living_ == 0)
        end(all_threads_exit, 0);
}

void Group::note_fault(const SpuThread& thread, const Error& fault) {
    if (!exception_events || fault.exit_status() == refused_status)
        throw fault;
    kernel_.process.warn(fault.what());
    exception_events.send(
        {exception_event_source, {u64{id} << 32 | thread.id, u64{thread.pc()} << 32 | cause_of(fault)}});
    faulted_ = true;
    kernel_.spus->share_out();
}

std::string Group::describe() const {
    const char* why = "";
    if (state_ == State::ready)
        why = ", which has not been started. Each start can be joined once";
    else if (faulted_)
        why = ", which has stopped at an exception. Terminate it";
    else if (suspended_)
        why = ", which is suspended";
    else if (wants_spus() && !may_run_)
        why = ", which has no SPUs while groups of higher priority run";
    return fmt::format("the thread group {:#x}{}{}", id, name, why);
}

} // namespace cellar::lv2
