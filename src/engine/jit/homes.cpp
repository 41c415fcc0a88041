// LLVM's own passes do this too, but give up on functions as large as a region. Here every place is a known offset
// from one pointer, which nothing else can reach, so one walk is enough.
#include "engine/jit/homes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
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

void tidy(llvm::Instruction& access, std::int64_t offset, Contents& contents) {
    const llvm::DataLayout& layout = access.getDataLayout();
    llvm::Type* type = llvm::getLoadStoreType(&access);
    const std::int64_t end = offset + static_cast<std::int64_t>(layout.getTypeStoreSize(type));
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

void tidy_homes(llvm::Function& region) {
    const llvm::Value* state = region.getArg(0);
    llvm::DenseMap<const llvm::BasicBlock*, Contents> at_end;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&region)) {
        Contents contents = at_end.lookup(block->getSinglePredecessor());
        for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
            const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
            std::int64_t offset = 0;
            const auto may_be_state = [&](const llvm::Value* value) {
                llvm::SmallVector<const llvm::Value*, 2> objects;
                if (value->getType()->isPointerTy())
                    llvm::getUnderlyingObjects(value, objects, nullptr, 0);
                return llvm::is_contained(objects, state);
            };
            if (pointer && llvm::GetPointerBaseWithConstantOffset(pointer, offset, region.getDataLayout()) == state)
                tidy(instruction, offset, contents);
            else if (instruction.mayReadOrWriteMemory() && llvm::any_of(instruction.operands(), may_be_state))
                contents.clear();
        }
        for (auto& [offset, content] : contents)
            content.unread = nullptr;
        at_end[block] = std::move(contents);
    }
}

} // namespace cellar::jit
