// Text for GNU as, and the registration of the target that writes it.
#include "compiler/spu/back/target.h"

#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetLoweringObjectFile.h>

#define GET_REGINFO_MC_DESC
#include "spu_registers.inc"
#define GET_INSTRINFO_MC_DESC
#include "spu_instructions.inc"

namespace cellar::compiler::spu {
namespace {

/// Not MCAsmInfoELF, which marks the stack as not executable. The linker would then warn of each unmarked object.
struct Syntax final : MCAsmInfo {
    Syntax() {
        HasIdentDirective = true;
        WeakRefDirective = "\t.weak\t";
        PrivateGlobalPrefix = PrivateLabelPrefix = ".L";
        IsLittleEndian = false;
        UseIntegratedAssembler = false;
        UsesELFSectionDirectiveForBSS = true;
        SupportsDebugInformation = true;
        UsesCFIWithoutEH = true;
        MinInstAlignment = 4;
        CalleeSaveStackSlotSize = 16;
        addInitialFrameState(MCCFIInstruction::cfiDefCfa(nullptr, 1, 0));
    }
};

/// TableGen's output expects this name.
struct SPUInstPrinter final : MCInstPrinter {
    using MCInstPrinter::MCInstPrinter;

    std::pair<const char*, u64> getMnemonic(const MCInst* instruction) override;
    void printInstruction(const MCInst* instruction, u64 address, raw_ostream& out);
    static const char* getRegisterName(MCRegister number);

    void printInst(const MCInst* instruction, u64 address, StringRef /*note*/, const MCSubtargetInfo& /*subtarget*/,
                   raw_ostream& out) override {
        printInstruction(instruction, address, out);
    }

    void printRegName(raw_ostream& out, MCRegister number) const override { out << number - SPU::R0; }

    void printOperand(const MCInst* instruction, unsigned n, raw_ostream& out) const {
        const MCOperand& operand = instruction->getOperand(n);
        if (operand.isReg())
            out << getRegisterName(operand.getReg());
        else if (operand.isImm())
            out << operand.getImm();
        else
            operand.getExpr()->print(out, &MAI);
    }
};

#include "spu_writer.inc"

class Printer final : public AsmPrinter {
public:
    Printer(TargetMachine& machine, std::unique_ptr<MCStreamer> out) : AsmPrinter(machine, std::move(out)) {}

    void emitInstruction(const MachineInstr* instruction) override {
        MCInst lowered;
        lowered.setOpcode(instruction->getOpcode());
        for (const MachineOperand& operand : instruction->explicit_operands())
            lowered.addOperand(lower(operand));
        EmitToStreamer(*OutStreamer, lowered);
    }

    // A variable is padded to whole quadwords, so that storing to it need not keep its neighbours.
    void emitGlobalVariable(const GlobalVariable* variable) override {
        const bool padded = variable->hasInitializer() && variable->getAlign().valueOrOne() >= 16;
        if (padded) {
            const SectionKind kind = TargetLoweringObjectFile::getKindForGlobal(variable, TM);
            if (kind.isCommon() || (kind.isBSSLocal() && !TM.getDataSections() && !variable->hasSection())) {
                const u64 size = getDataLayout().getTypeAllocSize(variable->getValueType());
                if (kind.isCommon())
                    emitVisibility(getSymbol(variable), variable->getVisibility());
                else
                    OutStreamer->emitSymbolAttribute(getSymbol(variable), MCSA_Local);
                OutStreamer->emitCommonSymbol(getSymbol(variable), alignTo(std::max<u64>(size, 1), 16),
                                              *variable->getAlign());
                return;
            }
        }
        AsmPrinter::emitGlobalVariable(variable);
        if (padded && !variable->hasAvailableExternallyLinkage())
            OutStreamer->emitValueToAlignment(Align(16));
    }

    bool PrintAsmOperand(const MachineInstr* instruction, unsigned n, const char* modifier, raw_ostream& out) override {
        if (modifier && *modifier)
            return AsmPrinter::PrintAsmOperand(instruction, n, modifier, out);
        MCInst holder;
        holder.addOperand(lower(instruction->getOperand(n)));
        SPUInstPrinter(*MAI, *TM.getMCInstrInfo(), *TM.getMCRegisterInfo()).printOperand(&holder, 0, out);
        return false;
    }

    bool PrintAsmMemoryOperand(const MachineInstr* instruction, unsigned n, const char* modifier,
                               raw_ostream& out) override {
        // GCC's %p asks for the last letter of the load or store that suits the operand.
        if (StringRef(modifier) == "p")
            out << 'd';
        else
            out << "0(" << SPUInstPrinter::getRegisterName(instruction->getOperand(n).getReg()) << ')';
        return !is_contained({"", "p"}, StringRef(modifier));
    }

private:
    MCSymbol* symbol_of(const MachineOperand& operand) {
        switch (operand.getType()) {
        case MachineOperand::MO_MachineBasicBlock:
            return operand.getMBB()->getSymbol();
        case MachineOperand::MO_GlobalAddress:
            return getSymbol(operand.getGlobal());
        case MachineOperand::MO_ExternalSymbol:
            return GetExternalSymbolSymbol(operand.getSymbolName());
        case MachineOperand::MO_BlockAddress:
            return GetBlockAddressSymbol(operand.getBlockAddress());
        case MachineOperand::MO_JumpTableIndex:
            return GetJTISymbol(operand.getIndex());
        case MachineOperand::MO_ConstantPoolIndex:
            return GetCPISymbol(operand.getIndex());
        default:
            return operand.getMCSymbol();
        }
    }

    MCOperand lower(const MachineOperand& operand) {
        if (operand.isReg())
            return MCOperand::createReg(operand.getReg());
        if (operand.isImm())
            return MCOperand::createImm(operand.getImm());
        const MCExpr* value = MCSymbolRefExpr::create(symbol_of(operand), OutContext);
        if (!operand.isMBB() && !operand.isJTI() && operand.getOffset())
            value = MCBinaryExpr::createAdd(value, MCConstantExpr::create(operand.getOffset(), OutContext), OutContext);
        return MCOperand::createExpr(value);
    }
};

} // namespace

const Target& the_target() {
    static const Target registered = [] {
        Target target{};
        TargetRegistry::RegisterMCAsmInfo(
            target,
            [](const MCRegisterInfo&, const Triple&, const MCTargetOptions&) -> MCAsmInfo* { return new Syntax; });
        TargetRegistry::RegisterMCInstrInfo(target, [] {
            auto* instructions = new MCInstrInfo;
            InitSPUMCInstrInfo(instructions);
            return instructions;
        });
        TargetRegistry::RegisterMCRegInfo(target, [](const Triple&) {
            auto* registers = new MCRegisterInfo;
            InitSPUMCRegisterInfo(registers, link_register);
            return registers;
        });
        TargetRegistry::RegisterMCSubtargetInfo(target, [](const Triple& name, StringRef, StringRef) {
            return new MCSubtargetInfo(name, "", "", "", {}, {}, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
        });
        TargetRegistry::RegisterMCInstPrinter(target,
                                              [](const Triple&, unsigned, const MCAsmInfo& syntax,
                                                 const MCInstrInfo& instructions,
                                                 const MCRegisterInfo& registers) -> MCInstPrinter* {
                                                  return new SPUInstPrinter(syntax, instructions, registers);
                                              });
        TargetRegistry::RegisterAsmPrinter(
            target, [](TargetMachine& machine, std::unique_ptr<MCStreamer>&& out) -> AsmPrinter* {
                return new Printer(machine, std::move(out));
            });
        return target;
    }();
    return registered;
}

} // namespace cellar::compiler::spu
