#include "engine/jit/widen.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>

#include <map>

namespace cellar::jit {
namespace {

using llvm::CallInst;
using llvm::Instruction;
using llvm::Value;
using Group = llvm::SmallVector<CallInst*, 4>;

constexpr unsigned ways = 4;
/// Moving more than this for one call would only add to the values in flight.
constexpr std::size_t most_moved = 16;

llvm::Function* wide_version(const Instruction& instruction) {
    const auto* call = llvm::dyn_cast<CallInst>(&instruction);
    const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
    return callee ? callee->getParent()->getFunction((callee->getName() + "_x4").str()) : nullptr;
}

/// Host arithmetic only sets sticky flags, so while the float mode stays the same its order is free.
bool movable(const Instruction& instruction) {
    const auto* call = llvm::dyn_cast<CallInst>(&instruction);
    return !instruction.mayReadOrWriteMemory() ||
           (call && !call->isInlineAsm() && call->onlyAccessesInaccessibleMemory());
}

/// Makes the call's operands available before `first`, if none of them depends on the group.
bool hoist_operands(CallInst& call, const Group& group) {
    Instruction* first = group.front();
    llvm::SmallSetVector<Instruction*, most_moved> needed;
    needed.insert(&call);
    for (std::size_t n = 0; n < needed.size(); ++n) {
        for (Value* operand : needed[n]->operands()) {
            auto* source = llvm::dyn_cast<Instruction>(operand);
            if (!source || source->getParent() != first->getParent() || source->comesBefore(first))
                continue;
            if (llvm::is_contained(group, source) || !movable(*source) || needed.size() > most_moved)
                return false;
            needed.insert(source);
        }
    }
    auto ordered = needed.takeVector();
    llvm::sort(ordered, [](const Instruction* a, const Instruction* b) { return a->comesBefore(b); });
    for (Instruction* instruction : llvm::drop_end(ordered))
        instruction->moveBefore(first);
    return true;
}

class Widener {
public:
    /// Returns the calls that it has replaced.
    std::vector<CallInst*> run(llvm::BasicBlock& block) {
        std::vector<CallInst*> calls;
        for (Instruction& instruction : block) {
            const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
            if (intrinsic && intrinsic->getIntrinsicID() == llvm::Intrinsic::x86_sse_ldmxcsr)
                merge_all(std::exchange(calls, {}));
            else if (wide_version(instruction))
                calls.push_back(llvm::cast<CallInst>(&instruction));
        }
        merge_all(calls);
        return merged_;
    }

private:
    using Parts = std::vector<Value*>;

    void merge_all(std::vector<CallInst*> calls) {
        while (!calls.empty()) {
            Group group{calls.front()};
            for (CallInst* call : llvm::drop_begin(calls))
                if (group.size() < ways && call->getCalledFunction() == group.front()->getCalledFunction() &&
                    hoist_operands(*call, group))
                    group.push_back(call);
            std::erase_if(calls, [&](CallInst* call) { return llvm::is_contained(group, call); });
            if (group.size() > 1)
                merge(group);
            // Hoisting may have changed their order.
            llvm::sort(calls, [](const CallInst* a, const CallInst* b) { return a->comesBefore(b); });
        }
    }

    void merge(const Group& group) {
        llvm::IRBuilder<> ir(group.front());
        llvm::SmallVector<Value*> arguments;
        for (unsigned argument = 0; argument < group.front()->arg_size(); ++argument) {
            // Spare lanes repeat others, and so raise no flag of their own.
            Parts parts;
            for (unsigned n = 0; n < ways; ++n)
                parts.push_back(group[n % group.size()]->getArgOperand(argument));
            Value*& whole = wholes_[parts];
            if (!whole || !llvm::isa<Instruction>(whole) || !llvm::cast<Instruction>(whole)->comesBefore(group.front()))
                whole = llvm::concatenateVectors(ir, parts);
            arguments.push_back(whole);
        }
        Value* wide = ir.CreateCall(wide_version(*group.front()), arguments);
        Parts results;
        for (unsigned n = 0; n < ways; ++n)
            results.push_back(n < group.size() ? ir.CreateShuffleVector(wide, llvm::createSequentialMask(n * 4, 4, 0))
                                               : results[n % group.size()]);
        wholes_[results] = wide;
        for (unsigned n = 0; n < group.size(); ++n) {
            group[n]->replaceAllUsesWith(results[n]);
            merged_.push_back(group[n]);
        }
    }

    /// Wide values that are known to be made of these parts.
    std::map<Parts, Value*> wholes_;
    std::vector<CallInst*> merged_;
};

} // namespace

void widen_calls(llvm::Function& region) {
    for (llvm::BasicBlock& block : region) {
        for (CallInst* call : Widener().run(block))
            call->eraseFromParent();
    }
}

} // namespace cellar::jit
