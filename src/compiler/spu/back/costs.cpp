// A cost is roughly a count of instructions. Vectors are as cheap as scalars, and in memory they are cheaper.
#include "compiler/spu/back/costs.h"

#include "compiler/spu/back/opaque.h"
#include "compiler/spu/back/target.h"

#include <llvm/CodeGen/BasicTTIImpl.h>

namespace cellar::compiler::spu {
namespace {

// NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static): LLVM's names, found by
// templates
class Costs final : public BasicTTIImplBase<Costs> {
    using Base = BasicTTIImplBase<Costs>;
    using Info = TargetTransformInfo;

public:
    Costs(const TargetMachine& machine, const Function& function)
        : Base(&machine, function.getDataLayout()), subtarget_(&machine.getSubtarget<Subtarget>(function)) {}

    const Subtarget* getST() const { return subtarget_; }
    const Lowering* getTLI() const { return subtarget_->getTargetLowering(); }

    unsigned getNumberOfRegisters(unsigned /*kind*/) const { return 120; }
    TypeSize getRegisterBitWidth(Info::RegisterKind kind) const {
        return TypeSize::getFixed(kind == Info::RGK_Scalar ? 32 : kind == Info::RGK_FixedWidthVector ? 128 : 0);
    }
    Info::PopcntSupportKind getPopcntSupport(unsigned /*bits*/) const { return Info::PSK_FastHardware; }
    InstructionCost getBranchMispredictPenalty() const { return 18; }
    // Local store is small, so a function that is already large takes in only what adds little to the program.
    bool areInlineCompatible(const Function* caller, const Function* callee) const {
        return (callee->hasLocalLinkage() && callee->hasOneUse()) || callee->getInstructionCount() < 16 ||
               caller->getInstructionCount() < 3000;
    }
    // Nothing would relocate a table of pointers.
    bool shouldBuildLookupTablesForConstant(Constant* entry) const {
        return !subtarget_->options.position_independent || !entry->needsRelocation();
    }
    bool shouldBuildRelLookupTables() const { return false; }
    // This keeps the vectoriser from repeating a store for each lane, behind a branch.
    InstructionCost getCFInstrCost(unsigned opcode, Info::TargetCostKind kind, const Instruction* context = nullptr) {
        return opcode == Instruction::Br && kind == Info::TCK_RecipThroughput
                   ? 4
                   : Base::getCFInstrCost(opcode, kind, context);
    }
    // With so many registers, instructions count for more.
    bool isLSRCostLess(const Info::LSRCost& a, const Info::LSRCost& b) const {
        return std::tie(a.Insns, a.NumRegs, a.AddRecCost, a.NumIVMuls, a.NumBaseAdds, a.ScaleCost, a.ImmCost,
                        a.SetupCost) < std::tie(b.Insns, b.NumRegs, b.AddRecCost, b.NumIVMuls, b.NumBaseAdds,
                                                b.ScaleCost, b.ImmCost, b.SetupCost);
    }

    InstructionCost getMemoryOpCost(unsigned opcode, Type* type, MaybeAlign alignment, unsigned /*space*/,
                                    Info::TargetCostKind kind, Info::OperandValueInfo /*value*/ = {},
                                    const Instruction* /*access*/ = nullptr) const {
        const u64 size = getDataLayout().getTypeStoreSize(type), count = divideCeil(size, 16);
        const bool store = opcode == Instruction::Store;
        if (kind != Info::TCK_RecipThroughput || (size >= 16 && alignment.valueOrOne() >= 16))
            return static_cast<i64>(count);
        // Whole quadwords are mostly aligned, even where that is not known here.
        return static_cast<i64>(count) * (store ? 4 : 2) * (alignment.valueOrOne() >= size || size % 16 == 0 ? 1 : 2);
    }

    InstructionCost getIntrinsicInstrCost(const IntrinsicCostAttributes& call, Info::TargetCostKind kind) {
        return call.getID() == Intrinsic::not_intrinsic ? 1 : Base::getIntrinsicInstrCost(call, kind);
    }
    // The vectorisers ask this of calls that they could widen, which are the opaque ones.
    InstructionCost getCallInstrCost(Function* callee, Type* result, ArrayRef<Type*> operands,
                                     Info::TargetCostKind kind) {
        return !callee || opaque_op(*callee) ? 1 : Base::getCallInstrCost(callee, result, operands, kind);
    }

