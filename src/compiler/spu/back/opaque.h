// Instructions in LLVM's IR, as calls that the optimiser moves and merges but cannot look into.
//
// LLVM would fold floats as IEEE does, and undo choices that a programmer made with intrinsics.
#pragma once

#include "compiler/back/llvm.h"
#include "compiler/spu/back/instructions.h"

namespace llvm {
class TargetIntrinsicInfo;
}

namespace cellar::compiler::spu {

/// The operands are those of `operand_letters`, of any types that fit a register. Constants are folded.
Value* create_opaque(IRBuilderBase& builder, Op op, Type* result, ArrayRef<Value*> operands);

std::optional<Op> opaque_op(const Function& callee);
std::optional<Op> opaque_op(const Value* value);
std::optional<Op> opaque_op(SDValue value);

/// Folds the calls whose operands have become constants.
bool fold_opaque(Function& function);
/// Tells the vectorisers of the vector form of each call on scalars.
bool offer_vector_forms(Function& function);

/// Gives the calls numbers, by which they reach the selector.
const TargetIntrinsicInfo& opaque_numbering();

} // namespace cellar::compiler::spu
