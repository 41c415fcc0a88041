// The memory flow controller's command queue: ordering, lists, tags and timing.
//
// A command moves its data as soon as fences and barriers allow. Without the cycle model it is then complete, so the
// queue holds only stalled lists and what waits behind them. With it, a command stays until the bus would be done.
#pragma once

#include "machine/spu/dma_rules.h"
#include "machine/spu/events.h"

#include <optional>
#include <vector>

namespace cellar::spu {

class Mfc {
public:
    /// What the queue needs of its SPE.
    class Mover {
    public:
        /// Moves the data of a checked transfer that starts at that time, and returns when it would be complete.
        virtual i64 move(const Dma& dma, i64 start) = 0;

    protected:
        ~Mover() = default;
    };

    static constexpr u32 depth = 16;

    Mfc(Mover& mover, const u8* store, Events& events, const u32& tag_mask)
        : mover_(mover), store_(store), events_(events), tag_mask_(tag_mask) {
        queue_.reserve(depth);
    }

    u32 space() const { return depth - static_cast<u32>(queue_.size()); }
    void issue(const Dma& dma, i64 now);
    /// Completes what is due by now, and starts what that releases.
    void advance(i64 now);
    i64 next_completion() const;

    void request_tag_status(u32 condition);
    void acknowledge_stall(u32 tag, i64 now);
    bool tag_status_requested() const { return condition_ != Condition::none; }
    /// The tags of lists that wait for an acknowledgement.
    u32 stalled_tags() const;

    /// The contents of the two status channels.
    std::optional<u32> tag_status;
    u32 stall_status = 0;

    void archive(auto& archive, i64 now) {
        u32 count = static_cast<u32>(queue_.size());
        archive(tag_status, stall_status, condition_, count);
        archive.require(count <= depth && condition_ <= Condition::all);
        queue_.resize(count);
        for (Command& command : queue_) {
            Dma& dma = command.dma;
            u32 remaining = static_cast<u32>(std::max<i64>(command.done_at - now, 0));
            archive(dma.command, dma.local_address, dma.address, dma.size, dma.tag, command.phase, remaining);
            archive.require(dma.tag < 32 && command.phase <= Phase::finishing);
            dma::check_command(dma);
            command.done_at = now + (timed ? remaining : 0);
        }
    }

    /// Whether time passes for transfers.
    bool timed = false;

private:
    enum class Phase : u8 { waiting, stalling, stalled, finishing };
    enum class Condition : u8 { none, immediate, any, all };
    struct Command {
        /// For a list, what is left of it.
        Dma dma;
        Phase phase = Phase::waiting;
        i64 done_at = 0;

        bool in_flight() const { return phase == Phase::stalling || phase == Phase::finishing; }
    };

    void start_ready(i64 now);
    void start(Command& command, i64 now);
    void run_list(Command& command, i64 now);
    void update_tag_status();

    Mover& mover_;
    const u8* store_;
    Events& events_;
    const u32& tag_mask_;
    std::vector<Command> queue_;
    Condition condition_ = Condition::none;
};

} // namespace cellar::spu
