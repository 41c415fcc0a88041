#pragma once

#include "system/linux/signals.h"

#include <poll.h>

#include <thread>

namespace cellar::os {

/// Does to this host process what a signal does by default.
void act_by_default(int signal);

/// A host thread that waits, on the guest's behalf, for descriptors to be ready and for signals from outside.
///
/// It blocks those signals in the thread that makes it, so that all later threads have them blocked too.
class Watcher {
public:
    /// `children` are woken by SIGCHLD.
    Watcher(Signals& signals, Waiters& children);
    ~Watcher();

    /// Wakes the thread once one of these is ready.
    void watch(Thread& thread, std::vector<pollfd> descriptors);
    void forget(const Thread& thread);
    /// Whether it is Cellar's own, which the guest must not close.
    bool owns(int descriptor) const { return descriptor == signal_file_; }
    /// The signals that were blocked before.
    u64 inherited_mask() const { return inherited_mask_; }

    /// For a fork. After `start`, each waiter must be woken, to ask again.
    void stop();
    void start();

private:
    void work();
    void read_signals();
    void nudge();

    Signals& signals_;
    Waiters& children_;
    u64 inherited_mask_ = 0;
    int signal_file_ = -1;
    std::mutex mutex_;
    std::map<std::shared_ptr<Thread>, std::vector<pollfd>> watched_;
    std::atomic<bool> stopping_ = false;
    std::thread thread_;
};

/// Sets the calling host thread's mask, and returns the one before.
u64 set_host_mask(u64 mask);

} // namespace cellar::os
