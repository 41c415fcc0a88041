// How many registers are in use, before they are allocated.
#pragma once

#include "compiler/back/llvm.h"

namespace cellar::compiler {

/// The number of values that are live as each block starts, its phis among them.
DenseMap<const MachineBasicBlock*, int> count_live_on_entry(const MachineFunction& function);

} // namespace cellar::compiler
