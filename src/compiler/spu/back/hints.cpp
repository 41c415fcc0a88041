// Branch hints.
//
// The SPU predicts that no branch is taken, except the one that the latest hint names. A hint must come at least seven
// instructions before its branch, and costs a stall unless it comes fifteen cycles before. Branches choose places in
// the order of what they stand to gain, and each then keeps other hints out of the way from its hint to itself.
#include "compiler/spu/back/issue.h"
#include "compiler/spu/back/target.h"

#include <llvm/MC/MCContext.h>

namespace cellar::compiler::spu {
namespace {

constexpr int instructions_between = 7;
/// In instructions. The rest of a hint's range is left for padding.
constexpr int reach = 200;

struct Branch {
    MachineInstr* instruction;
    const MachineOperand* target;
    double frequency;
    double taken; ///< a probability

    double gain() const { return frequency * (2 * taken - 1) * branch_penalty; }
};

/// How far a place is ahead of the branch.
struct Lead {
    int cycles = 0;
    int instructions = 0;
};

struct Plan {
    double gain = 0;                                     ///< in cycles, for each call of the function
    SmallVector<std::pair<MachineInstr*, int>, 2> hints; ///< the instruction that each precedes, and its padding
    SmallVector<const MachineInstr*, 16> covered;

    void operator+=(const Plan& other) {
        gain += other.gain;
        hints.append(other.hints);
        covered.append(other.covered);
    }
};

class Hinter {
public:
    explicit Hinter(const Work& work)
        : work_(work), cycles_(time_instructions(work)), word_price_(work.options.small ? 6 : 0.5) {
        int position = 0;
        for (MachineBasicBlock& block : work.function) {
            for (MachineInstr& instruction : block)
                if (work.core.timing(instruction) || instruction.isInlineAsm()) {
                    code_[&block].push_back(&instruction);
                    positions_[&instruction] = position += instruction.isInlineAsm() ? reach : 1;
                }
            find_branches(block);
        }
        stable_sort(branches_, [](const Branch& a, const Branch& b) { return a.gain() > b.gain(); });
    }

    void run() {
        for (const Branch& branch : branches_) {
            const MachineBasicBlock& block = *branch.instruction->getParent();
            const auto index = static_cast<int>(find(code_[&block], branch.instruction) - code_[&block].begin());
            Plan plan = search(branch, block, index, {}, branch.frequency, 0, 0);
            if (Plan outside = before_loop(branch, index); outside.gain > plan.gain)
                plan = std::move(outside);
            apply(branch, plan);
        }
    }

private:
    void find_branches(MachineBasicBlock& block) {
        double reaching = work_.frequency(block);
        for (MachineInstr* instruction : code_[&block]) {
            if (instruction->isInlineAsm() ||
                (!instruction->isBranch() && !instruction->isCall() && !instruction->isReturn()))
                continue;
            const bool conditional = instruction->isBranch() && !instruction->isBarrier();
            const MachineOperand& target = instruction->getOperand(conditional);
            double taken = reaching;
            if (conditional) {
                const auto next = std::next(instruction->getIterator());
                const MachineBasicBlock* otherwise = next != block.instr_end() && next->isUnconditionalBranch()
                                                         ? next->getOperand(0).getMBB()
                                                         : block.getNextNode();
                taken = target.isMBB()                 ? work_.frequency(block, *target.getMBB())
                        : block.isSuccessor(otherwise) ? reaching - work_.frequency(block, *otherwise)
                                                       : 0;
            }
            if (taken > 0.55 * reaching && !(instruction->isCall() && block.succ_empty() && !block.isReturnBlock()))
                branches_.push_back({instruction, &target, reaching, taken / reaching});
            if (conditional)
                reaching -= taken;
        }
    }

    static bool runs_other_hints(const MachineInstr& instruction) {
        return instruction.isCall() || instruction.isInlineAsm();
    }

