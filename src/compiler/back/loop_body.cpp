#include "compiler/back/loop_body.h"

namespace cellar::compiler {
namespace {

constexpr std::size_t largest_body = 700;

class Reader {
public:
    Reader(const Work& work, const MachineLoop& loop)
        : work_(work), loop_(loop), registers_(work.function.getRegInfo()), header_(*loop.getHeader()),
          body_{.entry = loop.getLoopPredecessor()} {}

    std::optional<LoopBody> read() {
        if (!body_.entry || !body_.entry->canSplitCriticalEdge(&header_) || header_.pred_size() != 2 || !follow_chain())
            return {};
        separate_values();
        list_operations();
        for (const MachineInstr& phi : header_.phis()) {
            const int producer = made_by_.at(incoming(phi, true).getReg()).producer;
            made_by_[phi.getOperand(0).getReg()] = {producer, 1};
            body_.sources[producer].initial = incoming(phi, false).getReg();
        }
        link_values();
        link_effects();
        return std::move(body_);
    }

private:
    template <class Phi>
    auto incoming(Phi& phi, bool from_loop) const -> decltype(phi.getOperand(0)) {
        return phi.getOperand(loop_.contains(phi.getOperand(2).getMBB()) == from_loop ? 1 : 3);
    }

    bool is_movable(const MachineInstr& instruction) const {
        if (instruction.isPHI())
            return instruction.getParent() == &header_;
        if (instruction.isDebugInstr() || instruction.isImplicitDef() || instruction.isBranch())
            return true;
        return work_.core.timing(instruction) && !instruction.isCall() && instruction.getNumDefs() <= 1 &&
               (!instruction.hasUnmodeledSideEffects() || work_.core.only_halts(instruction)) &&
               all_of(instruction.operands(),
                      [](const MachineOperand& operand) { return !operand.isReg() || operand.getReg().isVirtual(); });
    }

    bool follow_chain() {
        const TargetInstrInfo& instructions = *work_.function.getSubtarget().getInstrInfo();
        std::size_t size = 0;
        for (MachineBasicBlock* block = &header_; body_.blocks.empty() || block != &header_;) {
            MachineBasicBlock *taken = nullptr, *otherwise = nullptr, *next = nullptr;
            LoopBody::Turn turn{block};
            size += count_if(*block, [](const MachineInstr& instruction) { return !instruction.isDebugInstr(); });
            if (block->hasAddressTaken() || size > largest_body ||
                instructions.analyzeBranch(*block, taken, otherwise, turn.leaving) ||
                !all_of(*block, [&](const MachineInstr& instruction) { return is_movable(instruction); }))
                return false;
            for (MachineBasicBlock* successor : block->successors())
                if (std::exchange(loop_.contains(successor) ? next : turn.exit, successor))
                    return false;
            if (!next)
                return false;
            if (turn.exit) {
                turn.chance = block->getSuccProbability(find(block->successors(), turn.exit));
                if (taken != turn.exit)
                    instructions.reverseBranchCondition(turn.leaving);
            }
            body_.blocks.push_back(block);
            turns_.push_back(turn);
            block = next;
        }
        return true;
    }

    void copy_into(MachineOperand& use, MachineBasicBlock& block, MachineBasicBlock::iterator before) const {
        const Register copy = registers_.cloneVirtualRegister(use.getReg());
        block.insert(before, work_.core.make_move(work_.function, 0, copy, use.getReg()));
        use.setReg(copy);
    }

    /// Gives each phi a value of its own from the loop, and each instruction that overwrites an operand its own copy.
    void separate_values() {
        for (MachineBasicBlock* block : body_.blocks)
            for (MachineInstr& instruction : make_early_inc_range(*block)) {
                if (instruction.isImplicitDef())
                    body_.entry->splice(body_.entry->getFirstTerminator(), block, instruction);
                for (MachineOperand& use : instruction.all_uses())
                    if (use.isTied() && (!registers_.hasOneNonDBGUse(use.getReg()) ||
                                         !loop_.contains(registers_.getVRegDef(use.getReg()))))
                        copy_into(use, *block, instruction);
            }
        DenseSet<Register> taken;
        MachineBasicBlock& latch = *body_.blocks.back();
        for (MachineInstr& phi : header_.phis()) {
            MachineOperand& next = incoming(phi, true);
            const MachineInstr* maker = registers_.getVRegDef(next.getReg());
            if (maker->isPHI() || !loop_.contains(maker) || !taken.insert(next.getReg()).second)
                copy_into(next, latch, latch.getFirstTerminator());
        }
    }

