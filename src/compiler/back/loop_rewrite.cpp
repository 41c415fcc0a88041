// Writes a planned loop. Pass 0 is the kernel's first copy; in pass p an operation works for round p + ahead. The
// prologue is the passes before 0, less what would belong to rounds before the first.
#include "compiler/back/loop_body.h"

#include <llvm/CodeGen/MachineSSAUpdater.h>

namespace cellar::compiler {
namespace {

class Rewriter {
public:
    Rewriter(const Work& work, const LoopBody& body, const LoopPlan& plan)
        : work_(work), body_(body), plan_(plan), registers_(work.function.getRegInfo()),
          instructions_(*work.function.getSubtarget().getInstrInfo()), order_(plan.order()) {}

    void run() {
        block_ = prologue_ = add_block();
        body_.entry->ReplaceUsesOfBlockWith(body_.blocks[0], prologue_);
        int stages = 0;
        for (const int n : order_)
            stages = std::max(stages, plan_.ahead(n));
        for (int pass = -stages; pass < 0; ++pass)
            write_pass(pass);
        continue_in(kernel_ = add_block());
        for (int pass = 0; pass < plan_.copies; ++pass)
            write_pass(pass);
        // Completing one phi may ask for another.
        for (std::size_t n = 0; n < unfinished_.size(); ++n) {
            const auto [phi, operation, pass] = unfinished_[n];
            const Register next = in_kernel(operation, pass + plan_.copies);
            MachineInstrBuilder(work_.function, phi).addReg(next).addMBB(block_);
        }
        remove_old_loop();
    }

private:
    struct Exit {
        MachineBasicBlock* block;
        const LoopBody::Turn* turn;
        DenseMap<Register, Register> values;
    };

    MachineBasicBlock* add_block(MachineBasicBlock* after = nullptr) const {
        MachineBasicBlock* header = body_.blocks[0];
        MachineBasicBlock* block = work_.function.CreateMachineBasicBlock(header->getBasicBlock());
        work_.function.insert(after ? std::next(after->getIterator()) : header->getIterator(), block);
        return block;
    }

    void continue_in(MachineBasicBlock* next) {
        block_->addSuccessor(next, BranchProbability::getOne());
        block_ = next;
    }

    bool is_move(int operation) const { return operation >= static_cast<int>(body_.sources.size()); }

    Register before_kernel(int operation, int pass) const {
        if (pass + plan_.ahead(operation) >= 0)
            return values_.at({operation, pass});
        while (is_move(operation))
            operation = plan_.operations[operation].uses[0].producer;
        return body_.sources[operation].initial;
    }

    Register in_kernel(int operation, int pass) {
        if (pass >= 0)
            return values_.at({operation, pass});
        Register& merged = phis_[{operation, pass}];
        if (!merged) {
            const Register first = before_kernel(operation, pass);
            merged = registers_.cloneVirtualRegister(first);
            unfinished_.emplace_back(
                BuildMI(*kernel_, kernel_->begin(), DebugLoc(), instructions_.get(TargetOpcode::PHI), merged)
                    .addReg(first)
                    .addMBB(prologue_),
                operation, pass);
        }
        return merged;
    }

    void write_pass(int pass) {
        for (const int n : order_) {
            if (pass + plan_.ahead(n) < 0)
                continue;
            SmallVector<Register, 3> used;
            for (const auto [producer, rounds] : plan_.operations[n].uses) {
                const int from = pass + plan_.ahead(n) - rounds - plan_.ahead(producer);
                used.push_back(pass < 0 ? before_kernel(producer, from) : in_kernel(producer, from));
            }
            DenseMap<Register, Register> renamed;
            if (!is_move(n))
                for (const auto [old, fresh] : zip(body_.sources[n].registers, used))
                    renamed[old] = fresh;
            if (!is_move(n) && body_.sources[n].turn) {
                write_turn(*body_.sources[n].turn, renamed, n == order_.back() && pass == plan_.copies - 1);
                continue;
            }
            MachineInstr* instruction =
                is_move(n) ? work_.core.make_move(work_.function, plan_.operations[n].timing.pipe, used[0], used[0])
                           : work_.function.CloneMachineInstr(body_.sources[n].instruction);
            for (MachineOperand& operand : instruction->operands()) {
                if (operand.isReg() && operand.isDef())
                    operand.setReg(values_[{n, pass}] = registers_.cloneVirtualRegister(operand.getReg()));
                else
                    rename(operand, renamed);
            }
            mark_from_any_round(work_.function, *instruction);
            if (pass >= 0)
                instruction->setFlag(planned);
            block_->push_back(instruction);
        }
    }

