#pragma once

#include "system/linux/thread.h"

namespace cellar::os {

/// The threads that sleep on words of memory, in the order of their arrival.
class Futexes {
public:
    static constexpr u32 any_bits = UINT32_MAX;

    /// Queues the thread if the word has that value, and says whether it has.
    bool enter(Thread& thread, u64 address, u32 expected, u32 bits);
    /// Where the thread is queued, or nothing if it has been woken.
    std::optional<u64> address_of(const Thread& thread);
    /// Says whether the thread was still queued.
    bool leave(const Thread& thread);

    /// Returns how many it has found.
    int wake(u64 address, int most, u32 bits = any_bits);
    /// In one step: checks the word if a value is expected, wakes some, and moves more to another word. Returns how
    /// many in all, or a negative errno.
    int requeue(const Thread& thread, u64 address, std::optional<u32> expected, int most_woken, u64 new_address,
                int most_moved);
    void clear() { sleepers_.clear(); }

private:
    struct Sleeper {
        Thread* thread;
        u64 address;
        u32 bits;
    };
    int wake_locked(u64 address, int most, u32 bits);

    std::mutex mutex_;
    std::vector<Sleeper> sleepers_;
};

/// For a thread that ends: marks the robust mutexes that it holds, and tells whoever joins it.
void release_futexes(Thread& thread);

} // namespace cellar::os
