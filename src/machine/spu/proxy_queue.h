// The DMA commands that others give an SPE, and the registers of its window that take them.
//
// A register may be reached by DMA, from inside the bus, so a command does not move its data when it is queued. The
// SPE's next turn does that, or a caller from outside the bus.
#pragma once

#include "isa/vector.h"

#include <cellar/spe.h>

#include <atomic>
#include <deque>
#include <mutex>

namespace cellar::spu {

class ProxyQueue {
public:
    static constexpr u32 depth = 8;
    /// Where its registers lie in the window.
    static constexpr u32 first_register = 0x43000, registers_end = 0x44000;

    /// Both give nothing where there is no such register.
    std::optional<u32> read(u32 offset);
    bool write(u32 offset, u32 word);

    bool empty() const { return empty_; }
    /// Runs all queued commands, in order, which satisfies every fence and barrier. Returns whether there were any.
    bool drain(const std::function<void(const Dma&)>& run);
    /// Whether any or all of the queried tags are complete, as the query's type asks. The query is then over.
    bool take_query();

private:
    u32 enqueue();
    u32 complete_tags() const;

    std::mutex drain_mutex_;
    std::mutex mutex_;
    std::atomic<bool> empty_ = true;
    std::deque<Dma> queue_;
    /// The parameters, and whether the first and the last have been written since a command was queued.
    Dma next_;
    bool address_written_ = false;
    bool command_written_ = false;
    u32 query_type_ = 0;
    u32 query_mask_ = 0;
};

} // namespace cellar::spu
