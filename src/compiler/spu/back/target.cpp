// Registers, copies, spills and branches.
#include "compiler/spu/back/target.h"

#include "compiler/back/memory.h"
#include "compiler/spu/back/back_end.h"

#define GET_REGINFO_TARGET_DESC
#include "spu_registers.inc"
#define GET_INSTRINFO_CTOR_DTOR
#include "spu_instructions.inc"

namespace cellar::compiler::spu {
namespace {

MachineMemOperand* slot_access(MachineFunction& function, int slot, MachineMemOperand::Flags flags) {
    return function.getMachineMemOperand(MachinePointerInfo::getFixedStack(function, slot), flags, 16, Align(16));
}

Register spilled_register(const MachineInstr& instruction, unsigned opcode, int& slot) {
    if (instruction.getOpcode() != opcode || !instruction.getOperand(1).isFI())
        return {};
    slot = instruction.getOperand(1).getIndex();
    return instruction.getMF()->getFrameInfo().isSpillSlotObjectIndex(slot) ? instruction.getOperand(0).getReg()
                                                                            : Register();
}

} // namespace

unsigned opcode_of(Op op) {
    static constexpr std::array opcodes{
#define ROW(name, ...) SPU::name,
#include "isa/spu/instructions.def"
#undef ROW
    };
    return opcodes[static_cast<unsigned>(op)];
}

Subtarget::Subtarget(const TargetMachine& machine, const CodeOptions& options)
    : TargetSubtargetInfo(Triple(triple), "", "", "", {}, {}, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr),
      options(options), registers_(options), lowering_(machine, registers_, options) {}

const MCPhysReg* Registers::getCalleeSavedRegs(const MachineFunction* /*function*/) const { return Preserved_SaveList; }

const u32* Registers::getCallPreservedMask(const MachineFunction& /*function*/, CallingConv::ID /*convention*/) const {
    return Preserved_RegMask;
}

BitVector Registers::getReservedRegs(const MachineFunction& function) const {
    BitVector reserved(getNumRegs());
    reserved.set(link_register).set(stack_pointer).set(scratch_register).set(getFrameRegister(function));
    for (const unsigned number : options_.fixed_registers)
        reserved.set(machine_register(number));
    return reserved;
}

Register Registers::getFrameRegister(const MachineFunction& function) const {
    return getFrameLowering(function)->hasFP(function) ? frame_pointer : stack_pointer;
}

const TargetRegisterClass* Registers::getPointerRegClass(const MachineFunction& /*function*/, unsigned /*kind*/) const {
    return &SPU::QuadwordRegClass;
}

void Instructions::copyPhysReg(MachineBasicBlock& block, MachineBasicBlock::iterator at, const DebugLoc& place,
                               MCRegister to, MCRegister from, bool kill) const {
    BuildMI(block, at, place, get(SPU::ori), to).addReg(from, getKillRegState(kill)).addImm(0);
}

void Instructions::storeRegToStackSlot(MachineBasicBlock& block, MachineBasicBlock::iterator at, Register from,
                                       bool kill, int slot, const TargetRegisterClass* /*kind*/,
                                       const TargetRegisterInfo* /*registers*/, Register /*original*/) const {
    BuildMI(block, at, {}, get(SPU::stqd))
        .addReg(from, getKillRegState(kill))
        .addFrameIndex(slot)
        .addImm(0)
        .addMemOperand(slot_access(*block.getParent(), slot, MachineMemOperand::MOStore));
}

void Instructions::loadRegFromStackSlot(MachineBasicBlock& block, MachineBasicBlock::iterator at, Register to, int slot,
                                        const TargetRegisterClass* /*kind*/, const TargetRegisterInfo* /*registers*/,
                                        Register /*original*/) const {
    BuildMI(block, at, {}, get(SPU::lqd), to)
        .addFrameIndex(slot)
        .addImm(0)
        .addMemOperand(slot_access(*block.getParent(), slot, MachineMemOperand::MOLoad));
}

Register Instructions::isLoadFromStackSlot(const MachineInstr& instruction, int& slot) const {
    return spilled_register(instruction, SPU::lqd, slot);
}

Register Instructions::isStoreToStackSlot(const MachineInstr& instruction, int& slot) const {
    return spilled_register(instruction, SPU::stqd, slot);
}

// The original may end up beside the same strangers as its copies.
MachineInstr& Instructions::duplicate(MachineBasicBlock& block, MachineBasicBlock::iterator at,
                                      const MachineInstr& original) const {
    mark_from_any_round(*block.getParent(), const_cast<MachineInstr&>(original));
    return TargetInstrInfo::duplicate(block, at, original);
}

bool Instructions::expandPostRAPseudo(MachineInstr& instruction) const {
    if (instruction.getOpcode() != SPU::link_area_size)
        return false;
    const u64 size = frame_header + instruction.getMF()->getFrameInfo().getMaxCallFrameSize();
    instruction.setDesc(get(SPU::ila));
    instruction.addOperand(MachineOperand::CreateImm(size));
    return true;
}

// A condition is a branch's opcode and the register that it tests.
bool Instructions::analyzeBranch(MachineBasicBlock& block, MachineBasicBlock*& taken, MachineBasicBlock*& otherwise,
                                 SmallVectorImpl<MachineOperand>& condition, bool /*may_modify*/) const {
    taken = otherwise = nullptr;
    for (const MachineInstr& branch : block.terminators()) {
        if (branch.isDebugInstr())
            continue;
        if (branch.getOpcode() == SPU::br) {
            (taken ? otherwise : taken) = branch.getOperand(0).getMBB();
            break;
        }
        if (taken || !branch.isConditionalBranch())
            return true;
        taken = branch.getOperand(1).getMBB();
        condition.assign({MachineOperand::CreateImm(branch.getOpcode()), branch.getOperand(0)});
    }
    return false;
}

unsigned Instructions::removeBranch(MachineBasicBlock& block, int* /*bytes*/) const {
    unsigned count = 0;
    for (MachineInstr& branch : make_early_inc_range(block.terminators()))
        if (branch.isBranch() && !branch.isIndirectBranch()) {
            branch.eraseFromParent();
            ++count;
        }
    return count;
}

unsigned Instructions::insertBranch(MachineBasicBlock& block, MachineBasicBlock* taken, MachineBasicBlock* otherwise,
                                    ArrayRef<MachineOperand> condition, const DebugLoc& place, int* /*bytes*/) const {
    if (condition.empty())
        otherwise = taken;
    else
        BuildMI(&block, place, get(condition[0].getImm()))
            .addReg(condition[1].getReg(), getUndefRegState(condition[1].isUndef()))
            .addMBB(taken);
    if (otherwise)
        BuildMI(&block, place, get(SPU::br)).addMBB(otherwise);
    return !condition.empty() + (otherwise != nullptr);
}

bool Instructions::reverseBranchCondition(SmallVectorImpl<MachineOperand>& condition) const {
    const i64 opcode = condition[0].getImm();
    const bool halfword = opcode == SPU::brhz || opcode == SPU::brhnz;
    condition[0].setImm((halfword ? SPU::brhz + SPU::brhnz : SPU::brz + SPU::brnz) - opcode);
    return false;
}

// A jump costs as much as a dozen instructions.
unsigned Instructions::getTailDuplicateSize(CodeGenOptLevel level) const {
    return level == CodeGenOptLevel::Aggressive ? 10 : 5;
}

} // namespace cellar::compiler::spu
