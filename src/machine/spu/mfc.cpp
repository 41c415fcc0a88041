#include "machine/spu/mfc.h"

#include "isa/spu/table.h"
#include "machine/fault.h"

#include <algorithm>

namespace cellar::spu {

void Mfc::issue(const Dma& dma, i64 now) {
    dma::check_command(dma);
    queue_.push_back({dma});
    start_ready(now);
    advance(now);
}

i64 Mfc::next_completion() const {
    i64 next = machine::never;
    for (const Command& command : queue_)
        if (command.in_flight())
            next = std::min(next, command.done_at);
    return next;
}

void Mfc::advance(i64 now) {
    for (i64 time = next_completion(); time <= now; time = next_completion()) {
        const auto due = std::ranges::find_if(queue_, [time](auto& c) { return c.in_flight() && c.done_at == time; });
        if (due->phase == Phase::stalling) {
            due->phase = Phase::stalled;
            if (stall_status == 0)
                events_.raise(event::list_stall);
            stall_status |= 1U << due->dma.tag;
            continue;
        }
        if (space() == 0)
            events_.raise(event::queue_space);
        queue_.erase(due);
        start_ready(time);
    }
    update_tag_status();
}

void Mfc::start_ready(i64 now) {
    u32 earlier_tags = 0, held_tags = 0;
    for (auto command = queue_.begin(); command != queue_.end(); ++command) {
        const u32 opcode = command->dma.command, tag = 1U << command->dma.tag;
        if (command->phase == Phase::waiting) {
            if (opcode == dma::barrier && earlier_tags)
                return;
            if (dma::waits_for_tag(opcode) && (earlier_tags & tag)) {
                held_tags |= dma::holds_back_tag(opcode) ? tag : 0;
            } else if (!(held_tags & tag)) {
                try {
                    start(*command, now);
                } catch (...) {
                    queue_.erase(command);
                    throw;
                }
            }
        }
        earlier_tags |= tag;
    }
}

void Mfc::start(Command& command, i64 now) {
    command.phase = Phase::finishing;
    command.done_at = now;
    const dma::Family family = dma::family(command.dma.command);
    if (family == dma::Family::list)
        run_list(command, now);
    else if (family != dma::Family::ordering)
        command.done_at = mover_.move(command.dma, now);
}

void Mfc::run_list(Command& command, i64 now) {
    Dma& list = command.dma;
    constexpr u64 high_half = ~u64{UINT32_MAX};
    while (list.size > 0 && command.phase != Phase::stalling) {
        const u32 element = static_cast<u32>(list.address) % store_size;
        const u32 header = load_big32(store_ + element), low_half = load_big32(store_ + element + 4);
        // Each element starts a new quadword of local store, at the offset that it has in main memory.
        const Dma transfer{list.command, (list.local_address & quad_mask) | (low_half & 15),
                           (list.address & high_half) | low_half, header & 0x7fff, list.tag};
        try {
            dma::check_transfer(transfer);
            if (transfer.size)
                command.done_at = std::max(command.done_at, mover_.move(transfer, now));
        } catch (const Error& error) {
            throw Error(fmt::format("list element at local store {:#x}: {}", element, error.what()),
                        error.exit_status());
        }
        list.local_address += (transfer.size + 15) & ~15U;
        list.address = (list.address & high_half) | (element + dma::list_element_size);
        list.size -= dma::list_element_size;
        // The last element's stall bit is ignored.
        if (header >> 31 && list.size > 0)
            command.phase = Phase::stalling;
    }
}

void Mfc::acknowledge_stall(u32 tag, i64 now) {
    for (Command& command : queue_)
        if (command.phase == Phase::stalled && command.dma.tag == tag)
            command.phase = Phase::waiting;
    start_ready(now);
    advance(now);
}

u32 Mfc::stalled_tags() const {
    u32 tags = 0;
    for (const Command& command : queue_)
        tags |= command.phase == Phase::stalled ? 1U << command.dma.tag : 0;
    return tags;
}

void Mfc::request_tag_status(u32 condition) {
    if (condition > 2)
        machine::fault(SIGILL, "{} is not a tag-update request. Write 0 (now), 1 (any) or 2 (all)", condition);
    condition_ = static_cast<Condition>(condition + 1);
    update_tag_status();
}

void Mfc::update_tag_status() {
    if (condition_ == Condition::none)
        return;
    u32 complete = tag_mask_;
    for (const Command& command : queue_)
        complete &= ~(1U << command.dma.tag);
    if ((condition_ == Condition::any && complete == 0) || (condition_ == Condition::all && complete != tag_mask_))
        return;
    if (!tag_status)
        events_.raise(event::tag_status);
    tag_status = complete;
    condition_ = Condition::none;
}

} // namespace cellar::spu
