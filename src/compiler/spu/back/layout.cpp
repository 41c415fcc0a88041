// Alignment of variables and of vector accesses.
#include "compiler/code_options.h"
#include "compiler/spu/back/steps.h"

namespace cellar::compiler::spu {
namespace {

constexpr Align quadword = Align::Constant<16>();

bool starts_quadword(const GlobalVariable& variable) {
    if (variable.getName().starts_with("llvm."))
        return false;
    // Symbols that a linker script defines are declared as a char or as an array without a size.
    if (variable.isDeclaration())
        return variable.getValueType()->isSized() &&
               variable.getDataLayout().getTypeAllocSize(variable.getValueType()) > 1;
    // The linker may be gathering an array from the variables of a section.
    const StringRef section = variable.getSection();
    return !variable.hasAttribute(own_alignment) && !section.ends_with("_array") && section != ".ctors" &&
           section != ".dtors";
}

} // namespace

void align_variables(Module& module) {
    for (GlobalVariable& variable : module.globals())
        if (starts_quadword(variable))
            variable.setAlignment(std::max(variable.getAlign().valueOrOne(), quadword));
    // A coroutine's variables are packed into its frame, where the library finds the promise by its type's alignment.
    for (Function& function : module)
        for (Instruction& instruction : instructions(function))
            if (auto* slot = dyn_cast<AllocaInst>(&instruction); slot && !function.isPresplitCoroutine())
                slot->setAlignment(std::max(slot->getAlign(), quadword));
}

bool round_vector_addresses(Function& function) {
    const DataLayout& layout = function.getDataLayout();
    bool changed = false;
    for (Instruction& access : instructions(function)) {
        Value* pointer = getLoadStorePointerOperand(&access);
        if (!pointer || getLoadStoreAlignment(&access) < quadword ||
            getLoadStoreType(&access)->getPrimitiveSizeInBits() != 128)
            continue;
        const KnownBits low = computeKnownBits(pointer, layout).trunc(4);
        if (!low.isConstant() || low.isZero())
            continue;
        IRBuilder<> builder(&access);
        access.setOperand(isa<StoreInst>(access),
                          builder.CreatePtrAdd(pointer, builder.getInt(-low.getConstant().zext(32))));
        changed = true;
    }
    return changed;
}

bool align_large_slots(Function& function) {
    bool changed = false;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        auto* slot = dyn_cast<AllocaInst>(&instruction);
        if (!slot || slot->getAlign() <= quadword)
            continue;
        IRBuilder<> builder(slot);
        const unsigned slack = slot->getAlign().value() - quadword.value();
        Value* size =
            builder.CreateMul(builder.CreateZExtOrTrunc(slot->getArraySize(), builder.getInt32Ty()),
                              builder.getInt32(function.getDataLayout().getTypeAllocSize(slot->getAllocatedType())));
        AllocaInst* room = builder.CreateAlloca(builder.getInt8Ty(), builder.CreateAdd(size, builder.getInt32(slack)));
        room->setAlignment(quadword);
        for (User* user : slot->users())
            if (auto* marker = dyn_cast<LifetimeIntrinsic>(user))
                marker->setArgOperand(0, builder.getInt64(-1));
        slot->replaceUsesWithIf(room, [](Use& use) { return isa<LifetimeIntrinsic>(use.getUser()); });
        slot->replaceAllUsesWith(builder.CreateIntrinsic(
            builder.getPtrTy(), Intrinsic::ptrmask,
            {builder.CreatePtrAdd(room, builder.getInt32(slack)), builder.getInt32(-slot->getAlign().value())}));
        slot->eraseFromParent();
        changed = true;
    }
    return changed;
}

} // namespace cellar::compiler::spu
