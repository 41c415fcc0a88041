// The SPU's own steps in the optimiser. Each says whether it changed anything.
#pragma once

#include "compiler/back/llvm.h"

namespace cellar::compiler::spu {

// In intrinsics.cpp

/// Replaces calls of si_MNEMONIC.
void import_intrinsics(Module& module);
/// Where a function reads or writes the float status, keeps its float instructions in their places around that.
bool respect_float_status(Function& function);

// In floats.cpp

/// Hides the float operations that LLVM would fold to other results than the SPU's.
bool hide_floats(Function& function);
/// Hides the rest, and any that the optimiser made.
bool lower_floats(Function& function);
/// Fuses multiplications with additions where the source allows it, and absorbs signs.
bool fuse_floats(Function& function);

// In layout.cpp

/// Gives each variable its own quadwords.
void align_variables(Module& module);
/// Rounds down the address of each vector that is known to be misaligned, as the hardware would.
bool round_vector_addresses(Function& function);
/// Honours alignments greater than the stack's.
bool align_large_slots(Function& function);

/// Calls a function of the run-time library that only computes its result.
Value* call_helper(IRBuilderBase& builder, const Twine& name, Type* result, ArrayRef<Value*> arguments);

} // namespace cellar::compiler::spu
