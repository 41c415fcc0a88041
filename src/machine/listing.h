#pragma once

#include "cellar/program.h"
#include "machine/symbols.h"

#include <string>

namespace cellar {

/// A program's code, laid out as by `objdump -dz`. Without sections, its executable segments are listed.
std::string listing(const Program& program, const Symbols& symbols);

} // namespace cellar
