#pragma once

#include "compiler/driver/request.h"

namespace cellar::compiler {

/// Links `words`, the request's objects, libraries and linker flags in order, with the chip's start-up files and
/// libraries. Returns whether it succeeded. Throws Error if the program does not fit.
bool link(const Request& request, const Words& words);

} // namespace cellar::compiler
