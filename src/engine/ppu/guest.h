#pragma once

#include "engine/jit/guest.h"

namespace cellar::ppu {

/// The PPU, described to the JIT. Its variant is 1 for a 64-bit program.
extern const jit::Guest guest;

} // namespace cellar::ppu
