// An SPE's events, and the decrementer that is one source of them.
#pragma once

#include "machine/scheduler.h"

#include <atomic>

namespace cellar::spu {

namespace event {
inline constexpr u32 tag_status = 0x1;
inline constexpr u32 list_stall = 0x2;
inline constexpr u32 queue_space = 0x8;
inline constexpr u32 inbound_mailbox = 0x10;
inline constexpr u32 decrementer = 0x20;
inline constexpr u32 interrupt_mailbox = 0x40;
inline constexpr u32 outbound_mailbox = 0x80;
inline constexpr u32 signal2 = 0x100;
inline constexpr u32 signal1 = 0x200;
inline constexpr u32 reservation_lost = 0x400;
inline constexpr u32 multisource_sync = 0x1000;
} // namespace event

/// An event stays pending until it is acknowledged. The status channel's count is separate: it is set when an enabled
/// event arrives or a pending one is enabled, and cleared by reading the status.
class Events {
public:
    /// Any thread may raise an event; the rest is for the SPE's own.
    void raise(u32 events) { arrived_.fetch_or(events); }

    bool waiting() {
        collect();
        return count_;
    }
    u32 read_status() {
        count_ = false;
        return pending_ & mask_;
    }
    u32 mask() const { return mask_; }
    void set_mask(u32 mask) {
        collect();
        mask_ = mask;
        count_ |= (pending_ & mask_) != 0;
    }
    void acknowledge(u32 events) {
        collect();
        pending_ &= ~events;
        count_ |= (pending_ & mask_) != 0;
    }

    void archive(auto& archive) {
        u32 arrived = arrived_;
        archive(arrived, pending_, mask_, count_);
        if (archive.loading)
            arrived_ = arrived;
    }

private:
    void collect() {
        if (arrived_ == 0)
            return;
        const u32 arrived = arrived_.exchange(0);
        pending_ |= arrived;
        count_ |= (arrived & mask_) != 0;
    }

    std::atomic<u32> arrived_ = 0;
    u32 pending_ = 0;
    u32 mask_ = 0;
    bool count_ = false;
};

/// Counts down at the PlayStation 3's time base of 79.8 MHz.
class Decrementer {
public:
    u32 read(i64 now) const { return running_ ? value_ - static_cast<u32>(ticks_in(now - since_)) : value_; }
    void write(u32 value, i64 now) {
        value_ = value;
        since_ = now;
        running_ = armed_ = true;
        expiry_ = now + cycles_in(i64{value} + 1);
    }
    void stop(i64 now) {
        value_ = read(now);
        running_ = armed_ = false;
    }

    /// When it next passes zero.
    i64 expiry() const { return armed_ ? expiry_ : machine::never; }
    void expire() { expiry_ += cycles_in(i64{1} << 32); }

    void archive(auto& archive, i64 now) {
        u32 value = read(now);
        bool running = running_, armed = armed_;
        archive(value, running, armed);
        if (archive.loading) {
            write(value, now);
            running_ = running;
            armed_ = armed;
        }
    }

private:
    static i64 ticks_in(i64 cycles) { return cycles * 399 / 16000; }
    static i64 cycles_in(i64 ticks) { return (ticks * 16000 + 398) / 399; }

    u32 value_ = 0;
    i64 since_ = 0;
    i64 expiry_ = 0;
    bool running_ = false;
    bool armed_ = false;
};

} // namespace cellar::spu
