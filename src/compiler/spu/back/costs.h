// What the optimiser's choices cost on the SPU.
#pragma once

#include "compiler/back/llvm.h"

namespace cellar::compiler::spu {

/// The cycles until its result is ready. Nothing if it has effects, besides a store's, or calls the library.
std::optional<int> latency_of(const Instruction& instruction);

TargetTransformInfo costs_for(const TargetMachine& machine, const Function& function);

} // namespace cellar::compiler::spu
