// Moving data between local store and main memory, and how long the hardware would take over it.
#include "machine/fault.h"
#include "machine/spu/element.h"

#include <algorithm>

namespace cellar::spu {

using machine::line_of;
using machine::line_size;

namespace {

/// Values of the atomic status channel.
constexpr u32 putllc_done = 0, putllc_failed = 1, putlluc_done = 2, getllar_done = 4;

Dma whole_line(Dma dma) {
    return {dma.command, dma.local_address & -line_size, line_of(dma.address), line_size, dma.tag};
}

/// Puts the transfer into the message of any error.
void describing(const Dma& dma, auto action) {
    try {
        action();
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", dma::describe(dma), error.what()), error.exit_status());
    }
}

/// A transfer wraps at the end of local store.
void for_each_piece(const Dma& dma, auto move) {
    describing(dma, [&] {
        for (u32 done = 0, size = 0; done < dma.size; done += size) {
            const u32 address = (dma.local_address + done) % store_size;
            size = std::min(dma.size - done, store_size - address);
            move(address, dma.address + done, size);
        }
    });
}

} // namespace

void Element::issue(u32 opcode) {
    polls_memory_ = true;
    last_command_ = opcode;
    const u32* latch = core_.state.latches;
    const Dma dma{opcode, latch[0] % store_size, u64{latch[1]} << 32 | latch[2], latch[3], latch[4] % 32};
    if (dma::family(opcode) == dma::Family::atomic)
        run_atomic(translated(whole_line(dma)));
    else
        mfc_.issue(dma, core_.clock);
}

Dma Element::translated(Dma dma) const {
    describing(dma, [&] { dma.address = translate(dma); });
    return dma;
}

bool Element::hook_moves(const Dma& dma) { return hooks_.dma && call_outside(hooks_.dma, dma); }

/// A get that brings nothing new may be part of an idle loop. Finding that out is worth a copy only in a probe.
void Element::note_changes(const Dma& dma, auto transfer) {
    if (probing_ && dma::is_get(dma.command) && dma.size <= store_size - dma.local_address) {
        const std::span<const u8> local = local_store().subspan(dma.local_address, dma.size);
        const std::vector<u8> before(local.begin(), local.end());
        transfer();
        if (!std::ranges::equal(before, local))
            note_effect();
    } else {
        transfer();
        dma.command == dma::getllar ? note_failed_poll() : note_effect();
    }
}

/// Returns the atomic status.
u32 Element::move_atomically(const Dma& dma) {
    machine::Bus& bus = chip_.bus;
    u8* local = store_.data() + dma.local_address;
    if (dma.command == dma::putllc)
        return hook_moves(dma) || bus.write_if_reserved(reservation_, dma.address, load_as<machine::Line>(local))
                   ? putllc_done
                   : putllc_failed;
    if (hook_moves(dma))
        return dma.command == dma::getllar ? getllar_done : putlluc_done;
    if (dma.command == dma::putlluc) {
        bus.write(dma.address, {local, line_size}, &reservation_);
        return putlluc_done;
    }
    bus.verify(reservation_);
    bus.reserve(reservation_, dma.address);
    store_as(local, reservation_.copy);
    executor_->overwritten(dma.local_address, line_size);
    return getllar_done;
}

void Element::run_atomic(const Dma& dma) {
    note_changes(dma, [&] { describing(dma, [&] { atomic_status_ = move_atomically(dma); }); });
    atomic_done_at_ = time_transfer(dma, core_.clock);
}

i64 Element::move(const Dma& issued, i64 start) {
    const Dma dma = translated(issued.command == dma::putqlluc ? whole_line(issued) : issued);
    note_changes(dma, [&] {
        if (hook_moves(dma))
            return;
        if (dma::family(dma.command) != dma::Family::cache) {
            copy(dma);
        } else if (dma.command == dma::zero_range) {
            const u64 first = line_of(dma.address);
            const std::vector<u8> zeroes(line_of(dma.address + dma.size + line_size - 1) - first);
            describing(dma, [&] { chip_.bus.write(first, zeroes, &reservation_); });
        }
    });
    return time_transfer(dma, start);
}

void Element::copy(const Dma& dma) {
    for_each_piece(dma, [this, &dma](u32 address, u64 effective, u32 size) {
        const std::span<u8> local = store_.bytes().subspan(address, size);
        // Only an atomic write ends the writer's own reservation without an event.
        if (!dma::is_get(dma.command))
            return chip_.bus.write(effective, local, dma.command == dma::putqlluc ? &reservation_ : nullptr);
        chip_.bus.read(effective, local);
        executor_->overwritten(address, size);
    });
}

void Element::proxy_dma(const Dma& dma) {
    if (dma::family(dma.command) != dma::Family::single)
        machine::refuse("{:#x} is not a proxy DMA command: use a get (0x40) or put (0x20), without a list",
                        dma.command);
    dma::check_command(dma);
    // The other end may be a local store too, and only one gate may be held at a time.
    for_each_piece(dma, [this, &dma](u32 address, u64 effective, u32 size) {
        std::vector<u8> bytes(size);
        if (dma::is_get(dma.command)) {
            chip_.bus.read(effective, bytes);
            write_local_store(address, bytes);
        } else {
            read_local_store(address, bytes);
            chip_.bus.write(effective, bytes, nullptr);
        }
    });
}

i64 Element::time_transfer(const Dma& dma, i64 start) {
    if (!mfc_.timed || dma.size == 0)
        return start;
    const auto lines = static_cast<i64>((dma.address % line_size + dma.size + line_size - 1) / line_size);
    i64& link = link_free_at_[dma::is_get(dma.command)];
    link = std::max(link, start);
    if (chip_.bus.memory.is_device(dma.address))
        return (link += lines * dma::cycles_a_line) + dma::local_latency;
    i64& memory = chip_.bus.memory_free_at;
    memory = link = std::max(link, memory) + lines * dma::cycles_a_line;
    return link + dma::memory_latency;
}

} // namespace cellar::spu
