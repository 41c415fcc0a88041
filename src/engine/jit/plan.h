// Decides where each guest register lives at the start of each block.
//
// Keeping all 128 in host variables would make every exit store them all and every loop carry them all. So a register's
// home is the guest's state in memory, and only a loop holds in variables the ones that it will read again.
#pragma once

#include "engine/jit/loops.h"

#include <bitset>

namespace cellar::jit {

using Registers = std::bitset<most_registers>;

struct BlockPlan {
    std::vector<Instruction> instructions;
    /// May be read, here or after any way out of the region, before it is next written. Nothing else need be kept.
    Registers live;
    /// Arrives in a variable.
    Registers held;
    /// Held, and may be out of date in memory.
    Registers stale;
    /// For singles and for doubles: read only by arithmetic, and then dead, so that it may arrive raw.
    std::array<Registers, 2> takes_raw;
    /// What every way out of the block needs to be in memory.
    Registers flush;
    /// For each instruction: whether it is the last to write such a register, and what later arithmetic will read.
    std::vector<bool> flush_after;
    std::vector<Registers> wanted_raw;
    /// For the header of a loop without joins: what the loop never writes, and so need be checked only on the way in.
    Registers invariant;
    /// The block is the only way on from one other in a loop without joins, and simply carries on from it. Nothing
    /// above but `live` then applies.
    bool continues = false;
    /// On leaving such a loop, its last trip is run again. The loop itself then need not keep the temporaries that only
    /// the code after it could see.
    bool replays = false;
    /// The float mode that the block starts in, if it is always the same.
    std::optional<host::FloatMode> mode;
};

struct Plan {
    std::vector<BlockPlan> blocks;
    Loops loops;
};

inline std::size_t index_of(Lanes lanes) { return lanes == Lanes::double_; }

Plan make_plan(const Region& region);

} // namespace cellar::jit
