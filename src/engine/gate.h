#pragma once

#include <atomic>
#include <thread>

namespace cellar::engine {

/// Keeps other threads away from a core's memory while that holds stores which may yet be undone. They wait for a few
/// microseconds at most, and go first.
class Gate {
public:
    // For the core's own thread, as a mutex.
    void lock() {
        while (closed_.exchange(true), visitors_ != 0) {
            unlock();
            wait_until([this] { return visitors_ == 0; });
        }
    }
    void unlock() { closed_.store(false, std::memory_order_release); }

    // For others, as a shared mutex.
    void lock_shared() {
        ++visitors_;
        wait_until([this] { return !closed_; });
    }
    void unlock_shared() { --visitors_; }

private:
    static void wait_until(auto condition) {
        while (!condition())
            std::this_thread::yield();
    }

    std::atomic<bool> closed_ = false;
    std::atomic<unsigned> visitors_ = 0;
};

} // namespace cellar::engine
