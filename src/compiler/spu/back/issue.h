// The last passes, which see the final order of instructions.
#pragma once

#include "compiler/back/passes.h"

namespace cellar::compiler::spu {

/// A branch that goes against its hint, or is taken without one, loses this many cycles.
inline constexpr int branch_penalty = 17;
/// A hint's target arrives this many cycles after the one that follows the hint.
inline constexpr int hint_cycles = 14;

const Core& the_core();

/// The cycle in which each instruction issues, counted from the start of its block.
DenseMap<const MachineInstr*, int> time_instructions(const Work& work);

/// Turns a branch to a lone return into a conditional return.
void return_early(const Work& work);
void place_hints(const Work& work);
/// Pads with no-ops so that instructions which could issue together do, and then drops hints that cannot reach.
void align_pairs(const Work& work);

} // namespace cellar::compiler::spu