    InstructionCost getArithmeticInstrCost(unsigned opcode, Type* type, Info::TargetCostKind kind,
                                           Info::OperandValueInfo a = {}, Info::OperandValueInfo b = {},
                                           ArrayRef<const Value*> operands = {}, const Instruction* context = nullptr) {
        const InstructionCost parts = getTypeLegalizationCost(type).first;
        if (opcode == Instruction::FAdd || opcode == Instruction::FSub || opcode == Instruction::FMul)
            return parts;
        const InstructionCost plain = Base::getArithmeticInstrCost(opcode, type, kind, a, b, operands, context);
        if (kind != Info::TCK_RecipThroughput || !type->isIntOrIntVectorTy())
            return plain;
        const unsigned bits = type->getScalarSizeInBits();
        const bool bytes = type->isVectorTy() && bits == 8;
        return plain * (Instruction::isIntDivRem(opcode)        ? 12
                        : opcode == Instruction::Mul            ? (bits == 64 ? 20
                                                                   : bytes    ? 9
                                                                              : 4)
                        : Instruction::isBitwiseLogicOp(opcode) ? 1
                        : bits == 64 || bytes                   ? 3
                                                                : 1);
    }

    InstructionCost getCmpSelInstrCost(unsigned /*opcode*/, Type* type, Type* /*condition*/,
                                       CmpInst::Predicate /*predicate*/, Info::TargetCostKind /*kind*/,
                                       const Instruction* /*context*/ = nullptr) const {
        return type->isSingleValueType() ? getTypeLegalizationCost(type).first : 1;
    }

    InstructionCost getShuffleCost(Info::ShuffleKind /*shuffle*/, VectorType* type, ArrayRef<int> /*mask*/,
                                   Info::TargetCostKind /*kind*/, int /*index*/, VectorType* /*part*/,
                                   ArrayRef<const Value*> /*operands*/ = {},
                                   const Instruction* /*context*/ = nullptr) const {
        const InstructionCost parts = getTypeLegalizationCost(type).first;
        return parts * parts;
    }

    InstructionCost getCastInstrCost(unsigned opcode, Type* to, Type* from, Info::CastContextHint hint,
                                     Info::TargetCostKind kind, const Instruction* context = nullptr) {
        if (to->isIntOrIntVectorTy() && from->isIntOrIntVectorTy() && to->isVectorTy() &&
            opcode != Instruction::BitCast)
            return std::max(getTypeLegalizationCost(to).first, getTypeLegalizationCost(from).first) *
                   (opcode == Instruction::SExt ? 2 : 1);
        return Base::getCastInstrCost(opcode, to, from, hint, kind, context);
    }

    // Loops are left small for the pipeliner, which unrolls as far as it gains.
    void getUnrollingPreferences(Loop* /*loop*/, ScalarEvolution& /*evolution*/, Info::UnrollingPreferences& unrolling,
                                 OptimizationRemarkEmitter* /*remarks*/) const {
        unrolling.OptSizeThreshold = 0;
        unrolling.PartialOptSizeThreshold = 0;
    }

private:
    const Subtarget* subtarget_;
};
// NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

} // namespace

std::optional<int> latency_of(const Instruction& instruction) {
    if (const std::optional<Op> op = opaque_op(&instruction))
        return is_pure(*op) ? std::optional<int>(row(*op).latency()) : std::nullopt;
    if (isa<LoadInst, StoreInst>(instruction)) {
        Type* type = getLoadStoreType(const_cast<Instruction*>(&instruction));
        const bool fits = instruction.getDataLayout().getTypeStoreSize(type) <= 16;
        return !fits ? std::nullopt : std::optional(isa<StoreInst>(instruction) ? 2 : type->isVectorTy() ? 6 : 10);
    }
    if (!isSafeToSpeculativelyExecute(&instruction) ||
        (instruction.isIntDivRem() && instruction.getType()->getScalarSizeInBits() > 32))
        return {};
    if (const auto* call = dyn_cast<IntrinsicInst>(&instruction))
        return call->getType()->isIntOrIntVectorTy() || call->getIntrinsicID() == Intrinsic::fabs ? std::optional(4)
                                                                                                  : std::nullopt;
    const int words = instruction.getType()->getScalarSizeInBits() > 32 ? 3 : 1;
    if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction))
        return address->hasAllConstantIndices() ? 0 : 4;
    return words * (instruction.isIntDivRem()                     ? 24
                    : instruction.getOpcode() == Instruction::Mul ? 10
                    : instruction.isShift()                       ? 4
                    : isa<CastInst, FreezeInst>(instruction)      ? 0
                                                                  : 2);
}

TargetTransformInfo costs_for(const TargetMachine& machine, const Function& function) {
    return TargetTransformInfo(Costs(machine, function));
}

} // namespace cellar::compiler::spu
