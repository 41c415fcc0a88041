// The optional steps of assembly. They need every branch within the code to name a label.
#pragma once

#include "synth/stream.h"

namespace cellar::synth {

/// Gives each unassigned register a real one, or else a slot in memory. Returns how many slots it has used.
u32 allocate_registers(const Scope& scope, std::vector<Item>& items, std::size_t label_count);

/// Reorders each basic block for the pipeline, and pads it so that instructions pair.
void schedule(const Backend& backend, std::vector<Item>& items, std::size_t label_count);

} // namespace cellar::synth
