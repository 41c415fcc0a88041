// The assisted calls that act on the PPE program itself: its heap, its mappings, and Linux's calls in its name.
#pragma once

#include "system/libspe/errand.h"

#include <cellar/spe.h>

#include <optional>

namespace cellar::libspe {

/// For such a call, the errand that makes it and answers the SPE. `word` follows the call's `stop`.
std::optional<Errand> errand_for(Spe& spe, u32 stop_code, u32 word, unsigned pointer_size);

} // namespace cellar::libspe
