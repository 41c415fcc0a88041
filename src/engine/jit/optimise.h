#pragma once

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace cellar::jit {

/// Inlines a region's routines, optimises it, and removes all else from its module.
void optimise(llvm::Function& region, llvm::TargetMachine& target, bool shares_memory);

} // namespace cellar::jit
