#pragma once

#include "system/linux/thread.h"

#include <deque>

namespace cellar::libspe {

/// The threads that wait for one mailbox. Only the first listens to it, so that a word does not wake them all.
class Line {
public:
    /// Joins unless it has, and says whether it is the first.
    bool join(os::Thread& thread) {
        const std::lock_guard lock(mutex_);
        if (find(thread) == threads_.end())
            threads_.push_back(thread.shared_from_this());
        return threads_.front().get() == &thread;
    }

    void leave(const os::Thread& thread) {
        const std::lock_guard lock(mutex_);
        const auto place = find(thread);
        if (place == threads_.end())
            return;
        const bool first = place == threads_.begin();
        threads_.erase(place);
        if (first && !threads_.empty())
            threads_.front()->wake();
    }

    /// For when there is nothing left to wait for.
    void dismiss() {
        const std::lock_guard lock(mutex_);
        for (const auto& thread : std::exchange(threads_, {}))
            thread->wake();
    }

private:
    using Threads = std::deque<std::shared_ptr<os::Thread>>;
    Threads::iterator find(const os::Thread& thread) {
        return std::ranges::find(threads_, &thread, &std::shared_ptr<os::Thread>::get);
    }

    std::mutex mutex_;
    Threads threads_;
};

} // namespace cellar::libspe
