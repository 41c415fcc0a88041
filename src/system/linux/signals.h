// The guest's signals, whose numbers, codes and flags are the host's. Cellar queues and delivers them itself.
#pragma once

#include "system/linux/threads.h"

#include <csignal>
#include <deque>

namespace cellar::os {

inline constexpr int signal_count = 64;

template <class... Numbers>
constexpr u64 bit_of(Numbers... signals) {
    return (... | (u64{1} << (signals - 1)));
}

inline constexpr u64 fault_signals = bit_of(SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV);
/// Those that reach the guest when the host sends them. The host's C library keeps 32 and 33.
inline constexpr u64 outside_signals = ~(fault_signals | bit_of(SIGKILL, SIGSTOP, SIGABRT, SIGTTIN, SIGTTOU, 32, 33));

struct Signal {
    int number = 0;
    int code = SI_USER;
    /// A fault's address.
    u64 address = 0;
    /// A process and its user, or a timer and its count of overruns.
    int sender = 0;
    u32 user = 0;
    /// What sigqueue or a timer has attached, or a child's status.
    u64 value = 0;
    /// Only a fault has one, and it cannot be blocked or ignored.
    std::string explanation;
};

struct Action {
    static constexpr u64 by_default = 0, ignore = 1;
    u64 handler = by_default;
    u64 flags = 0;
    u64 restorer = 0;
    u64 mask = 0;
};

struct Delivery {
    Signal signal;
    Action action;
};

struct ThreadSignals {
    /// Whether there may be a signal to deliver.
    std::atomic<bool> alerted = false;
    std::atomic<u64> blocked = 0;
    /// Those that it waits for in sigtimedwait.
    std::atomic<u64> awaited = 0;
    /// The mask from before a call that has changed it for its own length.
    std::optional<u64> saved_mask;
    u64 stack = 0;
    u64 stack_size = 0;
    /// Guarded by the mutex of Signals.
    std::deque<Signal> pending;
};

class Signals {
public:
    /// Ignores what the host ignores.
    explicit Signals(Threads& threads);

    /// To one thread, or to the process. Any host thread may call these two.
    void send(Signal signal, Thread* thread = nullptr);
    bool would_kill(int number);

    // A thread calls these for itself.

    /// Returns the action before.
    Action change(int number, const std::optional<Action>& action);
    void block(Thread& thread, u64 mask);
    u64 pending(const Thread& thread);
    /// Removes a pending signal of that set.
    std::optional<Signal> take(Thread& thread, u64 set);
    /// The next signal with a handler, if the thread can run one now. Throws if a signal ends the program.
    std::optional<Delivery> next(Thread& thread, bool can_handle);
    /// Finds other takers for the process's signals, after one has ended.
    void redirect();
    /// In the child of a fork.
    void forget_pending() { pending_.clear(); }

private:
    bool ignores(int number) const;
    void alert_taker(int number);

    Threads& threads_;
    std::recursive_mutex mutex_;
    std::array<Action, signal_count + 1> actions_;
    std::deque<Signal> pending_;
};

/// Gives the thread the mask at that address, if not null, until its call ends or a handler returns.
void mask_during_call(Thread& thread, u64 set_address);

} // namespace cellar::os
