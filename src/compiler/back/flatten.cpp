// A branch that goes the wrong way costs as much as thirty instructions, and loads never fault. So a short conditional
// block is better run every time, with selects to keep or drop what it did.
#include "compiler/back/passes.h"

#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace cellar::compiler {
namespace {

class Flattener {
public:
    Flattener(Function& function, function_ref<std::optional<int>(const Instruction&)> latency, Stores stores)
        : function_(function), latency_(latency), stores_(stores) {}

    bool run() {
        const DominatorTree dominators(function_);
        const LoopInfo loops(dominators);
        const BranchProbabilityInfo estimates(function_, loops);
        // Before vectorising, only what may make an inner loop straight is of use.
        const auto is_wanted = [&](BasicBlock* block) {
            const Loop* loop = loops.getLoopFor(block);
            return stores_ != Stores::rewrite || (loop && loop->isInnermost() && loop->getExitingBlock());
        };
        for (const BasicBlock& block : function_)
            if (succ_size(&block) == 2)
                chances_[block.getTerminator()] =
                    1.0 * estimates.getEdgeProbability(&block, 0U).getNumerator() / BranchProbability::getDenominator();
        bool changed = false;
        // Inner choices first, so that outer ones see what they would take on.
        SmallVector<WeakVH> blocks;
        copy_if(post_order(&function_), std::back_inserter(blocks), is_wanted);
        for (const WeakVH& handle : blocks)
            while (auto* branch = handle ? dyn_cast<BranchInst>(cast<BasicBlock>(handle)->getTerminator()) : nullptr) {
                if (!branch->isConditional() ||
                    !(flatten_arms(*branch) || join_tests(*branch, 0) || join_tests(*branch, 1)))
                    break;
                changed = true;
            }
        return changed;
    }

private:
    /// The block's branch, if the block can be folded into the one before.
    static BranchInst* branch_of_side(BasicBlock* side, const BranchInst& head) {
        const bool private_to_head = side->getSinglePredecessor() == head.getParent() && side != head.getParent();
        return private_to_head && !side->hasAddressTaken() && side->phis().empty()
                   ? dyn_cast<BranchInst>(side->getTerminator())
                   : nullptr;
    }

    double chance(const BranchInst& branch, unsigned side) const {
        return side == 0 ? chances_.at(&branch) : 1 - chances_.at(&branch);
    }

    void set_chance(BranchInst& branch, double first) {
        chances_[&branch] = first;
        const auto weight = static_cast<std::uint32_t>(1e6 * first);
        branch.setMetadata(LLVMContext::MD_prof,
                           MDBuilder(branch.getContext()).createBranchWeights(weight + 1, 1'000'001 - weight));
    }

    bool may_store(const Instruction& instruction) const {
        const auto* store = dyn_cast<StoreInst>(&instruction);
        return !store || stores_ == Stores::divert ||
               (stores_ == Stores::rewrite &&
                is_in_use(*store, *store->getParent()->getSinglePredecessor()->getTerminator()));
    }

    /// Roughly the cycles that running the blocks adds: the longer of their critical path and their count.
    std::optional<int> cost(ArrayRef<BasicBlock*> sides) const {
        DenseMap<const Value*, int> done_at;
        int count = 0, longest = 0;
        for (const BasicBlock* side : make_filter_range(sides, std::identity()))
            for (const Instruction& instruction : drop_end(*side)) {
                if (isAssumeLikeIntrinsic(&instruction) && instruction.use_empty() &&
                    !instruction.isLifetimeStartOrEnd())
                    continue;
                const std::optional<int> latency = latency_(instruction);
                if (!latency || instruction.isVolatile() || instruction.isAtomic() || !may_store(instruction))
                    return {};
                int start = 0;
                for (const Value* operand : instruction.operands())
                    start = std::max(start, done_at.lookup(operand));
                longest = std::max(longest, done_at[&instruction] = start + *latency);
                count += isa<StoreInst>(instruction) ? 10 : isa<LoadInst>(instruction) ? 2 : *latency > 0;
            }
        return std::max(count, longest);
    }

    /// A predictable branch is cheap.
    static bool is_worthwhile(std::optional<int> cost, double least_chance, int limit) {
        return cost && *cost <= (least_chance < 0.05 ? 2 : limit);
    }

    /// Whether the program has just touched these bytes, so that writing them back unchanged disturbs no transfer.
    static bool is_in_use(const StoreInst& store, const Instruction& head) {
        int distance = 0;
        // Stores of different types may be reordered, so only the last can vouch for what memory holds.
        bool passed_store = false;
        for (const Instruction* earlier = head.getPrevNonDebugInstruction(); earlier && ++distance < 100;
             earlier = earlier->getPrevNonDebugInstruction()) {
            if (isa<CallInst>(earlier) && earlier->mayWriteToMemory())
                return false;
            if (getLoadStorePointerOperand(earlier) == store.getPointerOperand() &&
                getLoadStoreType(const_cast<Instruction*>(earlier)) == store.getValueOperand()->getType())
                return !earlier->hasMetadata(speculated) && !(passed_store && isa<StoreInst>(earlier)) &&
                       getLoadStoreAlignment(const_cast<Instruction*>(earlier)) >= store.getAlign();
            passed_store |= isa<StoreInst>(earlier);
        }
        return false;
    }

