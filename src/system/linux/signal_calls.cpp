#include "system/linux/clocks.h"
#include "system/linux/kernel.h"
#include "system/linux/signal_frames.h"

namespace cellar::os {
namespace {

constexpr u64 smallest_signal_stack = 2048;

Signals& signals_of(const Thread& thread) { return kernel_of(thread).signals; }

void change_action(Thread& thread, int number, u64 wanted, u64 before) {
    std::optional<Action> action;
    if (Fields fields(thread, wanted); wanted)
        action = Action{fields.take_word(), fields.take_word(), fields.take_word(),
                        take_signal_set(thread, fields.address())};
    const Action old = signals_of(thread).change(number, action);
    if (before)
        put_signal_set(thread, Fields(thread, before).put_words(old.handler, old.flags, old.restorer).address(),
                       old.mask);
}

void change_mask(Thread& thread, int how, u64 wanted, u64 before) {
    const u64 old = thread.signals->blocked;
    if (wanted) {
        const u64 set = take_signal_set(thread, wanted);
        if (how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK)
            throw Failure{EINVAL};
        signals_of(thread).block(thread, how == SIG_BLOCK ? old | set : how == SIG_UNBLOCK ? old & ~set : set);
    }
    if (before)
        put_signal_set(thread, before, old);
}

void change_stack(Thread& thread, u64 wanted, u64 before) {
    ThreadSignals& own = *thread.signals;
    u64 stack = own.stack, size = own.stack_size;
    if (Fields fields(thread, wanted); wanted) {
        stack = fields.take_word();
        const bool disables = fields.take<i32>() & SS_DISABLE;
        size = disables ? 0 : fields.take_word();
        if (on_signal_stack(thread))
            throw Failure{EPERM};
        if (!disables && size < smallest_signal_stack)
            throw Failure{ENOMEM};
    }
    if (before)
        put_signal_stack(thread, before);
    own.stack = stack;
    own.stack_size = size;
}

/// Another process may always send a signal, so these waits are no deadlock.
i64 pause(Thread& thread) { return thread.wait({.outside = true, .on_signal = Wait::OnSignal::fail}); }

i64 await_signal(Thread& thread, u64 set_address, u64 info, Time time) {
    const u64 set = take_signal_set(thread, set_address);
    const i64 deadline = deadline_of(thread, time);
    thread.signals->awaited = set;
    const std::optional<Signal> signal = signals_of(thread).take(thread, set);
    const auto leave = [&thread](i64 result) {
        thread.signals->awaited = 0;
        return result;
    };
    if (!signal && thread.now() < deadline)
        return thread.wait({.deadline = deadline, .outside = true, .interrupted = [leave] { return leave(-EINTR); }});
    const i64 result = leave(signal ? signal->number : -EAGAIN);
    if (signal && info)
        put_signal_info(thread, info, *signal);
    return result;
}

/// To the process, or to one of its threads.
i64 send_own(Thread& thread, std::optional<int> target, Signal signal) {
    const std::shared_ptr<Thread> receiver = target ? kernel_of(thread).threads.find(*target) : nullptr;
    if (signal.number < 0 || signal.number > signal_count)
        return -EINVAL;
    if (target && !receiver)
        return -ESRCH;
    signal.sender = getpid();
    signal.user = getuid();
    if (signal.number)
        signals_of(thread).send(std::move(signal), receiver.get());
    return 0;
}

Signal take_queued(const Thread& thread, int number, u64 info) {
    Fields fields(thread, info);
    return {
        .number = number, .code = fields.at(8).take<i32>(), .value = fields.at(thread.wide() ? 24 : 20).take_word()};
}

} // namespace

void mask_during_call(Thread& thread, u64 set_address) {
    if (!set_address || thread.retrying())
        return;
    const u64 mask = take_signal_set(thread, set_address);
    thread.signals->saved_mask = thread.signals->blocked;
    signals_of(thread).block(thread, mask);
}

void add_signal_calls(Calls& calls) {
    calls.add("rt_sigaction", change_action);
    calls.add("rt_sigprocmask", change_mask);
    calls.add("sigaltstack", change_stack);
    calls.add("rt_sigreturn", [](Thread& thread) { leave_handler(thread, true); });
    calls.add("sigreturn", [](Thread& thread) { leave_handler(thread, thread.wide()); });
    calls.add("rt_sigpending", [](Thread& thread, u64 address) {
        put_signal_set(thread, address, signals_of(thread).pending(thread) & thread.signals->blocked);
    });
    calls.add("pause", pause);
    calls.add("rt_sigsuspend", [](Thread& thread, u64 set) {
        mask_during_call(thread, set);
        return pause(thread);
    });
    calls.add("rt_sigtimedwait rt_sigtimedwait_time64", await_signal);

    calls.add("kill", [](Thread& thread, int process, int number) {
        return process == getpid() ? send_own(thread, {}, {number}) : from_host(kill(process, number));
    });
    calls.add("tkill", [](Thread& thread, int id, int number) { return send_own(thread, id, {number, SI_TKILL}); });
    calls.add("tgkill", [](Thread& thread, int process, int id, int number) {
        return process == getpid() ? send_own(thread, id, {number, SI_TKILL}) : from_host(tgkill(process, id, number));
    });
    calls.add("rt_sigqueueinfo", [](Thread& thread, int process, int number, u64 info) {
        const Signal signal = take_queued(thread, number, info);
        return process == getpid() ? send_own(thread, {}, signal)
                                   : from_host(sigqueue(process, number, std::bit_cast<sigval>(signal.value)));
    });
    calls.add("rt_tgsigqueueinfo", [](Thread& thread, int process, int id, int number, u64 info) {
        return process == getpid() ? send_own(thread, id, take_queued(thread, number, info)) : -EPERM;
    });
}

} // namespace cellar::os
