#pragma once

#include "compiler/driver/request.h"

namespace cellar::compiler {

/// Assembles `text`, which is `input` or was made from it. Returns whether it succeeded. Throws Error if the code is
/// too large.
bool assemble(const Request& request, const Input& input, const std::string& text, const std::string& object);

} // namespace cellar::compiler
