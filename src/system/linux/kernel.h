// What Linux keeps for a process.
#pragma once

#include "system/linux/calls.h"
#include "system/linux/futexes.h"
#include "system/linux/process.h"
#include "system/linux/signals.h"
#include "system/linux/threads.h"
#include "system/linux/timers.h"
#include "system/linux/watcher.h"

#include <sys/resource.h>

#include <set>

namespace cellar::os {

/// The PPE's hardware threads, which Linux counts as processors.
inline constexpr unsigned processors = 2;

// A turn throws these to end the run.

struct Exit {
    int status;
    /// Whether the status is 128 plus a signal that has killed the program.
    bool killed = false;
};
struct Replace {
    Launch launch;
    u64 blocked_signals;
};

/// Throws Replace, or Failure if the file is damaged.
[[noreturn]] void replace_program(Thread& thread, Launch launch);

struct Kernel {
    explicit Kernel(Process& process)
        : threads(process), signals(threads), timers(process), watcher(signals, children) {}

    Threads threads;
    Signals signals;
    Futexes futexes;
    Timers timers;
    /// Those who wait for a child process.
    Waiters children;
    Watcher watcher;

    // Set by the loader.

    std::optional<Calls> calls;
    std::filesystem::path executable;
    /// The dynamic linker's file, if there is one.
    std::string interpreter;
    u32 trampolines = 0;

    /// Whether this is the child of a fork.
    bool forked = false;
    /// Set, before there is a second thread, for a PS3 program.
    std::optional<Folders> folders;
    /// One is held from finding a descriptor ready until it has been used, so that no other thread takes what was
    /// there.
    std::array<std::mutex, 64> stream_mutexes;

    /// Guards the rest.
    std::mutex mutex;
    std::set<std::string> warnings;
    /// The limits that would hold Cellar back if they were the host's.
    std::map<int, rlimit> limits;
    /// A 32-bit program knows a place in a folder by its index here, plus one.
    std::vector<i64> folder_places;
    std::unordered_map<i64, u32> folder_place_numbers;
};

inline Kernel& kernel_of(const Thread& thread) { return *thread.process.kernel; }

} // namespace cellar::os
