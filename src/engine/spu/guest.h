#pragma once

#include "engine/jit/guest.h"

namespace cellar::spu {

/// The SPU, described to the JIT.
extern const jit::Guest guest;

} // namespace cellar::spu
