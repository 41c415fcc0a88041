// What the optimiser's choices cost on the SPU.
#pragma once

#include "compiler/back/llvm.h"

namespace cellar::compiler::spu {

TargetTransformInfo costs_for(const TargetMachine& machine, const Function& function);

} // namespace cellar::compiler::spu
