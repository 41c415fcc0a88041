// Takes each input through the stages that a request asks for.
#pragma once

#include "compiler/driver/request.h"

namespace cellar::compiler {

/// Returns whether all went well. Throws Error for what no tool has reported.
bool build(Request& request);

} // namespace cellar::compiler
