// Operands of inline assembly, and registers that source code names.
#include "compiler/spu/back/target.h"

namespace cellar::compiler::spu {
namespace {

Register named_register(StringRef name) {
    name.consume_front("$");
    unsigned number = 0;
    if (name.equals_insensitive("lr"))
        return link_register;
    if (name.equals_insensitive("sp"))
        return stack_pointer;
    return !name.getAsInteger(10, number) && number < cellar::spu::register_count ? machine_register(number) : 0;
}

/// GCC's letters for constants. The assembler checks that one fits its instruction.
bool is_constant(StringRef constraint) {
    return constraint.size() == 1 && StringRef("ABCDIJKMNOPUWYacdfjkl").contains(constraint[0]);
}

} // namespace

TargetLowering::ConstraintType Lowering::getConstraintType(StringRef constraint) const {
    return is_constant(constraint) ? C_Immediate : TargetLowering::getConstraintType(constraint);
}

std::pair<unsigned, const TargetRegisterClass*>
Lowering::getRegForInlineAsmConstraint(const TargetRegisterInfo* /*registers*/, StringRef constraint, MVT type) const {
    const u64 bits = type == MVT::Other ? 128 : type.getFixedSizeInBits();
    const TargetRegisterClass* kind = type.isVector() || bits > 64 ? &SPU::QuadwordRegClass
                                      : bits > 32                  ? &SPU::DoublewordRegClass
                                                                   : &SPU::WordRegClass;
    if (constraint == "r")
        return {0, kind};
    if (constraint.consume_front("{") && constraint.consume_back("}"))
        if (const Register named = named_register(constraint))
            return {named, kind};
    return {0, nullptr};
}

void Lowering::LowerAsmOperandForConstraint(SDValue operand, StringRef constraint, std::vector<SDValue>& lowered,
                                            SelectionDAG& dag) const {
    TargetLowering::LowerAsmOperandForConstraint(operand, is_constant(constraint) ? "i" : constraint, lowered, dag);
}

Register Lowering::getRegisterByName(const char* name, LLT /*type*/, const MachineFunction& function) const {
    const Register named = named_register(name);
    if (named && function.getSubtarget().getRegisterInfo()->getReservedRegs(function)[named])
        return named;
    function.getFunction().getContext().diagnose(
        DiagnosticInfoUnsupported(function.getFunction(), Twine("the register '") + name +
                                                              "' is in general use; set it aside with -mfixed-range="));
    return scratch_register;
}

} // namespace cellar::compiler::spu
