// printf for a guest.
#pragma once

#include "system/conversion.h"
#include "system/guest_memory.h"

namespace cellar::system {

/// Hands the text to `output` a piece at a time, and returns its length. Throws Failure where printf would return -1.
int print(GuestMemory& memory, std::string_view format, const NextArgument& next,
          const std::function<void(std::string_view)>& output);

} // namespace cellar::system
