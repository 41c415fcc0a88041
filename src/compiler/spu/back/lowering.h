// Which operations the selector takes, how calls are made, and what the target-neutral optimisers should prefer.
#pragma once

#include "compiler/back/llvm.h"
#include "compiler/code_options.h"

namespace cellar::compiler::spu {

inline bool divides_inline(const CodeOptions& options) { return options.level > 0 && !options.small; }

class Lowering final : public TargetLowering {
public:
    Lowering(const TargetMachine& machine, const TargetRegisterInfo& registers, const CodeOptions& options);

    // In calls.cpp
    SDValue LowerFormalArguments(SDValue chain, CallingConv::ID convention, bool variadic,
                                 const SmallVectorImpl<ISD::InputArg>& arguments, const SDLoc& place, SelectionDAG& dag,
                                 SmallVectorImpl<SDValue>& values) const override;
    SDValue LowerCall(CallLoweringInfo& call, SmallVectorImpl<SDValue>& results) const override;
    bool CanLowerReturn(CallingConv::ID convention, MachineFunction& function, bool variadic,
                        const SmallVectorImpl<ISD::OutputArg>& results, LLVMContext& context) const override;
    SDValue LowerReturn(SDValue chain, CallingConv::ID convention, bool variadic,
                        const SmallVectorImpl<ISD::OutputArg>& results, const SmallVectorImpl<SDValue>& values,
                        const SDLoc& place, SelectionDAG& dag) const override;
    SDValue LowerOperation(SDValue operation, SelectionDAG& dag) const override;
    bool functionArgumentNeedsConsecutiveRegisters(Type* type, CallingConv::ID /*convention*/, bool /*variadic*/,
                                                   const DataLayout& /*layout*/) const override {
        return type->isArrayTy();
    }
    bool mayBeEmittedAsTailCall(const CallInst* call) const override { return call->isTailCall(); }

    // In inline_assembly.cpp
    ConstraintType getConstraintType(StringRef constraint) const override;
    std::pair<unsigned, const TargetRegisterClass*>
    getRegForInlineAsmConstraint(const TargetRegisterInfo* registers, StringRef constraint, MVT type) const override;
    void LowerAsmOperandForConstraint(SDValue operand, StringRef constraint, std::vector<SDValue>& lowered,
                                      SelectionDAG& dag) const override;
    Register getRegisterByName(const char* name, LLT type, const MachineFunction& function) const override;

    void finalizeLowering(MachineFunction& function) const override;
    unsigned ComputeNumSignBitsForTargetNode(SDValue value, const APInt& lanes, const SelectionDAG& dag,
                                             unsigned depth) const override;
    EVT getSetCCResultType(const DataLayout& layout, LLVMContext& context, EVT type) const override;
    LegalizeTypeAction getPreferredVectorAction(MVT type) const override;
    bool isLegalAddressingMode(const DataLayout& layout, const AddrMode& mode, Type* type, unsigned space,
                               Instruction* access) const override;
    bool allowsMisalignedMemoryAccesses(EVT type, unsigned space, Align alignment, MachineMemOperand::Flags flags,
                                        unsigned* fast) const override;
    MachineMemOperand::Flags getTargetMMOFlags(const Instruction& access) const override;
    EVT getOptimalMemOpType(const MemOp& copy, const AttributeList& attributes) const override;

    MVT getScalarShiftAmountTy(const DataLayout& /*layout*/, EVT /*type*/) const override { return MVT::i32; }
    unsigned getJumpTableEncoding() const override;
    bool signExtendConstant(const ConstantInt* value) const override { return value->getBitWidth() == 1; }
    bool isLegalICmpImmediate(int64_t value) const override { return isInt<10>(value); }
    bool isLegalAddImmediate(int64_t value) const override { return isInt<10>(value); }
    bool isFPImmLegal(const APFloat& /*value*/, EVT /*type*/, bool /*small*/) const override { return true; }
    bool isOffsetFoldingLegal(const GlobalAddressSDNode* /*address*/) const override { return false; }
    bool isTruncateFree(Type* from, Type* to) const override {
        return from->isIntegerTy() && from->getIntegerBitWidth() <= 32 && to->isIntegerTy();
    }
    bool isCheapToSpeculateCtlz(Type* /*type*/) const override { return true; }
    bool isCheapToSpeculateCttz(Type* /*type*/) const override { return true; }
    bool decomposeMulByConstant(LLVMContext& /*context*/, EVT type, SDValue /*factor*/) const override {
        return type.getScalarSizeInBits() != 32;
    }
    bool isGuaranteedNotToBeUndefOrPoisonForTargetNode(SDValue /*value*/, const APInt& /*lanes*/,
                                                       const SelectionDAG& /*dag*/, bool /*poison*/,
                                                       unsigned /*depth*/) const override {
        return true;
    }
    bool hasAndNot(SDValue /*value*/) const override { return true; }
    bool reduceSelectOfFPConstantLoads(EVT /*type*/) const override { return false; }
    bool shouldFormOverflowOp(unsigned /*opcode*/, EVT /*type*/, bool /*used*/) const override { return false; }
    bool shouldAvoidTransformToShift(EVT /*type*/, unsigned /*count*/) const override { return true; }
    bool isNarrowingProfitable(EVT from, EVT to) const override { return from == MVT::i64 && to == MVT::i32; }
    // A quadword load ignores the low bits of its address, and a narrower one would not.
    bool shouldReduceLoadWidth(SDNode* load, ISD::LoadExtType /*extension*/, EVT /*type*/) const override {
        return !load->getValueType(0).isVector();
    }
};

} // namespace cellar::compiler::spu
