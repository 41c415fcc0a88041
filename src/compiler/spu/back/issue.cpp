// The SPU's pipes. Two instructions issue together if one for the even pipe is at an even word and the next is odd.
#include "compiler/spu/back/issue.h"

#include "compiler/spu/back/target.h"

namespace cellar::compiler::spu {
namespace {

struct SpuCore final : Core {
    std::optional<Timing> timing(const MachineInstr& instruction) const override {
        if (instruction.getDesc().getSize() == 0)
            return {};
        const cellar::spu::Row& info = row(op_of(instruction));
        return Timing{.pipe = info.odd_pipe(),
                      .latency = static_cast<int>(info.latency()),
                      .hold = info.unit == cellar::spu::Unit::double_ ? 7 : 0,
                      .lead = info.kind == Kind::jump_indirect ? hint_cycles : 0};
    }

    SmallVector<MachineOperand, 2> addends(const MachineInstr& instruction) const override {
        if (instruction.getDesc().getSize() != 4 || instruction.getOpcode() == SPU::link_area_size)
            return {};
        const Op op = op_of(instruction);
        if (row(op).kind != Kind::load && row(op).kind != Kind::store &&
            !is_contained({Op::a, Op::ai, Op::il, Op::ila}, op))
            return {};
        return SmallVector<MachineOperand, 2>(drop_begin(instruction.explicit_operands()));
    }

    bool only_halts(const MachineInstr& instruction) const override {
        return timing(instruction) && row(op_of(instruction)).kind == Kind::halt;
    }

    MachineInstr* make_move(MachineFunction& function, int pipe, Register to, Register from) const override {
        const TargetInstrInfo& instructions = *function.getSubtarget().getInstrInfo();
        return BuildMI(function, DebugLoc(), instructions.get(pipe ? SPU::shlqbyi : SPU::ori), to)
            .addReg(from)
            .addImm(0);
    }
};

void insert(MachineInstr& before, unsigned opcode) {
    BuildMI(*before.getParent(), before, before.getDebugLoc(),
            before.getMF()->getSubtarget().getInstrInfo()->get(opcode));
}

/// Makes an instruction that issues alone fill two words, which costs no time.
void pad(MachineInstr& single) {
    if (row(op_of(single)).odd_pipe()) {
        // Nothing but a branch may follow a branch.
        insert(single.isTerminator() ? *single.getParent()->getFirstTerminator() : single, SPU::nop);
        return;
    }
    const TargetInstrInfo& instructions = *single.getMF()->getSubtarget().getInstrInfo();
    BuildMI(*single.getParent(), std::next(single.getIterator()), single.getDebugLoc(), instructions.get(SPU::lnop));
}

/// A hint names its branch in nine bits. The size of inline assembly is not known, so it counts as too much.
void drop_distant_hints(MachineFunction& function) {
    DenseMap<const MCSymbol*, i64> branches;
    SmallVector<std::pair<MachineInstr*, i64>> hints;
    i64 address = 0;
    for (MachineBasicBlock& block : function)
        for (MachineInstr& instruction : block) {
            if (const MCSymbol* label = instruction.getPreInstrSymbol())
                branches[label] = address;
            if (instruction.getOpcode() == SPU::hbr || instruction.getOpcode() == SPU::hbrr)
                hints.emplace_back(&instruction, address);
            address += instruction.isInlineAsm()                    ? 4096
                       : instruction.getOpcode() == SPU::align_pair ? 4
                                                                    : instruction.getDesc().getSize();
        }
    for (const auto [hint, at] : hints)
        if (!isInt<11>(branches.lookup(hint->getOperand(0).getMCSymbol()) - at)) {
            insert(*hint, SPU::lnop);
            hint->eraseFromParent();
        }
}

} // namespace

const Core& the_core() {
    static const SpuCore core;
    return core;
}

DenseMap<const MachineInstr*, int> time_instructions(const Work& work) {
    DenseMap<const MachineInstr*, int> cycles;
    DenseMap<const MachineBasicBlock*, Clock> on_exit;
    // The second time, loops know how their last round ended.
    for (int round = 0; round < 2; ++round)
        for (const MachineBasicBlock& block : work.function) {
            const auto likeliest = max_element(block.predecessors(), [&](auto* a, auto* b) {
                return work.frequency(*a, block) < work.frequency(*b, block);
            });
            Clock clock =
                !block.pred_empty() && on_exit.contains(*likeliest) ? on_exit.at(*likeliest) : Clock(work.core);
            for (const MachineInstr& instruction : block)
                cycles[&instruction] = clock.issue(instruction);
            clock.restart();
            on_exit.insert_or_assign(&block, std::move(clock));
        }
    return cycles;
}

void return_early(const Work& work) {
    for (MachineBasicBlock& block : work.function)
        for (MachineInstr& branch : make_early_inc_range(block.terminators())) {
            if (!branch.isConditionalBranch())
                continue;
            const MachineBasicBlock& target = *branch.getOperand(1).getMBB();
            if (const auto first = target.getFirstNonDebugInstr();
                first == target.end() || first->getOpcode() != SPU::return_)
                continue;
            // The table has both families in the same order.
            const int form = static_cast<int>(op_of(branch)) - static_cast<int>(Op::brz);
            branch.setDesc(work.function.getSubtarget().getInstrInfo()->get(
                opcode_of(static_cast<Op>(static_cast<int>(Op::biz) + form))));
            branch.getOperand(1).ChangeToRegister(link_register, false);
        }
}

void align_pairs(const Work& work) {
    const DenseMap<const MachineInstr*, int> cycles = time_instructions(work);
    MachineInstr* single = nullptr; // the last instruction, if it is at an even word
    bool parity_known = true;
    for (MachineBasicBlock& block : work.function) {
        const bool worthwhile = work.frequency(block) > (work.options.small ? 8 : 0.2);
        SmallVector<MachineInstr*> real;
        for (MachineInstr& instruction : block)
            if (work.core.timing(instruction) || instruction.isInlineAsm())
                real.push_back(&instruction);
        for (const auto [n, instruction] : enumerate(real)) {
            if (instruction->isInlineAsm()) {
                parity_known = false;
                continue;
            }
            const bool leads_pair = worthwhile && n + 1 < real.size() && !real[n + 1]->isInlineAsm() &&
                                    cycles.at(instruction) == cycles.at(real[n + 1]);
            if (leads_pair && !parity_known)
                insert(*instruction, SPU::align_pair);
            else if (leads_pair && single && !work.core.timing(*single)->hold)
                pad(*single);
            else if (single) {
                single = nullptr;
                continue;
            }
            parity_known |= leads_pair;
            single = instruction;
        }
    }
    drop_distant_hints(work.function);
}

} // namespace cellar::compiler::spu
