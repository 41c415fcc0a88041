#pragma once

#include "engine/jit/plan.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace cellar::jit {

/// Adds a RegionFunction to the guest's module of routines. Its body is calls of those routines, not yet inlined.
llvm::Function* translate(const Region& region, const Plan& plan, llvm::Module& routines);

} // namespace cellar::jit
