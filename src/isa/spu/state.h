#pragma once

#include "isa/spu/table.h"
#include "isa/vector.h"

namespace cellar::spu {

/// The preferred slot, word 0, is the last lane of a reversed register.
inline u32 preferred(U32 x) { return x[3]; }
inline U32 in_preferred(u32 x) { return U32{0, 0, 0, x}; }

/// Channels 16 to 22, less 21, only hold what is written to them: a DMA's parameters and the tag mask.
inline constexpr u32 first_latch = 16;
constexpr bool is_latch(u32 channel) { return channel >= first_latch && channel <= 22 && channel != 21; }

/// All that instructions change without the help of a channel, apart from local store.
struct alignas(64) State {
    Quad registers[register_count];
    Quad fpscr;
    u32 latches[7];
    u32 pc;
    u32 srr0;
    u32 interrupts_enabled;
};

} // namespace cellar::spu