    void rename(MachineOperand& operand, const DenseMap<Register, Register>& renamed) const {
        if (!operand.isReg())
            return;
        const Register fresh = renamed.lookup(operand.getReg());
        registers_.clearKillFlags(operand.getReg());
        operand.setReg(fresh ? fresh : operand.getReg());
        operand.setIsKill(false);
    }

    void write_turn(const LoopBody::Turn& turn, const DenseMap<Register, Register>& renamed, bool last) {
        const DebugLoc place = turn.block->findBranchDebugLoc();
        if (!turn.exit) {
            if (last) {
                instructions_.insertBranch(*block_, kernel_, nullptr, {}, place);
                block_->addSuccessor(kernel_, BranchProbability::getOne());
            }
            return;
        }
        SmallVector<MachineOperand, 2> condition;
        for (const MachineOperand& operand : turn.leaving) {
            condition.push_back(operand.isReg() ? MachineOperand::CreateReg(operand.getReg(), false) : operand);
            rename(condition.back(), renamed);
        }
        MachineBasicBlock* next = last ? kernel_ : add_block(block_);
        MachineBasicBlock* exit = add_block();
        instructions_.insertBranch(*exit, turn.exit, nullptr, {}, place);
        exit->addSuccessor(turn.exit, BranchProbability::getOne());
        exits_.push_back({exit, &turn, renamed});

        instructions_.insertBranch(*block_, exit, next, condition, place);
        block_->getFirstTerminator()->setFlag(planned);
        block_->addSuccessor(exit, turn.chance);
        block_->addSuccessor(next, turn.chance.getCompl());
        if (!last)
            block_ = next;
    }

    void remove_old_loop() {
        for (const Exit& exit : exits_)
            for (MachineInstr& phi : exit.turn->exit->phis())
                for (unsigned n = 1; n < phi.getNumOperands(); n += 2)
                    if (phi.getOperand(n + 1).getMBB() == exit.turn->block)
                        MachineInstrBuilder(work_.function, phi).addReg(phi.getOperand(n).getReg()).addMBB(exit.block);
        SmallVector<Register> old_values;
        for (MachineBasicBlock* block : body_.blocks) {
            for (const MachineInstr& instruction : *block)
                for (const MachineOperand& result : instruction.defs())
                    old_values.push_back(result.getReg());
            while (!block->succ_empty()) {
                for (MachineInstr& phi : (*block->succ_begin())->phis())
                    for (unsigned n = phi.getNumOperands() - 1; n > 0; n -= 2)
                        if (phi.getOperand(n).getMBB() == block) {
                            phi.removeOperand(n);
                            phi.removeOperand(n - 1);
                        }
                block->removeSuccessor(block->succ_begin());
            }
        }
        for (MachineBasicBlock* block : body_.blocks)
            block->clear();
        for (MachineBasicBlock* block : body_.blocks)
            block->eraseFromParent();
        for (const Register old : old_values) {
            registers_.markUsesInDebugValueAsUndef(old);
            MachineSSAUpdater updater(work_.function);
            updater.Initialize(old);
            for (const Exit& exit : exits_)
                if (const Register value = exit.values.lookup(old))
                    updater.AddAvailableValue(exit.block, value);
            for (MachineOperand& use : make_early_inc_range(registers_.use_nodbg_operands(old)))
                updater.RewriteUse(use);
        }
    }

    const Work& work_;
    const LoopBody& body_;
    const LoopPlan& plan_;
    MachineRegisterInfo& registers_;
    const TargetInstrInfo& instructions_;
    std::vector<int> order_;
    MachineBasicBlock *prologue_ = nullptr, *kernel_ = nullptr, *block_ = nullptr;
    /// By operation and pass.
    DenseMap<std::pair<int, int>, Register> values_, phis_;
    std::vector<std::tuple<MachineInstr*, int, int>> unfinished_;
    std::vector<Exit> exits_;
};

} // namespace

void rewrite_loop(const Work& work, const LoopBody& body, const LoopPlan& plan) { Rewriter(work, body, plan).run(); }

} // namespace cellar::compiler
