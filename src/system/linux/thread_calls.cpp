// Making and ending threads and processes, and their scheduling.
#include "system/linux/kernel.h"

#include <sched.h>

namespace cellar::os {
namespace {

struct Clone {
    u32 flags;
    u64 stack = 0;
    u64 parent_id_address = 0;
    u64 thread_pointer = 0;
    u64 child_id_address = 0;
};

void store_id(const Thread& thread, u64 address, int id) {
    std::array<u8, 4> bytes;
    store_big32(bytes.data(), id);
    thread.memory.window().write(address, bytes);
}

/// The child goes on from the call as the parent will, but with 0 as its result.
Thread& copy_thread(const Thread& parent, const Clone& clone) {
    Thread& child = kernel_of(parent).threads.add();
    child.core.state = parent.core.state;
    child.core.pc = parent.core.pc;
    child.set_result(0);
    child.signals->blocked = parent.signals->blocked.load();
    if (clone.stack)
        child.core.state.gpr[1] = clone.stack;
    if (clone.flags & CLONE_SETTLS)
        child.core.state.gpr[parent.wide() ? 13 : 2] = clone.thread_pointer;
    if (clone.flags & CLONE_CHILD_SETTID)
        store_id(child, clone.child_id_address, child.id);
    if (clone.flags & CLONE_CHILD_CLEARTID)
        child.id_address = clone.child_id_address;
    return child;
}

/// Forks the host's process, which by now has one thread. In the child, only a copy of the caller runs on.
void fork_alone(Thread& thread, const Clone& clone) {
    Process& process = thread.process;
    Kernel& kernel = *process.kernel;
    process.chip.library.wait();
    kernel.watcher.stop();
    const i64 result = from_host(fork());
    if (result == 0) {
        kernel.forked = true;
        process.chip.scheduler->drop_all();
        kernel.futexes.clear();
        kernel.timers.reset();
        kernel.signals.forget_pending();
        const std::shared_ptr<Thread> parent = thread.shared_from_this();
        kernel.threads.start_afresh();
        Thread& child = copy_thread(thread, clone);
        child.signals->stack = thread.signals->stack;
        child.signals->stack_size = thread.signals->stack_size;
        process.chip.scheduler->start(child);
    } else {
        thread.progress = result;
    }
    kernel.watcher.start();
    for (const auto& other : kernel.threads.living())
        other->wake();
}

/// A child that asks to share memory only until it calls execve gets a copy.
i64 fork_process(Thread& thread, const Clone& clone) {
    if (!thread.retrying())
        thread.process.chip.scheduler->call_alone([&thread, clone] { fork_alone(thread, clone); });
    if (thread.progress == 0)
        return thread.wait({.on_signal = Wait::OnSignal::keep_waiting});
    const auto child = static_cast<i64>(thread.progress);
    if (child > 0 && (clone.flags & CLONE_PARENT_SETTID))
        store_id(thread, clone.parent_id_address, static_cast<int>(child));
    return child;
}

i64 clone(Thread& thread, u32 flags, u64 stack, u64 parent_id_address, u64 thread_pointer, u64 child_id_address) {
    const Clone request{flags, stack, parent_id_address, thread_pointer, child_id_address};
    if (!(flags & CLONE_VM) || (flags & CLONE_VFORK))
        return fork_process(thread, request);
    if (!(flags & CLONE_THREAD))
        return -EINVAL;
    Thread& child = copy_thread(thread, request);
    const int id = child.id;
    if (flags & CLONE_PARENT_SETTID)
        store_id(thread, parent_id_address, id);
    thread.process.chip.scheduler->start(child);
    return id;
}

void exit_thread(Thread& thread, int status) {
    Kernel& kernel = kernel_of(thread);
    if (kernel.threads.end(thread))
        throw Exit{status & 0xff};
    release_futexes(thread);
    kernel.signals.redirect();
}

constexpr u64 all_processors = (1 << processors) - 1;

void set_affinity(Thread& thread, int /*id*/, u32 size, u64 address) {
    if (size < thread.word_size() || !(thread.load_word(address) & all_processors))
        throw Failure{EINVAL};
}

i64 get_affinity(Thread& thread, int /*id*/, u32 size, u64 address) {
    if (size < thread.word_size())
        return -EINVAL;
    thread.store_word(address, all_processors);
    return thread.word_size();
}

} // namespace

void add_thread_calls(Calls& calls) {
    calls.add("clone", clone);
    calls.add("fork vfork", [](Thread& thread) { return fork_process(thread, {}); });
    calls.add("exit", exit_thread);
    calls.add("exit_group", [](Thread&, int status) { throw Exit{status & 0xff}; });
    calls.add("gettid", [](Thread& thread) { return thread.id; });
    calls.add("set_tid_address", [](Thread& thread, u64 address) {
        thread.id_address = address;
        return thread.id;
    });
    calls.add("sched_yield", [](Thread& thread) { thread.note_failed_poll(); });

    // Cellar's scheduler has one policy and places threads itself, as for a user without privileges.
    calls.add("sched_setaffinity", set_affinity);
    calls.add("sched_getaffinity", get_affinity);
    calls.add("sched_getscheduler", [](Thread&) { return SCHED_OTHER; });
    calls.add("sched_setscheduler",
              [](Thread&, int, int policy) { return policy == SCHED_FIFO || policy == SCHED_RR ? -EPERM : 0; });
    calls.add("sched_getparam", [](Thread& thread, int, u64 address) { thread.memory.store<i32>(address, 0); });
    calls.add("sched_setparam",
              [](Thread& thread, int, u64 address) { return thread.memory.load<i32>(address) ? -EINVAL : 0; });
    calls.forward<int>("sched_get_priority_max", SYS_sched_get_priority_max);
    calls.forward<int>("sched_get_priority_min", SYS_sched_get_priority_min);
    calls.add("getcpu", [](Thread& thread, u64 processor, u64 node) {
        if (processor)
            thread.memory.store<u32>(processor, thread.number % processors);
        if (node)
            thread.memory.store<u32>(node, 0);
    });
}

} // namespace cellar::os
