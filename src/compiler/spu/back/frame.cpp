// Stack frames, as the SPU's ABI lays them out.
//
//   caller's frame + 32   arguments that did not fit in registers
//                  + 16   our link register
//   our frame's top       unnamed arguments' registers, then preserved registers, then locals
//                  + 32   arguments for our callees
//   stack pointer         the caller's stack pointer
//
// The second word of the stack pointer is the space left, so all its words move together. A function that calls nothing
// and needs little keeps it all below the stack pointer.
#include "compiler/spu/back/target.h"

#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/MC/MCDwarf.h>

namespace cellar::compiler::spu {
namespace {

bool saves_link(const MachineFunction& function) {
    return function.getFrameInfo().hasCalls() || function.getFrameInfo().isReturnAddressTaken() ||
           function.getRegInfo().isPhysRegModified(link_register);
}

/// Writes the instructions of a prologue or an epilogue.
struct Writer {
    MachineInstrBuilder operator()(unsigned opcode) const {
        const TargetInstrInfo& instructions = *block.getParent()->getSubtarget().getInstrInfo();
        return BuildMI(block, at, place, instructions.get(opcode)).setMIFlag(flag);
    }

    /// Sets the scratch register.
    void set(i64 value) const {
        if (isInt<16>(value)) {
            (*this)(SPU::il).addDef(scratch_register).addImm(value);
            return;
        }
        (*this)(SPU::ilhu).addDef(scratch_register).addImm(value >> 16 & 0xffff);
        (*this)(SPU::iohl).addDef(scratch_register).addReg(scratch_register).addImm(value & 0xffff);
    }

    /// Applies `near` if it can hold the offset, and otherwise `far` to the scratch register.
    MachineInstrBuilder at_offset(unsigned near, unsigned far, Register subject, Register base, i64 offset) const {
        const bool fits = near == SPU::ai ? isInt<10>(offset) : isInt<14>(offset);
        if (!fits)
            set(offset);
        const MachineInstrBuilder built =
            (*this)(fits ? near : far).addReg(subject, getDefRegState(near != SPU::stqd)).addReg(base);
        return fits ? built.addImm(offset) : built.addReg(scratch_register);
    }

    /// Saves or restores a register, at an offset from the stack pointer. No other code uses its place.
    void transfer(unsigned opcode, Register subject, i64 offset) const {
        MachineFunction& function = *block.getParent();
        const bool load = opcode == SPU::lqd;
        const int slot = function.getFrameInfo().CreateFixedSpillStackObject(16, 0);
        at_offset(opcode, load ? SPU::lqx : SPU::stqx, subject, stack_pointer, offset)
            .addMemOperand(function.getMachineMemOperand(MachinePointerInfo::getFixedStack(function, slot),
                                                         load ? MachineMemOperand::MOLoad : MachineMemOperand::MOStore,
                                                         16, Align(16)));
    }

    MachineBasicBlock& block;
    MachineBasicBlock::iterator at;
    MachineInstr::MIFlag flag = MachineInstr::NoFlags;
    DebugLoc place;
};

class FrameDescriber final : public MachineFunctionPass {
public:
    FrameDescriber() : MachineFunctionPass(id) {}

    bool runOnMachineFunction(MachineFunction& function) override {
        if (!function.needsFrameMoves())
            return false;
        // Each block starts as the one before it ended, unless told otherwise.
        DenseMap<const MachineBasicBlock*, Base> on_entry{{&function.front(), {1, 0}}};
        for (MachineBasicBlock* block : ReversePostOrderTraversal<MachineFunction*>(&function)) {
            const Base last = describe(*block, on_entry[block]);
            on_exit_[block] = last;
            for (const MachineBasicBlock* next : block->successors())
                on_entry[next] = last;
        }
        for (MachineBasicBlock& block : drop_begin(function))
            if (const Base base = on_entry.lookup(&block); base != on_exit_.lookup(block.getPrevNode()))
                say(block, block.begin(), MCCFIInstruction::cfiDefCfa(nullptr, base.first, base.second));
        on_exit_.clear();
        return true;
    }

private:
    /// The register and offset that give the caller's stack pointer.
    using Base = std::pair<unsigned, i64>;

