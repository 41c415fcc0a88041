#include "machine/bus.h"

#include <algorithm>

namespace cellar::machine {
namespace {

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
    stripe.version.store(stripe.version.load(std::memory_order_relaxed) + 1, std::memory_order_release);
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

/// Only doublewords that change are written, and each only if the host has left it alone, so that no store or atomic
/// update of the host's is lost. If one has been touched, those before it are put back.
bool Bus::exchange_changes(u64 address, const Line& from, const Line& to) const {
    const auto exchange = [&](u32 at, const Line& before, const Line& after) {
        return load_as<u64>(&before[at]) == load_as<u64>(&after[at]) ||
               memory.exchange(address + at, {&before[at], sizeof(u64)}, {&after[at], sizeof(u64)});
    };
    for (u32 at = 0; at < line_size; at += sizeof(u64)) {
        if (exchange(at, from, to))
            continue;
        while (at > 0)
            exchange(at -= sizeof(u64), to, from);
        return false;
    }
    return true;
}

bool Bus::write_if_reserved(Reservation& reservation, u64 address, const Line& line) {
    if (reservation.address != address) {
        release(reservation);
        return false;
    }
    const std::lock_guard lock(stripe(address).mutex);
    if (!reservation.held)
        return false;
    if (!unchanged(reservation) || !exchange_changes(address, reservation.copy, line)) {
        reservation.lost();
        leave(stripe(address), reservation);
        return false;
    }
    break_line(stripe(address), address, &reservation);
    return true;
}

void Bus::reserve(WordReservation& reservation, u64 address, std::span<u8> into) {
    reservation.held = false;
    reservation.version = stripe(address).version.load(std::memory_order_acquire);
    memory.read(address, into);
    std::ranges::copy(into, reservation.copy.begin());
    reservation.address = address;
    reservation.size = into.size();
    reservation.held = true;
}

bool Bus::write_if_reserved(WordReservation& reservation, u64 address, std::span<const u8> from) {
    if (!std::exchange(reservation.held, false) || line_of(reservation.address) != line_of(address))
        return false;
    Stripe& own = stripe(address);
    const std::lock_guard lock(own.mutex);
    if (own.version != reservation.version)
        return false;
    // The reservation is for the line, so the store may go elsewhere in it, or have another size.
    if (reservation.address != address || reservation.size != from.size()) {
        auto now = reservation.copy;
        memory.read(reservation.address, std::span(now).first(reservation.size));
        if (now != reservation.copy)
            return false;
        memory.read(address, std::span(reservation.copy).first(from.size()));
    }
    if (!memory.exchange(address, std::span(reservation.copy).first(from.size()), from))
        return false;
    break_line(own, line_of(address), nullptr);
    return true;
}

} // namespace cellar::machine
