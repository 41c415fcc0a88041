// The calling convention, and the operations that reach into stack frames.
//
// Each argument takes a whole register, from $3 to $74, and after those a quadword of stack. An aggregate is never
// split between the two. Results come back in the same registers.
#include "compiler/spu/back/target.h"

namespace cellar::compiler::spu {
namespace {

constexpr unsigned argument_registers = 72;
/// Holds the target of an indirect tail call while the epilogue restores registers.
constexpr MCPhysReg tail_call_target = SPU::R78;

MCPhysReg argument_register(unsigned n) { return SPU::R3 + n; }

/// How many of the arguments go in registers.
template <class Arguments>
unsigned count_in_registers(const Arguments& arguments) {
    const auto large = find_if(arguments, [](const auto& argument) { return argument.Flags.isByVal(); });
    unsigned count = std::min<std::size_t>(large - arguments.begin(), argument_registers);
    while (count > 0 && arguments[count - 1].Flags.isInConsecutiveRegs() &&
           !arguments[count - 1].Flags.isInConsecutiveRegsLast())
        --count;
    return count;
}

u64 room_on_stack(ISD::ArgFlagsTy flags) { return flags.isByVal() ? alignTo(flags.getByValSize(), 16) : 16; }

SDValue plus(SelectionDAG& dag, const SDLoc& place, SDValue pointer, i64 offset) {
    return dag.getNode(ISD::ADD, place, MVT::i32, pointer, dag.getConstant(offset, place, MVT::i32));
}

/// A place at an offset from the caller's stack pointer.
SDValue callers_slot(SelectionDAG& dag, i64 offset, u64 size = 16) {
    return dag.getFrameIndex(dag.getMachineFunction().getFrameInfo().CreateFixedObject(size, offset, false, true),
                             MVT::i32);
}

SDValue incoming(SelectionDAG& dag, const SDLoc& place, SDValue chain, unsigned n, EVT type) {
    const Register value = dag.getMachineFunction().addLiveIn(argument_register(n), &SPU::QuadwordRegClass);
    return dag.getCopyFromReg(chain, place, value, type);
}

/// Puts values in registers for a call or return, and makes the operands that it ends with.
struct Handover {
    void add(MCPhysReg to, SDValue value) {
        chain = dag.getCopyToReg(chain, place, to, value, glue);
        glue = chain.getValue(1);
        used.push_back(dag.getRegister(to, value.getValueType()));
    }

    SDNode* finish(unsigned opcode, SDValue target, const u32* preserved = nullptr) {
        SmallVector<SDValue> operands{target};
        if (preserved)
            operands.push_back(dag.getRegisterMask(preserved));
        operands.append(used);
        operands.push_back(chain);
        if (glue)
            operands.push_back(glue);
        return dag.getMachineNode(opcode, place, MVT::Other, MVT::Glue, operands);
    }

