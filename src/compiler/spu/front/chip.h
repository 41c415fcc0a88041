#pragma once

#include "compiler/front/chip.h"

namespace cellar::compiler::spu {

std::unique_ptr<Chip> make_chip();

} // namespace cellar::compiler::spu
