// Answers --version, -print-file-name= and their kin.
#pragma once

#include "compiler/driver/request.h"

namespace cellar::compiler {

/// Throws Error if the question is unknown.
std::string answer(std::string_view question, const std::string& program, const Chip& chip);

} // namespace cellar::compiler