    void list_operations() {
        for (const LoopBody::Turn& turn : turns_) {
            for (MachineInstr& instruction :
                 make_range(turn.block->getFirstNonPHI(), turn.block->getFirstTerminator())) {
                if (instruction.isDebugInstr())
                    continue;
                for (const MachineOperand& result : instruction.defs())
                    made_by_[result.getReg()] = {static_cast<int>(body_.sources.size()), 0};
                body_.sources.push_back({.instruction = &instruction});
                body_.graph.operations.push_back(
                    {work_.core.timing(instruction).value_or(Timing()), !Memory::is_harmless(instruction)});
            }
            if (turn.exit || &turn == &turns_.back()) {
                body_.sources.push_back({.turn = turn});
                body_.graph.operations.push_back({Timing{.pipe = 1}, true});
            }
        }
    }

    void use(int user, Register value) {
        const auto found = made_by_.find(value);
        if (found == made_by_.end() || is_contained(body_.sources[user].registers, value))
            return;
        body_.sources[user].registers.push_back(value);
        body_.graph.operations[user].uses.push_back(found->second);
    }

    void link_values() {
        for (const auto [n, source] : enumerate(body_.sources))
            for (const MachineOperand& operand :
                 source.turn ? ArrayRef(source.turn->leaving)
                             : ArrayRef(source.instruction->operands_begin(), source.instruction->operands_end()))
                if (operand.isReg() && operand.isUse())
                    use(n, operand.getReg());
        for (MachineBasicBlock* block : body_.blocks)
            for (const MachineInstr& instruction : *block)
                for (const MachineOperand& result : instruction.defs())
                    link_uses_outside(result.getReg());
    }

    /// Walks back from each use after the loop, to the exits that must have the value ready.
    void link_uses_outside(Register value) {
        SmallVector<std::pair<const MachineBasicBlock*, const MachineBasicBlock*>> edges;
        SmallPtrSet<const MachineBasicBlock*, 8> seen;
        const auto enter = [&](const MachineBasicBlock* block) {
            if (seen.insert(block).second)
                for (const MachineBasicBlock* before : block->predecessors())
                    edges.emplace_back(before, block);
        };
        for (const MachineOperand& operand : registers_.use_nodbg_operands(value))
            if (const MachineInstr& user = *operand.getParent(); !loop_.contains(&user)) {
                if (user.isPHI())
                    edges.emplace_back(user.getOperand(operand.getOperandNo() + 1).getMBB(), user.getParent());
                else
                    enter(user.getParent());
            }
        while (!edges.empty()) {
            const MachineBasicBlock* from = edges.pop_back_val().first;
            if (!is_contained(body_.blocks, from))
                enter(from);
            else
                use(find_if(body_.sources,
                            [&](const LoopBody::Source& source) { return source.turn && source.turn->block == from; }) -
                        body_.sources.begin(),
                    value);
        }
    }

    void link_effects() {
        Memory memory(work_);
        SmallVector<int> ordered;
        std::optional<int> last_turn;
        auto& orders = body_.graph.orders;
        for (const auto [index, source] : enumerate(body_.sources)) {
            const auto n = static_cast<int>(index);
            if (body_.graph.operations[n].pinned && last_turn)
                orders.push_back({*last_turn, n, 0, 0});
            if (source.turn) {
                for (int earlier = last_turn.value_or(0); earlier < n; ++earlier)
                    if (body_.graph.operations[earlier].pinned)
                        orders.push_back({earlier, n, 0, 0});
                last_turn = n;
            } else if (Memory::is_ordered(*source.instruction)) {
                for (const int earlier : ordered) {
                    const MachineInstr &first = *body_.sources[earlier].instruction, &second = *source.instruction;
                    if (memory.conflict(first, second))
                        orders.push_back({earlier, n, 0, 0});
                    else if (const std::optional<int> rounds = memory.rounds_until_conflict(first, second, loop_))
                        orders.push_back({earlier, n, 0, *rounds});
                    if (const std::optional<int> rounds = memory.rounds_until_conflict(second, first, loop_))
                        orders.push_back({n, earlier, 0, *rounds});
                }
                ordered.push_back(n);
            }
        }
    }

    const Work& work_;
    const MachineLoop& loop_;
    MachineRegisterInfo& registers_;
    MachineBasicBlock& header_;
    LoopBody body_;
    SmallVector<LoopBody::Turn> turns_;
    DenseMap<Register, LoopGraph::Use> made_by_;
};

} // namespace

std::optional<LoopBody> read_loop(const Work& work, const MachineLoop& loop) { return Reader(work, loop).read(); }

} // namespace cellar::compiler