    SelectionDAG& dag;
    SDLoc place;
    SDValue chain;
    SDValue glue;
    SmallVector<SDValue> used;
};

/// Moves the stack pointer, with the space left and the link to the caller's frame.
SDValue move_stack(SelectionDAG& dag, const SDLoc& place, SDValue chain, function_ref<SDValue(SDValue)> new_address) {
    chain = dag.getCALLSEQ_START(chain, 0, 0, place);
    const auto address_in = [&](SDValue pointer) {
        return dag.getNode(ISD::EXTRACT_VECTOR_ELT, place, MVT::i32, pointer, dag.getVectorIdxConstant(0, place));
    };
    const SDValue before = dag.getCopyFromReg(chain, place, stack_pointer, MVT::v4i32);
    const SDValue link = dag.getLoad(MVT::v4i32, place, before.getValue(1), address_in(before), MachinePointerInfo(),
                                     Align(16), MachineMemOperand::MOVolatile);
    const SDValue address = new_address(address_in(before));
    const SDValue distance = dag.getNode(ISD::SUB, place, MVT::i32, address, address_in(before));
    const SDValue after =
        dag.getNode(ISD::ADD, place, MVT::v4i32, before, dag.getSplatBuildVector(MVT::v4i32, place, distance));
    chain = dag.getCopyToReg(link.getValue(1), place, stack_pointer, after);
    chain = dag.getStore(chain, place, link, address, MachinePointerInfo(), Align(16), MachineMemOperand::MOVolatile);
    return dag.getCALLSEQ_END(chain, 0, 0, {}, place);
}

/// The stack pointer of this function or of one of its callers.
SDValue outer_frame(SelectionDAG& dag, const SDLoc& place, u64 depth) {
    dag.getMachineFunction().getFrameInfo().setFrameAddressIsTaken(true);
    SDValue frame = dag.getCopyFromReg(dag.getEntryNode(), place, stack_pointer, MVT::i32);
    while (depth--)
        frame = dag.getLoad(MVT::i32, place, dag.getEntryNode(), frame, MachinePointerInfo(), Align(16));
    return frame;
}

} // namespace

SDValue Lowering::LowerFormalArguments(SDValue chain, CallingConv::ID /*convention*/, bool variadic,
                                       const SmallVectorImpl<ISD::InputArg>& arguments, const SDLoc& place,
                                       SelectionDAG& dag, SmallVectorImpl<SDValue>& values) const {
    const unsigned in_registers = count_in_registers(arguments);
    i64 offset = frame_header;
    for (const auto [n, argument] : enumerate(arguments)) {
        if (n < in_registers) {
            values.push_back(incoming(dag, place, chain, n, argument.VT));
        } else {
            const SDValue slot = callers_slot(dag, offset, room_on_stack(argument.Flags));
            values.push_back(argument.Flags.isByVal()
                                 ? slot
                                 : dag.getLoad(argument.VT, place, chain, slot, MachinePointerInfo(), Align(16)));
            offset += static_cast<i64>(room_on_stack(argument.Flags));
        }
    }
    MachineFunction& function = dag.getMachineFunction();
    if (!variadic || !function.getFrameInfo().hasVAStart())
        return chain;

    // The remaining registers go just below the caller's frame, so that va_arg need only skip its header.
    const i64 unnamed = in_registers < arguments.size() ? 0 : argument_registers - in_registers;
    const SDValue area = unnamed ? callers_slot(dag, -16 * unnamed, 16 * unnamed) : callers_slot(dag, offset);
    function.getInfo<FunctionFacts>()->first_unnamed_argument = cast<FrameIndexSDNode>(area)->getIndex();
    SmallVector<SDValue> stores{chain};
    for (i64 n = 0; n < unnamed; ++n)
        stores.push_back(dag.getStore(chain, place, incoming(dag, place, chain, arguments.size() + n, MVT::v4i32),
                                      plus(dag, place, area, 16 * n), MachinePointerInfo(), Align(16)));
    return dag.getTokenFactor(place, stores);
}

SDValue Lowering::LowerCall(CallLoweringInfo& call, SmallVectorImpl<SDValue>& results) const {
    SelectionDAG& dag = call.DAG;
    MachineFunction& function = dag.getMachineFunction();
    const SDLoc& place = call.DL;
    const unsigned in_registers = count_in_registers(call.Outs);
    u64 on_stack = 0;
    for (const ISD::OutputArg& argument : drop_begin(call.Outs, in_registers))
        on_stack += room_on_stack(argument.Flags);
    const bool must = call.CB && call.CB->isMustTailCall();
    call.IsTailCall &= on_stack == 0 && (must || (options_of(function).tail_calls && options_of(function).level >= 2));

    // Copying a large struct calls memcpy, and calls do not nest. The room is there already, as the frame is fixed.
    SDValue chain = call.Chain;
    SmallVector<std::pair<SDValue, SDValue>> small;
    i64 offset = frame_header;
    for (const auto [argument, value] : drop_begin(zip(call.Outs, call.OutVals), in_registers)) {
        const SDValue slot = plus(dag, place, dag.getCopyFromReg(call.Chain, place, stack_pointer, MVT::i32), offset);
        offset += static_cast<i64>(room_on_stack(argument.Flags));
        if (argument.Flags.isByVal())
            chain = dag.getMemcpy(chain, place, slot, value,
                                  dag.getConstant(argument.Flags.getByValSize(), place, MVT::i32),
                                  std::min(argument.Flags.getNonZeroByValAlign(), Align(16)), false, false, nullptr,
                                  false, MachinePointerInfo(), MachinePointerInfo());
        else
            small.emplace_back(value, slot);
    }

    Handover handover{dag, place, call.IsTailCall ? chain : dag.getCALLSEQ_START(chain, on_stack, 0, place)};
    if (!small.empty()) {
        SmallVector<SDValue> stores;
        for (const auto& [value, slot] : small)
            stores.push_back(dag.getStore(handover.chain, place, value, slot, MachinePointerInfo(), Align(16)));
        handover.chain = dag.getTokenFactor(place, stores);
    }
    for (unsigned n = 0; n < in_registers; ++n)
        handover.add(argument_register(n), call.OutVals[n]);

    SDValue target = call.Callee;
    if (const auto* global = dyn_cast<GlobalAddressSDNode>(target))
        target = dag.getTargetGlobalAddress(global->getGlobal(), place, MVT::i32, global->getOffset());
    else if (const auto* symbol = dyn_cast<ExternalSymbolSDNode>(target))
        target = dag.getTargetExternalSymbol(symbol->getSymbol(), MVT::i32);
    const bool direct = target != call.Callee;
    if (call.IsTailCall) {
        function.getFrameInfo().setHasTailCall();
        if (!direct) {
            handover.add(tail_call_target, target);
            target = handover.used.pop_back_val();
        }
        return {handover.finish(direct ? SPU::tail_call : SPU::tail_call_indirect, target), 0};
    }

    const u32* preserved = function.getSubtarget().getRegisterInfo()->getCallPreservedMask(function, call.CallConv);
    SDNode* node = handover.finish(direct ? SPU::call : SPU::call_indirect, target, preserved);
    chain = dag.getCALLSEQ_END({node, 0}, on_stack, 0, {node, 1}, place);
    SDValue glue = chain.getValue(1);
    for (const auto [n, result] : enumerate(call.Ins)) {
        results.push_back(dag.getCopyFromReg(chain, place, argument_register(n), result.VT, glue));
        chain = results.back().getValue(1);
        glue = results.back().getValue(2);
    }
    return chain;
}

bool Lowering::CanLowerReturn(CallingConv::ID /*convention*/, MachineFunction& /*function*/, bool /*variadic*/,
                              const SmallVectorImpl<ISD::OutputArg>& results, LLVMContext& /*context*/) const {
    return results.size() <= argument_registers;
}

SDValue Lowering::LowerReturn(SDValue chain, CallingConv::ID /*convention*/, bool /*variadic*/,
                              const SmallVectorImpl<ISD::OutputArg>& /*results*/,
                              const SmallVectorImpl<SDValue>& values, const SDLoc& place, SelectionDAG& dag) const {
    Handover handover{dag, place, chain};
    for (const auto [n, value] : enumerate(values))
        handover.add(argument_register(n), value);
    return {handover.finish(SPU::return_, dag.getRegister(link_register, MVT::i32)), 0};
}

SDValue Lowering::LowerOperation(SDValue operation, SelectionDAG& dag) const {
    const SDLoc place(operation);
    MachineFunction& function = dag.getMachineFunction();
    const SDValue chain = operation.getOperand(0);
    switch (operation.getOpcode()) {
    case ISD::VASTART: {
        const SDValue list = operation.getOperand(1);
        const SDValue next = dag.getFrameIndex(function.getInfo<FunctionFacts>()->first_unnamed_argument, MVT::i32);
        return dag.getStore(dag.getStore(chain, place, next, list, MachinePointerInfo(), Align(16)), place,
                            callers_slot(dag, 0), plus(dag, place, list, 16), MachinePointerInfo(), Align(16));
    }
    case ISD::VACOPY:
        return dag.getMemcpy(chain, place, operation.getOperand(1), operation.getOperand(2),
                             dag.getConstant(32, place, MVT::i32), Align(16), false, true, nullptr, false,
                             MachinePointerInfo(), MachinePointerInfo());
    case ISD::STACKRESTORE:
        return move_stack(dag, place, chain, [&](SDValue /*old*/) { return operation.getOperand(1); });
    case ISD::DYNAMIC_STACKALLOC: {
        SDValue bottom;
        const SDValue moved = move_stack(dag, place, chain, [&](SDValue old) {
            return bottom = dag.getNode(ISD::SUB, place, MVT::i32, old, operation.getOperand(1));
        });
        const SDValue kept(dag.getMachineNode(SPU::link_area_size, place, MVT::i32), 0);
        return dag.getMergeValues({dag.getNode(ISD::ADD, place, MVT::i32, bottom, kept), moved}, place);
    }
    case ISD::FRAMEADDR:
        return outer_frame(dag, place, operation.getConstantOperandVal(0));
    default:
        function.getFrameInfo().setReturnAddressIsTaken(true);
        return dag.getLoad(MVT::i32, place, dag.getEntryNode(),
                           plus(dag, place, outer_frame(dag, place, operation.getConstantOperandVal(0) + 1), link_slot),
                           MachinePointerInfo(), Align(16));
    }
}

} // namespace cellar::compiler::spu
