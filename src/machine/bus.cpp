#include "machine/bus.h"

#include <algorithm>

namespace cellar::machine {
namespace {

u64 line_of(u64 address) { return address & ~u64{line_size - 1}; }
bool within_line(u64 address, u64 size) { return address % line_size + size <= line_size; }

} // namespace

void Bus::enter(Stripe& stripe, Reservation& reservation) {
    stripe.holders.push_back(&reservation);
    stripe.occupied = true;
    reservation.held = true;
    ++held_;
}

void Bus::leave(Stripe& stripe, Reservation& reservation) {
    held_ -= std::erase(stripe.holders, &reservation);
    stripe.occupied = !stripe.holders.empty();
    reservation.held = false;
}

void Bus::break_line(Stripe& stripe, u64 line, const Reservation* writer) {
    for (std::size_t n = stripe.holders.size(); n-- > 0;) {
        Reservation& holder = *stripe.holders[n];
        if (holder.address != line)
            continue;
        if (&holder != writer)
            holder.lost();
        leave(stripe, holder);
    }
}

bool Bus::unchanged(const Reservation& reservation) const {
    Line now;
    memory.read(reservation.address, now);
    return now == reservation.copy;
}

void Bus::read(u64 address, std::span<u8> into) {
    std::unique_lock lock(stripe(address).mutex, std::defer_lock);
    if (within_line(address, into.size()))
        lock.lock();
    memory.read(address, into);
}

void Bus::write(u64 address, std::span<const u8> from, const Reservation* writer) {
    if (within_line(address, from.size())) {
        const std::lock_guard lock(stripe(address).mutex);
        memory.write(address, from);
        break_line(stripe(address), line_of(address), writer);
        return;
    }
    memory.write(address, from);
    // Whoever reserves a line after this fence reads the new data; whoever did so before is found below.
    full_fence();
    if (held_ == 0)
        return;
    for (u64 line = line_of(address); line < address + from.size(); line += line_size) {
        if (stripe(line).occupied) {
            const std::lock_guard lock(stripe(line).mutex);
            break_line(stripe(line), line, writer);
        }
    }
}

void Bus::reserve(Reservation& reservation, u64 address) {
    release(reservation);
    Stripe& own = stripe(address);
    const std::lock_guard lock(own.mutex);
    reservation.address = address;
    enter(own, reservation);
    try {
        memory.read(address, reservation.copy);
    } catch (...) {
        leave(own, reservation);
        throw;
    }
}

void Bus::resume(Reservation& reservation) {
    const std::lock_guard lock(stripe(reservation.address).mutex);
    enter(stripe(reservation.address), reservation);
}

void Bus::release(Reservation& reservation) {
    if (!reservation.held)
        return;
    const std::lock_guard lock(stripe(reservation.address).mutex);
    leave(stripe(reservation.address), reservation);
}

void Bus::verify(Reservation& reservation) {
    if (!reservation.held)
        return;
    const std::lock_guard lock(stripe(reservation.address).mutex);
    if (reservation.held && !unchanged(reservation)) {
        reservation.lost();
        leave(stripe(reservation.address), reservation);
    }
}

bool Bus::write_if_reserved(Reservation& reservation, u64 address, const Line& line) {
    if (reservation.address != address) {
        release(reservation);
        return false;
    }
    const std::lock_guard lock(stripe(address).mutex);
    if (!reservation.held)
        return false;
    if (!unchanged(reservation)) {
        reservation.lost();
        leave(stripe(address), reservation);
        return false;
    }
    // Only runs of changed words are written, so that a plain store to the rest of the line cannot be undone.
    const auto differs = [&](u32 at) { return load_as<u32>(&line[at]) != load_as<u32>(&reservation.copy[at]); };
    for (u32 start = 0; start < line_size; start += 4) {
        u32 end = start;
        while (end < line_size && differs(end))
            end += 4;
        if (end > start)
            memory.write(address + start, std::span(line).subspan(start, end - start));
        start = end;
    }
    break_line(stripe(address), address, &reservation);
    return true;
}

} // namespace cellar::machine
