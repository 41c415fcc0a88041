// LLVM's own passes do this too, but give up on functions as large as a region. Here every place is a known offset
// from one pointer, which nothing else can reach, so one walk is enough.
#include "engine/jit/homes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

#include <map>

namespace cellar::jit {
namespace {

struct Content {
    std::int64_t end;
    llvm::Value* value;
    /// The store that put it there, while nothing has read it.
    llvm::StoreInst* unread = nullptr;
};
/// By offset. They may overlap.
using Contents = std::map<std::int64_t, Content>;

constexpr std::int64_t widest = 64;

/// The offset in the state that an instruction loads or stores, if it is known.
std::optional<std::int64_t> place_of(const llvm::Instruction& access) {
    const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
    std::int64_t offset = 0;
    const bool known = pointer && llvm::GetPointerBaseWithConstantOffset(pointer, offset, access.getDataLayout()) ==
                                      access.getFunction()->getArg(0);
    return known ? std::optional(offset) : std::nullopt;
}

std::int64_t end_of(llvm::Instruction& access, std::int64_t offset) {
    return offset + static_cast<std::int64_t>(access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access)));
}

bool may_reach_state(const llvm::Instruction& instruction) {
    return instruction.mayReadOrWriteMemory() && llvm::any_of(instruction.operands(), [&](const llvm::Value* value) {
               llvm::SmallVector<const llvm::Value*, 2> objects;
               if (value->getType()->isPointerTy())
                   llvm::getUnderlyingObjects(value, objects, nullptr, 0);
               return llvm::is_contained(objects, instruction.getFunction()->getArg(0));
           });
}

using Accesses = llvm::SmallVector<llvm::Instruction*, 4>;

/// Moves a place into a variable for as long as a loop runs.
void promote(const llvm::Loop& loop, llvm::ArrayRef<llvm::BasicBlock*> exits, std::int64_t offset,
             const Accesses& accesses) {
    llvm::Function& region = *loop.getHeader()->getParent();
    llvm::Type* type = llvm::getLoadStoreType(accesses[0]);
    llvm::IRBuilder<> ir(&region.front().front());
    llvm::Value* variable = ir.CreateAlloca(type);
    llvm::Value* home = ir.CreateConstInBoundsGEP1_64(ir.getInt8Ty(), region.getArg(0), offset);
    const llvm::Align alignment = llvm::getLoadStoreAlignment(accesses[0]);
    ir.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
    ir.CreateStore(ir.CreateAlignedLoad(type, home, alignment), variable);
    for (llvm::Instruction* access : accesses)
        access->setOperand(llvm::isa<llvm::StoreInst>(access), variable);
    for (llvm::BasicBlock* exit : exits) {
        ir.SetInsertPoint(exit->getFirstInsertionPt());
        ir.CreateAlignedStore(ir.CreateLoad(type, variable), home, alignment);
    }
}

void promote(const llvm::Loop& loop, const llvm::DominatorTree& dominators) {
    constexpr std::size_t most_exits = 12;
    llvm::SmallVector<llvm::BasicBlock*> exits, exiting;
    loop.getUniqueExitBlocks(exits);
    loop.getExitingBlocks(exiting);
    if (!loop.isLoopSimplifyForm() || exiting.size() > most_exits)
        return;
    std::map<std::int64_t, Accesses> places;
    std::map<std::int64_t, std::int64_t> owners; // of each byte, or -1 if it has several
    for (llvm::BasicBlock* block : loop.blocks())
        for (llvm::Instruction& access : *block) {
            const std::optional<std::int64_t> offset = place_of(access);
            if (!offset && may_reach_state(access))
                return;
            if (!offset)
                continue;
            places[*offset].push_back(&access);
            for (std::int64_t byte = *offset; byte < end_of(access, *offset); ++byte)
                if (std::int64_t& owner = owners.try_emplace(byte, *offset).first->second; owner != *offset)
                    owner = -1;
        }
    for (const auto& [offset, accesses] : places) {
        const std::int64_t at = offset, end = end_of(*accesses[0], at);
        const bool whole =
            llvm::all_of(accesses, [&](llvm::Instruction* access) { return end_of(*access, at) == end; }) &&
            llvm::all_of(llvm::seq(at, end), [&](std::int64_t byte) { return owners[byte] == at; });
        // A value that is only written would tie up a register until the next exit, unless no exit comes before it.
        const bool read = llvm::any_of(accesses, llvm::IsaPred<llvm::LoadInst>);
        const auto gains = [&](const llvm::Instruction* access) {
            return llvm::isa<llvm::StoreInst>(access) &&
                   (read || llvm::all_of(exiting, [&](const llvm::BasicBlock* last) {
                        return dominators.dominates(access->getParent(), last);
                    }));
        };
        if (whole && llvm::any_of(accesses, gains))
            promote(loop, exits, at, accesses);
    }
}

void tidy(llvm::Instruction& access, std::int64_t offset, Contents& contents) {
    llvm::Type* type = llvm::getLoadStoreType(&access);
    const std::int64_t end = end_of(access, offset);
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&access);
    if (const auto same = contents.find(offset);
        !store && same != contents.end() && llvm::CastInst::isBitCastable(same->second.value->getType(), type)) {
        access.replaceAllUsesWith(llvm::IRBuilder<>(&access).CreateBitCast(same->second.value, type));
        access.eraseFromParent();
        return;
    }
    for (auto other = contents.lower_bound(offset - widest); other != contents.end() && other->first < end;) {
        Content& content = other->second;
        if (content.end > offset && store && content.unread && other->first >= offset && content.end <= end)
            content.unread->eraseFromParent();
        if (content.end > offset)
            content.unread = nullptr;
        other = content.end > offset && store ? contents.erase(other) : std::next(other);
    }
    contents[offset] = {end, store ? store->getValueOperand() : &access, store};
}

} // namespace

void promote_homes(llvm::Function& region) {
    const llvm::DominatorTree dominators(region);
    const llvm::LoopInfo loops(dominators);
    for (const llvm::Loop* loop : loops.getLoopsInPreorder())
        if (loop->isInnermost())
            promote(*loop, dominators);
}

void tidy_homes(llvm::Function& region) {
    llvm::DenseMap<const llvm::BasicBlock*, Contents> at_end;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&region)) {
        Contents contents = at_end.lookup(block->getSinglePredecessor());
        for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
            if (const std::optional<std::int64_t> offset = place_of(instruction))
                tidy(instruction, *offset, contents);
            else if (may_reach_state(instruction))
                contents.clear();
        }
        for (auto& [offset, content] : contents)
            content.unread = nullptr;
        at_end[block] = std::move(contents);
    }
}

} // namespace cellar::jit
