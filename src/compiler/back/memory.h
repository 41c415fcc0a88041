// Which machine instructions touch the same memory.
#pragma once

#include "compiler/back/llvm.h"

namespace cellar::compiler {

/// Marks the load and the store that change part of a line of memory by rewriting all of it.
inline constexpr MachineMemOperand::Flags rewrites_neighbours = MachineMemOperand::MOTargetFlag1;

} // namespace cellar::compiler
