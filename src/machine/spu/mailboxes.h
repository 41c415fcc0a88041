// The mailboxes and signal registers: the parts of an SPE that other threads use while it runs.
#pragma once

#include "machine/spu/events.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <optional>
#include <thread>

namespace cellar::spu {

/// A reader arrives as soon as a word shows, while the writer still holds the lock. A mutex would put it to sleep.
class SpinLock {
public:
    void lock() {
        for (unsigned tries = 0; held_.exchange(true, std::memory_order_acquire); ++tries)
            tries < 64 ? _mm_pause() : std::this_thread::yield();
    }
    void unlock() { held_.store(false, std::memory_order_release); }

private:
    std::atomic<bool> held_ = false;
};

/// A queue of words. An event marks the change that the SPU would wait for.
template <u32 depth>
class Mailbox {
public:
    Mailbox(Events& events, u32 when_filled, u32 when_emptied)
        : events_(events), when_filled_(when_filled), when_emptied_(when_emptied) {}

    u32 count() const { return count_; }
    u32 space() const { return depth - count_; }

    bool push(u32 word) {
        return put(word, [](u32& /*last*/, u32 /*word*/) { return false; });
    }
    /// When full, replaces the newest word or, with `gather`, adds bits to it.
    void force(u32 word, bool gather = false) {
        put(word, [gather](u32& last, u32 next) {
            last = gather ? last | next : next;
            return true;
        });
    }

    std::optional<u32> pop() {
        if (count_ == 0)
            return std::nullopt;
        const std::lock_guard lock(mutex_);
        if (count_ == 0)
            return std::nullopt;
        const u32 word = words_[0];
        std::shift_left(words_.begin(), words_.end(), 1);
        if (--count_ == 0 && when_emptied_)
            events_.raise(when_emptied_);
        return word;
    }

    /// The oldest word, or 0.
    u32 peek() const {
        const std::lock_guard lock(mutex_);
        return count_ ? words_[0] : 0;
    }

    void archive(auto& archive) {
        const std::lock_guard lock(mutex_);
        u32 count = count_;
        archive(count, words_);
        archive.require(count <= depth);
        count_ = count;
    }

private:
    bool put(u32 word, auto when_full) {
        const std::lock_guard lock(mutex_);
        if (count_ == depth)
            return when_full(words_.back(), word);
        words_[count_] = word;
        if (++count_ == 1 && when_filled_)
            events_.raise(when_filled_);
        return true;
    }

    Events& events_;
    const u32 when_filled_;
    const u32 when_emptied_;
    mutable SpinLock mutex_;
    std::atomic<u32> count_ = 0;
    std::array<u32, depth> words_{};
};

class SignalRegister : public Mailbox<1> {
public:
    SignalRegister(Events& events, u32 event) : Mailbox(events, event, 0) {}
    void write(u32 word) { force(word, or_mode); }

    std::atomic<bool> or_mode = false;
};

struct Mailboxes {
    explicit Mailboxes(Events& events)
        : inbound(events, event::inbound_mailbox, 0), outbound(events, 0, event::outbound_mailbox),
          interrupt(events, 0, event::interrupt_mailbox),
          signals{{{events, event::signal1}, {events, event::signal2}}} {}

    Mailbox<4> inbound;
    Mailbox<1> outbound;
    Mailbox<1> interrupt;
    std::array<SignalRegister, 2> signals;
};

} // namespace cellar::spu