    /// The best plan for the runs that reach instruction `last` of a block, `flow` times in all. The instruction has
    /// the given lead, and `bonus` is what each run gains in later rounds of a loop.
    Plan search(const Branch& branch, const MachineBasicBlock& block, int last, Lead lead, double flow, double bonus,
                int depth) {
        const ArrayRef<MachineInstr*> code = code_[&block];
        int first = last + 1, ready = 0;
        bool open = true;
        for (; open && first > 0; --first) {
            const MachineInstr& instruction = *code[first - 1];
            const bool makes_target = branch.target->isReg() && &instruction != branch.instruction &&
                                      instruction.definesRegister(branch.target->getReg(), nullptr);
            if (makes_target && !runs_other_hints(instruction))
                ready = cycles_[&instruction] + work_.core.timing(instruction)->latency;
            if (makes_target || covered_.contains(&instruction) ||
                std::abs(positions_[&instruction] - positions_[branch.instruction]) >= reach ||
                (runs_other_hints(instruction) && (depth > 0 || &instruction != branch.instruction))) {
                open = false;
                break;
            }
        }

        Plan best;
        int chosen = last + 1;
        for (int n = last; n >= first; --n) {
            if (cycles_[code[n]] < ready || (n > 0 && code[n - 1]->isTerminator()))
                continue;
            // The hint takes the odd slot of the cycle before, or makes a cycle of its own.
            const int previous = n > 0 ? cycles_[code[n - 1]] : -1;
            const Timing before = n > 0 ? work_.core.timing(*code[n - 1]).value_or(Timing{1}) : Timing{1};
            const int at = std::max(ready, previous + (before.hold ? before.hold : before.pipe));
            const bool free = at < cycles_[code[n]];
            const int cycles = lead.cycles + cycles_[code[last]] - std::min(at, cycles_[code[n]] - 1);
            const int padding = std::max(instructions_between - (lead.instructions + last - n), 0);
            const double delay = (free ? 0.05 : 1) + padding / 2.0;
            const double stall = std::max(hint_cycles - cycles - padding / 2.0, 0.0);
            const double gain = flow * ((2 * branch.taken - 1) * branch_penalty + bonus - branch.taken * stall) -
                                work_.frequency(block) * delay - word_price_ * (1 + padding);
            if (gain > best.gain) {
                best = {gain, {{code[n], padding}}};
                chosen = n;
            }
        }
        if (!code.empty())
            lead = {lead.cycles + cycles_[code[last]], lead.instructions + last};
        if (open && depth < 4 && (lead.cycles < hint_cycles || lead.instructions < instructions_between) &&
            block.pred_size() <= 4) {
            Plan earlier;
            for (const MachineBasicBlock* before : block.predecessors())
                if (before != branch.instruction->getParent())
                    earlier +=
                        search_end(branch, *before, lead,
                                   flow * work_.frequency(*before, block) / work_.frequency(block), bonus, depth + 1);
            if (earlier.gain > best.gain) {
                best = std::move(earlier);
                chosen = 0;
            }
        }
        best.covered.append(code.begin() + chosen, code.begin() + last + 1);
        return best;
    }

    Plan search_end(const Branch& branch, const MachineBasicBlock& block, Lead lead, double flow, double bonus,
                    int depth) {
        const int count = static_cast<int>(code_[&block].size());
        return search(branch, block, count - 1, {lead.cycles + (count > 0), lead.instructions + (count > 0)}, flow,
                      bonus, depth);
    }

    /// One hint before a loop serves all its rounds, but leaves its other branches without.
    Plan before_loop(const Branch& branch, int index) {
        const MachineLoop* loop = work_.loops.getLoopFor(branch.instruction->getParent());
        if (!loop || !loop->isInnermost() || branch.target->isReg())
            return {};
        Plan plan;
        for (const MachineBasicBlock* block : loop->blocks())
            plan.covered.append(code_[block].begin(), code_[block].end());
        if (any_of(plan.covered,
                   [&](const MachineInstr* other) { return runs_other_hints(*other) || covered_.contains(other); }))
            return {};
        for (const Branch& other : branches_)
            if (&other != &branch && loop->contains(other.instruction))
                plan.gain -= other.gain() / 2;

        const MachineBasicBlock& header = *loop->getHeader();
        double entries = 0;
        for (const MachineBasicBlock* before : header.predecessors())
            entries += loop->contains(before) ? 0 : work_.frequency(*before, header);
        const Lead lead{cycles_[branch.instruction], index};
        for (const MachineBasicBlock* before : header.predecessors())
            if (!loop->contains(before) && entries > 0)
                plan += search_end(branch, *before, lead, work_.frequency(*before, header),
                                   branch.gain() / entries - branch.gain() / branch.frequency, 1);
        return plan;
    }

    void apply(const Branch& branch, const Plan& plan) {
        if (plan.hints.empty())
            return;
        MachineFunction& function = work_.function;
        const TargetInstrInfo& instructions = *function.getSubtarget().getInstrInfo();
        MCSymbol* label = function.getContext().createTempSymbol("hinted");
        branch.instruction->setPreInstrSymbol(function, label);
        MachineOperand target = *branch.target;
        if (target.isReg())
            target = MachineOperand::CreateReg(target.getReg(), false, false, false, false, true);
        for (const auto& hint : plan.hints) {
            MachineInstr* before = hint.first;
            if (!covered_.insert(before).second)
                continue;
            const auto add = [&](unsigned opcode) {
                return BuildMI(*before->getParent(), before, before->getDebugLoc(), instructions.get(opcode));
            };
            add(target.isReg() ? SPU::hbr : SPU::hbrr).addSym(label).add(target);
            for (int n = 0; n < hint.second; ++n)
                add(n % 2 ? SPU::lnop : SPU::nop);
        }
        covered_.insert(plan.covered.begin(), plan.covered.end());
    }

    const Work& work_;
    DenseMap<const MachineInstr*, int> cycles_;
    DenseMap<const MachineInstr*, int> positions_;
    std::map<const MachineBasicBlock*, std::vector<MachineInstr*>> code_;
    std::vector<Branch> branches_;
    /// No further hint may go just before these.
    DenseSet<const MachineInstr*> covered_;
    /// The cycles that a word of local store is worth.
    double word_price_;
};

} // namespace

void place_hints(const Work& work) { Hinter(work).run(); }

} // namespace cellar::compiler::spu
