// Nearly everything is declared legal, and select.cpp expands it. So LLVM's combiner sees whole operations to the end.
#include "compiler/spu/back/lowering.h"

#include "compiler/back/passes.h"
#include "compiler/spu/back/opaque.h"
#include "compiler/spu/back/target.h"

#include <llvm/CodeGen/MachineJumpTableInfo.h>

namespace cellar::compiler::spu {

Lowering::Lowering(const TargetMachine& machine, const TargetRegisterInfo& registers, const CodeOptions& options)
    : TargetLowering(machine) {
    const std::initializer_list<MVT> scalars{MVT::i32, MVT::i64, MVT::f32, MVT::f64};
    const std::initializer_list<MVT> words{MVT::i32, MVT::v4i32};
    const std::initializer_list<MVT> lanes{MVT::i32, MVT::v4i32, MVT::v8i16, MVT::v16i8};
    const std::initializer_list<MVT> integers{MVT::i32, MVT::i64, MVT::v16i8, MVT::v8i16, MVT::v4i32, MVT::v2i64};
    const std::initializer_list<MVT> vectors{MVT::v16i8, MVT::v8i16, MVT::v4i32, MVT::v2i64, MVT::v4f32, MVT::v2f64};

    for (const MVT type : concat<const MVT>(vectors, scalars)) {
        addRegisterClass(type, &SPU::QuadwordRegClass);
        for (unsigned operation = 0; operation < ISD::BUILTIN_OP_END; ++operation)
            setOperationAction(operation, type, Expand);
        setOperationAction({ISD::Constant, ISD::ConstantFP, ISD::UNDEF, ISD::FREEZE, ISD::BITCAST, ISD::LOAD,
                            ISD::STORE, ISD::SELECT, ISD::INTRINSIC_WO_CHAIN, ISD::INTRINSIC_W_CHAIN},
                           type, Legal);
        if (type.isFloatingPoint())
            setOperationAction({ISD::FNEG, ISD::FABS}, type, Legal);
        for (const MVT stored : MVT::all_valuetypes()) {
            const bool direct = type == MVT::i32 && (stored == MVT::i8 || stored == MVT::i16);
            setLoadExtAction({ISD::EXTLOAD, ISD::SEXTLOAD, ISD::ZEXTLOAD}, type, stored,
                             direct              ? Legal
                             : stored == MVT::i1 ? Promote
                                                 : Expand);
            setTruncStoreAction(type, stored, direct ? Legal : Expand);
        }
    }
    computeRegisterProperties(&registers);

    setOperationAction({ISD::ADD, ISD::SUB, ISD::MUL, ISD::AND, ISD::OR, ISD::XOR, ISD::SETCC, ISD::BSWAP}, integers,
                       Legal);
    setOperationAction({ISD::SHL, ISD::SRL, ISD::SRA, ISD::CTPOP}, lanes, Legal);
    setOperationAction({ISD::SHL, ISD::SRL, ISD::SRA, ISD::CTLZ, ISD::CTPOP, ISD::ROTL, ISD::ZERO_EXTEND,
                        ISD::SIGN_EXTEND, ISD::ANY_EXTEND, ISD::BUILD_PAIR},
                       MVT::i64, Legal);
    setOperationAction({ISD::ROTL, ISD::MULHU, ISD::MULHS, ISD::CTLZ}, words, Legal);
    setOperationAction(ISD::ROTL, MVT::v8i16, Legal);
    setOperationAction({ISD::ABDU, ISD::AVGCEILU}, MVT::v16i8, Legal);
    setOperationAction({ISD::TRUNCATE, ISD::GlobalAddress, ISD::ExternalSymbol, ISD::BlockAddress, ISD::JumpTable,
                        ISD::ConstantPool, ISD::FrameIndex},
                       MVT::i32, Legal);
    setOperationAction({ISD::BUILD_VECTOR, ISD::SCALAR_TO_VECTOR, ISD::VECTOR_SHUFFLE, ISD::INSERT_VECTOR_ELT,
                        ISD::EXTRACT_VECTOR_ELT, ISD::VSELECT},
                       vectors, Legal);
    // This one goes by the narrow type, so the selector takes them all.
    for (const MVT narrow : MVT::all_valuetypes())
        setOperationAction(ISD::SIGN_EXTEND_INREG, narrow, narrow.isVector() ? Expand : Legal);
    const std::initializer_list<unsigned> divisions{ISD::UDIV, ISD::SDIV, ISD::UREM, ISD::SREM};
    if (divides_inline(options))
        setOperationAction(divisions, words, Legal);

    setOperationAction({ISD::BR_JT, ISD::BR_CC, ISD::STACKSAVE, ISD::VAEND, ISD::PREFETCH}, MVT::Other, Expand);
    setOperationAction({ISD::TRAP, ISD::DEBUGTRAP, ISD::UBSANTRAP}, MVT::Other, Legal);
    setOperationAction({ISD::VASTART, ISD::VACOPY, ISD::STACKRESTORE}, MVT::Other, Custom);
    setOperationAction({ISD::DYNAMIC_STACKALLOC, ISD::FRAMEADDR, ISD::RETURNADDR}, MVT::i32, Custom);

    // The library takes a 128-bit integer in one register, and the code generator would pass it in two.
    setLibcallName({RTLIB::SHL_I128, RTLIB::SRL_I128, RTLIB::SRA_I128, RTLIB::MUL_I128, RTLIB::MULO_I128,
                    RTLIB::MULO_I64, RTLIB::MULO_I32},
                   nullptr);
    setMaxDivRemBitWidthSupported(64);
    setMaxLargeFPConvertBitWidthSupported(64);

    setBooleanContents(ZeroOrNegativeOneBooleanContent);
    setBooleanVectorContents(ZeroOrNegativeOneBooleanContent);
    setHasMultipleConditionRegisters();
    setJumpIsExpensive();
    setSchedulingPreference(Sched::Source);
    setStackPointerRegisterToSaveRestore(stack_pointer);
    setMinFunctionAlignment(Align(8));
    setMinimumJumpTableEntries(4);
    MaxStoresPerMemcpy = MaxStoresPerMemmove = MaxStoresPerMemset = 16;
    MaxStoresPerMemcpyOptSize = MaxStoresPerMemmoveOptSize = MaxStoresPerMemsetOptSize = 3;
}

// Each stack object has its quadwords to itself.
void Lowering::finalizeLowering(MachineFunction& function) const {
    MachineFrameInfo& frame = function.getFrameInfo();
    for (int slot = 0; slot < frame.getObjectIndexEnd(); ++slot)
        frame.setObjectAlignment(slot, Align(16));
    TargetLowering::finalizeLowering(function);
}

unsigned Lowering::ComputeNumSignBitsForTargetNode(SDValue value, const APInt& /*lanes*/, const SelectionDAG& /*dag*/,
                                                   unsigned /*depth*/) const {
    const std::optional<Op> op = opaque_op(value);
    return op && is_contained({Op::fceq, Op::fcgt, Op::fcmeq, Op::fcmgt}, *op)
               ? std::min<unsigned>(value.getScalarValueSizeInBits(), 32)
               : 1;
}

EVT Lowering::getSetCCResultType(const DataLayout& /*layout*/, LLVMContext& /*context*/, EVT type) const {
    return type.isVector() ? type.changeVectorElementTypeToInteger() : MVT::i32;
}

TargetLoweringBase::LegalizeTypeAction Lowering::getPreferredVectorAction(MVT type) const {
    return type.getVectorMinNumElements() > 1 && type.getVectorElementType() != MVT::i1
               ? TypeWidenVector
               : TargetLowering::getPreferredVectorAction(type);
}

unsigned Lowering::getJumpTableEncoding() const {
    return isPositionIndependent() ? MachineJumpTableInfo::EK_LabelDifference32 : MachineJumpTableInfo::EK_BlockAddress;
}

bool Lowering::isLegalAddressingMode(const DataLayout& /*layout*/, const AddrMode& mode, Type* /*type*/,
                                     unsigned /*space*/, Instruction* /*access*/) const {
    // A global's address is a register that every loop can spare.
    const int registers = mode.HasBaseReg + static_cast<int>(mode.Scale) + (mode.BaseGV != nullptr);
    if (mode.Scale < 0 || mode.ScalableOffset || registers > 2)
        return false;
    return mode.BaseGV || mode.BaseOffs == 0 || (registers < 2 && isInt<14>(mode.BaseOffs));
}

bool Lowering::allowsMisalignedMemoryAccesses(EVT /*type*/, unsigned /*space*/, Align /*alignment*/,
                                              MachineMemOperand::Flags /*flags*/, unsigned* fast) const {
    // One access that may straddle two quadwords is still faster than several narrow ones.
    if (fast)
        *fast = 1;
    return true;
}

// Loads with different flags are not merged.
MachineMemOperand::Flags Lowering::getTargetMMOFlags(const Instruction& access) const {
    const auto* load = dyn_cast<LoadInst>(&access);
    return load && load->hasMetadata(speculated) && load->getAlign() > 1 ? MachineMemOperand::MOTargetFlag3
                                                                         : MachineMemOperand::MONone;
}

EVT Lowering::getOptimalMemOpType(const MemOp& copy, const AttributeList& /*attributes*/) const {
    return copy.size() >= 16 ? MVT::v16i8 : copy.size() >= 8 ? MVT::i64 : MVT::i32;
}

} // namespace cellar::compiler::spu
