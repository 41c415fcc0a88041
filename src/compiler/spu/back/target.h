// The classes by which LLVM's code generator knows the SPU.
#pragma once

#include "compiler/back/llvm.h"
#include "compiler/code_options.h"
#include "compiler/spu/back/instructions.h"
#include "compiler/spu/back/lowering.h"

#include <llvm/CodeGen/SelectionDAGTargetInfo.h>

#define GET_REGINFO_ENUM
#define GET_REGINFO_HEADER
#include "spu_registers.inc"
#define GET_INSTRINFO_ENUM
#define GET_INSTRINFO_HEADER
#include "spu_instructions.inc"

// The records have a prefix because TableGen already uses some mnemonics as names.
namespace llvm::SPU {
#define ROW(name, ...) inline constexpr auto name = row_##name;
#include "isa/spu/instructions.def"
#undef ROW
} // namespace llvm::SPU

namespace cellar::compiler::spu {

constexpr MCPhysReg machine_register(unsigned number) { return SPU::R0 + number; }
static_assert(machine_register(127) == SPU::R127);

inline constexpr MCPhysReg link_register = SPU::R0;
inline constexpr MCPhysReg stack_pointer = SPU::R1;
/// Never allocated: for offsets too large for an instruction.
inline constexpr MCPhysReg scratch_register = SPU::R79;
/// Only in functions that call alloca.
inline constexpr MCPhysReg frame_pointer = SPU::R127;

/// A frame starts with the caller's stack pointer, and a place where a callee saves the link register.
inline constexpr int link_slot = 16;
inline constexpr int frame_header = 32;
/// Interrupts leave this much below the stack pointer alone.
inline constexpr int red_zone = 2000;

unsigned opcode_of(Op op);
/// The row of an instruction that is not one of LLVM's own.
inline Op op_of(const MachineInstr& instruction) { return static_cast<Op>(instruction.getDesc().TSFlags & 0xff); }

class Registers final : public SPUGenRegisterInfo {
public:
    explicit Registers(const CodeOptions& options) : SPUGenRegisterInfo(link_register), options_(options) {}

    const MCPhysReg* getCalleeSavedRegs(const MachineFunction* function) const override;
    const u32* getCallPreservedMask(const MachineFunction& function, CallingConv::ID convention) const override;
    BitVector getReservedRegs(const MachineFunction& function) const override;
    Register getFrameRegister(const MachineFunction& function) const override;
    const TargetRegisterClass* getPointerRegClass(const MachineFunction& function, unsigned kind) const override;
    bool eliminateFrameIndex(MachineBasicBlock::iterator at, int adjustment, unsigned operand,
                             RegScavenger* scavenger) const override;
    /// Saving and restoring a register, in units of which a function's entry has 2^14.
    unsigned getCSRFirstUseCost() const override { return 3 << 14; }
    bool trackLivenessAfterRegAlloc(const MachineFunction& /*function*/) const override { return true; }

private:
    const CodeOptions& options_;
};

class Instructions final : public SPUGenInstrInfo {
public:
    Instructions() : SPUGenInstrInfo(SPU::begin_call, SPU::end_call) {}

    void copyPhysReg(MachineBasicBlock& block, MachineBasicBlock::iterator at, const DebugLoc& place, MCRegister to,
                     MCRegister from, bool kill) const override;
    void storeRegToStackSlot(MachineBasicBlock& block, MachineBasicBlock::iterator at, Register from, bool kill,
                             int slot, const TargetRegisterClass* kind, const TargetRegisterInfo* registers,
                             Register original) const override;
    void loadRegFromStackSlot(MachineBasicBlock& block, MachineBasicBlock::iterator at, Register to, int slot,
                              const TargetRegisterClass* kind, const TargetRegisterInfo* registers,
                              Register original) const override;
    Register isLoadFromStackSlot(const MachineInstr& instruction, int& slot) const override;
    Register isStoreToStackSlot(const MachineInstr& instruction, int& slot) const override;
    MachineInstr& duplicate(MachineBasicBlock& block, MachineBasicBlock::iterator at,
                            const MachineInstr& original) const override;
    bool expandPostRAPseudo(MachineInstr& instruction) const override;