    void guard(StoreInst& store, BranchInst& head, bool when, bool in_use) {
        IRBuilder<> builder(&store);
        const auto choose = [&](Value* real, Value* otherwise) {
            return builder.CreateSelect(head.getCondition(), when ? real : otherwise, when ? otherwise : real);
        };
        if (in_use) {
            LoadInst* old = builder.CreateAlignedLoad(store.getValueOperand()->getType(), store.getPointerOperand(),
                                                      store.getAlign());
            // The memory may now hold a value of another type.
            store.setAAMetadata(AAMDNodes());
            old->setMetadata(speculated, MDNode::get(old->getContext(), {}));
            store.setOperand(0, choose(store.getValueOperand(), old));
            return;
        }
        if (!sink_)
            sink_ = new AllocaInst(ArrayType::get(builder.getInt8Ty(), Core::line_size), 0, nullptr,
                                   Align(Core::line_size), "", function_.getEntryBlock().begin());
        store.setOperand(1, choose(store.getPointerOperand(), sink_));
    }

    /// Moves the work of one of a branch's successors to before the branch.
    void hoist(BranchInst& head, unsigned side) {
        BasicBlock& block = *head.getSuccessor(side);
        for (Instruction& instruction :
             make_early_inc_range(make_range(block.begin(), block.getTerminator()->getIterator()))) {
            if (isAssumeLikeIntrinsic(&instruction) && instruction.use_empty()) {
                instruction.eraseFromParent();
                continue;
            }
            auto* store = dyn_cast<StoreInst>(&instruction);
            const bool in_use = store && is_in_use(*store, head);
            instruction.dropDbgRecords();
            instruction.moveBefore(&head);
            if (store)
                guard(*store, head, side == 0, in_use);
            instruction.dropUBImplyingAttrsAndUnknownMetadata(
                {LLVMContext::MD_tbaa, LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
            if (auto* load = dyn_cast<LoadInst>(&instruction)) {
                const std::uint64_t size = load->getDataLayout().getTypeStoreSize(load->getType());
                load->setAlignment(Align(isPowerOf2_64(size) && load->getAlign() >= size ? size : 1));
            }
            if (instruction.mayReadOrWriteMemory() && !in_use) {
                instruction.setMetadata(speculated, MDNode::get(head.getContext(), {}));
                function_.addFnAttr(Attribute::NullPointerIsValid);
            }
        }
    }

    /// An `if`, with or without an `else`.
    bool flatten_arms(BranchInst& head) {
        std::array<BasicBlock*, 2> arms{}, ends{head.getSuccessor(0), head.getSuccessor(1)};
        for (const unsigned side : {0, 1})
            if (const BranchInst* jump = branch_of_side(ends[side], head); jump && jump->isUnconditional())
                arms[side] = std::exchange(ends[side], jump->getSuccessor(0));
        if (ends[0] != ends[1] || (!arms[0] && !arms[1]) ||
            !is_worthwhile(cost(arms), std::min(chance(head, 0), chance(head, 1)), 32))
            return false;
        BasicBlock *block = head.getParent(), *join = ends[0];
        for (const unsigned side : {0, 1})
            if (arms[side])
                hoist(head, side);
        IRBuilder<> builder(&head);
        for (PHINode& phi : join->phis()) {
            Value *first = phi.getIncomingValueForBlock(arms[0] ? arms[0] : block),
                  *second = phi.getIncomingValueForBlock(arms[1] ? arms[1] : block);
            phi.removeIncomingValueIf(
                [&](unsigned n) {
                    return phi.getIncomingBlock(n) == block || is_contained(arms, phi.getIncomingBlock(n));
                },
                false);
            phi.addIncoming(first == second ? first : builder.CreateSelect(head.getCondition(), first, second), block);
        }
        builder.CreateBr(join)->copyMetadata(*(arms[0] ? arms[0] : arms[1])->getTerminator(), LLVMContext::MD_loop);
        head.eraseFromParent();
        for (BasicBlock* arm : arms)
            if (arm)
                arm->eraseFromParent();
        MergeBlockIntoPredecessor(join);
        return true;
    }

    /// `a || b` and `a && b`: two tests with a destination in common become one.
    bool join_tests(BranchInst& head, unsigned side) {
        BasicBlock *block = head.getParent(), *second = head.getSuccessor(side), *common = head.getSuccessor(1 - side);
        BranchInst* test = branch_of_side(second, head);
        if (!test || !test->isConditional() || !is_contained(test->successors(), common))
            return false;
        const unsigned onward = test->getSuccessor(0) == common;
        BasicBlock* other = test->getSuccessor(onward);
        if (other == common || chance(head, 1 - side) < 0.01 || !is_worthwhile(cost(second), chance(head, side), 28))
            return false;
        hoist(head, side);
        IRBuilder<> builder(&head);
        const auto holds = [&](const BranchInst& branch, unsigned way) {
            return way == 0 ? branch.getCondition() : builder.CreateNot(branch.getCondition());
        };
        Value* first_passes = holds(head, side);
        for (PHINode& phi : common->phis()) {
            Value *early = phi.getIncomingValueForBlock(block), *late = phi.removeIncomingValue(second, false);
            phi.setIncomingValueForBlock(block,
                                         early == late ? early : builder.CreateSelect(first_passes, late, early));
        }
        other->replacePhiUsesWith(second, block);
        BranchInst* joined = builder.CreateCondBr(builder.CreateAnd(first_passes, holds(*test, onward)), other, common);
        joined->copyMetadata(*test, LLVMContext::MD_loop);
        set_chance(*joined, chance(head, side) * chance(*test, onward));
        head.eraseFromParent();
        second->eraseFromParent();
        return true;
    }

    Function& function_;
    function_ref<std::optional<int>(const Instruction&)> latency_;
    Stores stores_;
    /// Of each branch going to its first successor.
    DenseMap<const Instruction*, double> chances_;
    /// Where stores go that should not have happened.
    AllocaInst* sink_ = nullptr;
};

} // namespace

bool flatten_branches(Function& function, function_ref<std::optional<int>(const Instruction&)> latency, Stores stores) {
    return Flattener(function, latency, stores).run();
}

} // namespace cellar::compiler
