// How other threads reach a worker.
#pragma once

#include <cellar/offload/message.h>

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace cellar::offload::detail {

/// Senders push on a stack without a lock, and the owner takes the whole stack and turns it over.
class Mailbox {
public:
    ~Mailbox() { take(); }

    void push(std::unique_ptr<Message> message) {
        // Guessing that it is empty fetches the cache line once, for writing, instead of twice.
        Message* pushed = message.release();
        pushed->next = nullptr;
        while (!top_.compare_exchange_weak(pushed->next, pushed)) {
        }
        rouse();
    }

    bool empty() const { return !top_.load(std::memory_order_relaxed); }

    MessageList take() {
        MessageList taken;
        __builtin_prefetch(top_.load(std::memory_order_relaxed), 1);
        for (Message* message = top_.exchange(nullptr, std::memory_order_acquire); message;)
            taken.push_front(std::unique_ptr<Message>(std::exchange(message, message->next)));
        return taken;
    }

    /// Returns when there is mail, on `rouse`, when `stop` is set before a `rouse`, or after that long.
    void sleep(std::chrono::nanoseconds longest, const std::atomic<bool>& stop) {
        std::unique_lock lock(mutex_);
        sleeping_ = true;
        if (!top_ && !stop)
            roused_.wait_for(lock, longest);
        sleeping_ = false;
    }

    /// Says whether the owner was asleep.
    bool rouse() {
        if (!sleeping_ || !sleeping_.exchange(false))
            return false;
        const std::lock_guard lock(mutex_);
        roused_.notify_one();
        return true;
    }

private:
    alignas(128) std::atomic<Message*> top_ = nullptr;
    alignas(128) std::atomic<bool> sleeping_ = false;
    std::mutex mutex_;
    std::condition_variable roused_;
};

} // namespace cellar::offload::detail