    bool analyzeBranch(MachineBasicBlock& block, MachineBasicBlock*& taken, MachineBasicBlock*& otherwise,
                       SmallVectorImpl<MachineOperand>& condition, bool may_modify) const override;
    unsigned removeBranch(MachineBasicBlock& block, int* bytes) const override;
    unsigned insertBranch(MachineBasicBlock& block, MachineBasicBlock* taken, MachineBasicBlock* otherwise,
                          ArrayRef<MachineOperand> condition, const DebugLoc& place, int* bytes) const override;
    bool reverseBranchCondition(SmallVectorImpl<MachineOperand>& condition) const override;
    unsigned getTailDuplicateSize(CodeGenOptLevel level) const override;
};

} // namespace cellar::compiler::spu

/// TableGen's output expects this name.
class llvm::SPUFrameLowering final : public TargetFrameLowering {
public:
    SPUFrameLowering() : TargetFrameLowering(StackGrowsDown, Align(16), 0, Align(16), false) {}

    void emitPrologue(MachineFunction& function, MachineBasicBlock& block) const override;
    void emitEpilogue(MachineFunction& function, MachineBasicBlock& block) const override;
    bool hasFP(const MachineFunction& function) const override;
    bool hasReservedCallFrame(const MachineFunction& /*function*/) const override { return true; }
    void determineCalleeSaves(MachineFunction& function, BitVector& saved, RegScavenger* scavenger) const override;
    bool spillCalleeSavedRegisters(MachineBasicBlock& block, MachineBasicBlock::iterator at,
                                   ArrayRef<CalleeSavedInfo> saved, const TargetRegisterInfo* registers) const override;
    bool restoreCalleeSavedRegisters(MachineBasicBlock& block, MachineBasicBlock::iterator at,
                                     MutableArrayRef<CalleeSavedInfo> saved,
                                     const TargetRegisterInfo* registers) const override;
    StackOffset getFrameIndexReference(const MachineFunction& function, int slot, Register& base) const override;
    MachineBasicBlock::iterator eliminateCallFramePseudoInstr(MachineFunction& function, MachineBasicBlock& block,
                                                              MachineBasicBlock::iterator at) const override;
};

namespace cellar::compiler::spu {

class Subtarget final : public TargetSubtargetInfo {
public:
    Subtarget(const TargetMachine& machine, const CodeOptions& options);

    const Instructions* getInstrInfo() const override { return &instructions_; }
    const Registers* getRegisterInfo() const override { return &registers_; }
    const SPUFrameLowering* getFrameLowering() const override { return &frames_; }
    const Lowering* getTargetLowering() const override { return &lowering_; }
    const SelectionDAGTargetInfo* getSelectionDAGInfo() const override { return &selection_; }
    bool useAA() const override { return true; }
    bool enableJoinGlobalCopies() const override { return true; }

    const CodeOptions& options;

private:
    Instructions instructions_;
    Registers registers_;
    SPUFrameLowering frames_;
    Lowering lowering_;
    SelectionDAGTargetInfo selection_;
};

inline const CodeOptions& options_of(const MachineFunction& function) {
    return function.getSubtarget<Subtarget>().options;
}

/// What lowering learns of a function for later.
struct FunctionFacts final : MachineFunctionInfo {
    int first_unnamed_argument = 0; ///< a stack slot
};

/// The LLVM target, with its assembly printer.
const Target& the_target();
std::unique_ptr<LLVMTargetMachine> make_machine(const CodeOptions& options);

FunctionPass* make_selector(TargetMachine& machine);
/// Describes the frame for debuggers. It runs last, so that asking for that changes no code.
FunctionPass* make_frame_describer();

} // namespace cellar::compiler::spu
