#pragma once

#include <atomic>
#include <thread>

namespace cellar::engine {

/// Keeps other threads away from a core's memory while that holds stores which may yet be undone.
///
/// The core and its visitors take turns, so that neither can starve the other: the core waits only for those who
/// arrived before it closed the gate, and they only for one closing. A visitor must not visit again, or elsewhere,
/// while inside.
class Gate {
public:
    // For the core's own thread, as a mutex.
    void lock() {
        closing_ = closing_ == 1 ? 2 : 1;
        const unsigned earlier = arrived_.fetch_add(closing_);
        while (departed_ != earlier)
            std::this_thread::yield();
    }
    void unlock() { arrived_ -= closing_; }

    // For others, as a shared mutex.
    void lock_shared() {
        const unsigned closing = arrived_.fetch_add(visitor) % visitor;
        while (closing && arrived_ % visitor == closing)
            std::this_thread::yield();
    }
    void unlock_shared() { departed_ += visitor; }

private:
    /// Both count visitors in this unit. Below it, `arrived_` holds 0 while the gate is open, and else 1 and 2 by
    /// turns.
    static constexpr unsigned visitor = 4;
    std::atomic<unsigned> arrived_ = 0;
    std::atomic<unsigned> departed_ = 0;
    unsigned closing_ = 0;
};

} // namespace cellar::engine