    static void say(MachineBasicBlock& block, MachineBasicBlock::iterator at, const MCCFIInstruction& fact) {
        Writer{block, at}(TargetOpcode::CFI_INSTRUCTION).addCFIIndex(block.getParent()->addFrameInst(fact));
    }

    static Base describe(MachineBasicBlock& block, Base base) {
        const i64 size = static_cast<i64>(block.getParent()->getFrameInfo().getStackSize());
        for (MachineInstr& instruction : make_early_inc_range(block)) {
            const bool entering = instruction.getFlag(MachineInstr::FrameSetup);
            if ((!entering && !instruction.getFlag(MachineInstr::FrameDestroy)) || instruction.getNumOperands() == 0 ||
                !instruction.getOperand(0).isReg())
                continue;
            const auto after = std::next(instruction.getIterator());
            const Register subject = instruction.getOperand(0).getReg();
            const Base before = base;
            if (instruction.mayStore()) {
                if (subject != stack_pointer)
                    say(block, after,
                        MCCFIInstruction::createOffset(nullptr, subject - SPU::R0, instruction.getOperand(2).getImm()));
            } else if (subject == stack_pointer) {
                base = {1, entering ? size : 0};
            } else if (subject == frame_pointer && entering) {
                base = {frame_pointer - SPU::R0, size};
            }
            if (base != before)
                say(block, after, MCCFIInstruction::cfiDefCfa(nullptr, base.first, base.second));
        }
        return base;
    }

    static inline char id;
    DenseMap<const MachineBasicBlock*, Base> on_exit_;
};

} // namespace

FunctionPass* make_frame_describer() { return new FrameDescriber; }

bool Registers::eliminateFrameIndex(MachineBasicBlock::iterator at, int /*adjustment*/, unsigned operand,
                                    RegScavenger* /*scavenger*/) const {
    const MachineFunction& function = *at->getMF();
    Register base;
    const int slot = at->getOperand(operand).getIndex();
    const i64 offset = getFrameLowering(function)->getFrameIndexReference(function, slot, base).getFixed() +
                       at->getOperand(operand + 1).getImm();
    const unsigned near = at->getOpcode() == SPU::frame_address ? SPU::ai : at->getOpcode();
    const unsigned far = near == SPU::ai ? SPU::a : near == SPU::lqd ? SPU::lqx : SPU::stqx;
    const MachineInstrBuilder built = Writer{*at->getParent(), at, MachineInstr::NoFlags, at->getDebugLoc()}
                                          .at_offset(near, far, at->getOperand(0).getReg(), base, offset)
                                          .cloneMemRefs(*at);
    built->getOperand(0).setIsUndef(at->getOperand(0).isUndef());
    at->eraseFromParent();
    return true;
}

} // namespace cellar::compiler::spu

using namespace cellar::compiler::spu; // NOLINT(google-build-using-namespace)

bool llvm::SPUFrameLowering::hasFP(const MachineFunction& function) const {
    return function.getFrameInfo().hasVarSizedObjects() || function.getFrameInfo().hasOpaqueSPAdjustment();
}

void llvm::SPUFrameLowering::determineCalleeSaves(MachineFunction& function, BitVector& saved,
                                                  RegScavenger* scavenger) const {
    TargetFrameLowering::determineCalleeSaves(function, saved, scavenger);
    for (const unsigned number : options_of(function).fixed_registers)
        saved.reset(machine_register(number));
    if (hasFP(function))
        saved.set(frame_pointer);
}

// The prologue and the epilogue do these, while the stack pointer is the caller's.
bool llvm::SPUFrameLowering::spillCalleeSavedRegisters(MachineBasicBlock& /*block*/, MachineBasicBlock::iterator /*at*/,
                                                       ArrayRef<CalleeSavedInfo> /*saved*/,
                                                       const TargetRegisterInfo* /*registers*/) const {
    return true;
}

