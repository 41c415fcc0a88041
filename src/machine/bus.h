// Transfers to and from main memory, and the reservations that they break.
//
// A reservation is a place in a list of the line's holders and a copy of its 128 bytes. Writes through the bus break
// reservations at once. The host's plain stores are not seen, so a conditional write also compares the line with the
// copy, and holders compare again whenever they look; a plain store of an unchanged value goes unnoticed.
#pragma once

#include "machine/main_memory.h"

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

namespace cellar::machine {

inline constexpr u32 line_size = 128;
using Line = std::array<u8, line_size>;

inline u64 line_of(u64 address) { return address & ~u64{line_size - 1}; }

/// One core's reservation. Only that core's thread passes it to the bus.
struct Reservation {
    /// Called, on any thread, when somebody else's write breaks it.
    std::function<void()> lost;
    std::atomic<bool> held = false;
    u64 address = 0;
    Line copy{};
};

/// A PPE thread's reservation. Nobody waits for its loss, so it is in no list: it lasts while the line's version does.
struct WordReservation {
    bool held = false;
    u64 address = 0;
    std::size_t size = 0;
    u64 version = 0;
    std::array<u8, 8> copy{};
};

class Bus {
public:
    MainMemory memory;

    /// A transfer within one line is atomic. The writer's own reservation, if broken, goes without a call of `lost`.
    void read(u64 address, std::span<u8> into);
    void write(u64 address, std::span<const u8> from, const Reservation* writer);

    /// Reads a line into the reservation's copy, and moves the reservation there.
    void reserve(Reservation& reservation, u64 address);
    /// Holds a reservation again on the strength of its address and copy, as after a restore.
    void resume(Reservation& reservation);
    void release(Reservation& reservation);
    /// Breaks the reservation if a plain store has changed its line.
    void verify(Reservation& reservation);
    /// Writes the line if it is still reserved. The reservation ends either way.
    bool write_if_reserved(Reservation& reservation, u64 address, const Line& line);

    /// The same for the PPE's 4 or 8 aligned bytes. A plain store to the rest of the line goes unnoticed.
    void reserve(WordReservation& reservation, u64 address, std::span<u8> into);
    bool write_if_reserved(WordReservation& reservation, u64 address, std::span<const u8> from);

    /// For the cycle model: when the memory controller is next free.
    i64 memory_free_at = 0;

private:
    struct alignas(64) Stripe {
        std::mutex mutex;
        std::vector<Reservation*> holders;
        std::atomic<bool> occupied = false;
        /// Counts the writes made under the mutex. Lines share it, and the PPE allows a store to fail for no reason.
        std::atomic<u64> version = 0;
    };
    Stripe& stripe(u64 address) { return stripes_[address / line_size % stripes_.size()]; }
    void enter(Stripe& stripe, Reservation& reservation);
    void leave(Stripe& stripe, Reservation& reservation);
    void break_line(Stripe& stripe, u64 line, const Reservation* writer);
    bool unchanged(const Reservation& reservation) const;
    bool exchange_changes(u64 address, const Line& from, const Line& to) const;

    std::array<Stripe, 1024> stripes_;
    std::atomic<unsigned> held_ = 0;
};

} // namespace cellar::machine