bool llvm::SPUFrameLowering::restoreCalleeSavedRegisters(MachineBasicBlock& /*block*/,
                                                         MachineBasicBlock::iterator /*at*/,
                                                         MutableArrayRef<CalleeSavedInfo> /*saved*/,
                                                         const TargetRegisterInfo* /*registers*/) const {
    return true;
}

void llvm::SPUFrameLowering::emitPrologue(MachineFunction& function, MachineBasicBlock& block) const {
    MachineFrameInfo& frame = function.getFrameInfo();
    const bool has_frame = frame.hasCalls() || hasFP(function) || frame.isFrameAddressTaken() ||
                           frame.getStackSize() > red_zone || saves_link(function);
    const auto size = static_cast<int64_t>(has_frame ? alignTo(frame.getStackSize(), 16) + frame_header : 0);
    frame.setStackSize(size);
    if (function.getFunction().hasFnAttribute(Attribute::Naked))
        return;

    const Writer write{block, block.begin(), MachineInstr::FrameSetup};
    if (saves_link(function))
        write.transfer(SPU::stqd, link_register, link_slot);
    for (const CalleeSavedInfo& saved : frame.getCalleeSavedInfo())
        write.transfer(SPU::stqd, saved.getReg(), frame.getObjectOffset(saved.getFrameIdx()));
    if (!has_frame)
        return;
    if (options_of(function).stack_check) {
        write.set(size);
        write(SPU::cgt).addDef(scratch_register).addReg(scratch_register).addReg(stack_pointer);
        write(SPU::rotqbyi).addDef(scratch_register).addReg(scratch_register).addImm(4);
        write(SPU::heqi).addReg(scratch_register).addImm(-1);
    }
    write.transfer(SPU::stqd, stack_pointer, -size);
    write.at_offset(SPU::ai, SPU::a, stack_pointer, stack_pointer, -size);
    if (hasFP(function))
        write(SPU::ori).addDef(frame_pointer).addReg(stack_pointer).addImm(0);
}

void llvm::SPUFrameLowering::emitEpilogue(MachineFunction& function, MachineBasicBlock& block) const {
    const MachineFrameInfo& frame = function.getFrameInfo();
    const auto size = static_cast<int64_t>(frame.getStackSize());
    const auto end = block.getFirstTerminator();
    const Writer write{block, end, MachineInstr::FrameDestroy, end->getDebugLoc()};
    // The return can be hinted sooner if its address does not wait for the stack pointer.
    const bool link_first = !hasFP(function) && isInt<14>(size + link_slot);
    if (saves_link(function) && link_first)
        write.transfer(SPU::lqd, link_register, size + link_slot);
    if (hasFP(function))
        write(SPU::lqd).addDef(stack_pointer).addReg(stack_pointer).addImm(0);
    else if (size)
        write.at_offset(SPU::ai, SPU::a, stack_pointer, stack_pointer, size);
    if (saves_link(function) && !link_first)
        write.transfer(SPU::lqd, link_register, link_slot);
    for (const CalleeSavedInfo& saved : frame.getCalleeSavedInfo())
        write.transfer(SPU::lqd, saved.getReg(), frame.getObjectOffset(saved.getFrameIdx()));
}

llvm::StackOffset llvm::SPUFrameLowering::getFrameIndexReference(const MachineFunction& function, int slot,
                                                                 Register& base) const {
    const MachineFrameInfo& frame = function.getFrameInfo();
    base = hasFP(function) ? frame_pointer : stack_pointer;
    return StackOffset::getFixed(frame.getObjectOffset(slot) + static_cast<int64_t>(frame.getStackSize()));
}

llvm::MachineBasicBlock::iterator
llvm::SPUFrameLowering::eliminateCallFramePseudoInstr(MachineFunction& /*function*/, MachineBasicBlock& block,
                                                      MachineBasicBlock::iterator at) const {
    return block.erase(at);
}
