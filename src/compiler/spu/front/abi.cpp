// A struct, union or complex value travels as its image in memory, cut into quadwords and padded at the end. Functions
// and calls are each rewritten from their own attributes, so calls through pointers or without prototypes need no care.
#include "compiler/spu/front/abi.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>

namespace cellar::compiler::spu {
namespace {

using namespace llvm;

constexpr unsigned quadword_size = 16, argument_registers = 72;
constexpr Align quadword_alignment = Align::Constant<quadword_size>();

/// An argument or a result.
struct Item {
    Type* before = nullptr; ///< the value's type, or that of what it points to
    Type* after = nullptr;  ///< null if it stays as it is
    std::uint64_t size = 0;
    bool in_memory = false;
    Align alignment;

    bool vanishes() const { return after && size == 0; }
    bool is_bit_cast() const { return !in_memory && before->getPrimitiveSizeInBits() == 128; }
};

Item classify(Type* type, Type* pointee, MaybeAlign alignment, const DataLayout& layout) {
    Item item{.before = pointee ? pointee : type, .in_memory = pointee != nullptr, .alignment = alignment.valueOrOne()};
    const bool odd_vector = type->isVectorTy() && layout.getTypeSizeInBits(type) != 128;
    if (!pointee && !odd_vector && !type->isIntegerTy(128))
        return item;
    item.size = layout.getTypeAllocSize(item.before);
    const std::uint64_t count = divideCeil(item.size, quadword_size);
    if (pointee && count > argument_registers)
        return {};
    Type* quadword = FixedVectorType::get(Type::getInt32Ty(type->getContext()), 4);
    item.after = count == 1 ? quadword : ArrayType::get(quadword, count);
    return item;
}

/// How one function, or one call, changes. The arguments of a call include the variadic ones.
struct Signature {
    Signature(FunctionType* old, ArrayRef<Type*> given, AttributeList marks, const DataLayout& layout) {
        LLVMContext& context = old->getContext();
        result = classify(old->getReturnType(), marks.getParamStructRetType(0), marks.getParamAlignment(0), layout);
        changes = result.after;

        SmallVector<Type*> types;
        SmallVector<AttributeSet> kept;
        for (unsigned n = first(); n < given.size(); ++n) {
            const Item item = classify(given[n], marks.getParamByValType(n), marks.getParamAlignment(n), layout);
            arguments.push_back(item);
            changes |= item.after != nullptr;
            if (item.vanishes())
                continue;
            if (n < old->getNumParams())
                types.push_back(item.after ? item.after : given[n]);
            const AttributeSet own = marks.getParamAttrs(n).removeAttribute(context, Attribute::Returned);
            kept.push_back(item.after ? AttributeSet() : own);
        }
        Type* returned = result.vanishes() ? Type::getVoidTy(context) : result.after;
        type = FunctionType::get(returned ? returned : old->getReturnType(), types, old->isVarArg());
        attributes =
            AttributeList::get(context, marks.getFnAttrs(), result.after ? AttributeSet() : marks.getRetAttrs(), kept);
    }

    /// The index of the first true argument, after any pointer to the result.
    unsigned first() const { return result.in_memory; }

    Item result;
    SmallVector<Item> arguments;
    FunctionType* type;
    AttributeList attributes;
    bool changes;
};

/// Converts through stack slots, which SROA then removes.
class Converter : public IRBuilder<> {
public:
    using IRBuilder::IRBuilder;

    /// From the value, or the address if it is in memory.
    Value* pack(const Item& item, Value* source) {
        if (item.is_bit_cast())
            return CreateBitCast(source, item.after);
        Value* copy = slot(item);
        if (item.in_memory)
            CreateMemCpy(copy, quadword_alignment, source, item.alignment, getInt32(item.size));
        else
            CreateAlignedStore(source, copy, quadword_alignment);
        return CreateAlignedLoad(item.after, copy, quadword_alignment);
    }

    /// Gives the value, or the address of a copy if it belongs in memory.
    Value* unpack(const Item& item, Value* quadwords) {
        if (item.is_bit_cast())
            return CreateBitCast(quadwords, item.before);
        Value* copy = slot(item);
        if (quadwords)
            CreateAlignedStore(quadwords, copy, quadword_alignment);
        return item.in_memory ? copy : CreateAlignedLoad(item.before, copy, quadword_alignment);
    }

private:
    Value* slot(const Item& item) {
        BasicBlock& entry = GetInsertBlock()->getParent()->getEntryBlock();
        return new AllocaInst(item.after, 0, nullptr, std::max(item.alignment, quadword_alignment), "", entry.begin());
    }
};

bool rewrite(CallInst& call) {
    if (call.isInlineAsm() || isa<IntrinsicInst>(call))
        return false;
    const SmallVector<Type*> given(map_range(call.args(), [](const Use& argument) { return argument->getType(); }));
    const Signature signature(call.getFunctionType(), given, call.getAttributes(), call.getDataLayout());
    if (!signature.changes)
        return false;

    Converter build(&call);
    SmallVector<Value*> arguments;
    for (const auto [item, argument] : zip(signature.arguments, drop_begin(call.args(), signature.first())))
        if (!item.vanishes())
            arguments.push_back(item.after ? build.pack(item, argument) : argument.get());
    CallInst* fresh = build.CreateCall(signature.type, call.getCalledOperand(), arguments);
    fresh->setAttributes(signature.attributes);
    fresh->setCallingConv(call.getCallingConv());
    fresh->setTailCallKind(call.getTailCallKind());

    const Item& result = signature.result;
    if (!result.in_memory)
        call.replaceAllUsesWith(result.after ? build.unpack(result, fresh) : fresh);
    else if (!result.vanishes())
        build.CreateMemCpy(call.getArgOperand(0), result.alignment, build.unpack(result, fresh), quadword_alignment,
                           build.getInt32(result.size));
    if (result.after && fresh->isMustTailCall())
        fresh->setTailCallKind(CallInst::TCK_None);
    call.eraseFromParent();
    return true;
}

void move_body(Function& old, Function& fresh, const Signature& signature) {
    fresh.splice(fresh.begin(), &old);
    Converter build(&fresh.getEntryBlock(), fresh.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    build.SetCurrentDebugLocation({});
    Argument* next = fresh.arg_begin();
    for (const auto [item, argument] : zip(signature.arguments, drop_begin(old.args(), signature.first()))) {
        Value* incoming = item.vanishes() ? nullptr : next++;
        argument.replaceAllUsesWith(item.after ? build.unpack(item, incoming) : incoming);
    }

    const Item& result = signature.result;
    Value* memory = result.in_memory ? build.unpack(result, nullptr) : nullptr;
    if (memory) {
        old.getArg(0)->replaceAllUsesWith(memory);
        // A tail call may not see this frame, where the result now is.
        for (Instruction& instruction : instructions(fresh))
            if (auto* call = dyn_cast<CallInst>(&instruction))
                call->setTailCallKind(CallInst::TCK_None);
    }
    if (!result.after || result.vanishes())
        return;
    for (BasicBlock& block : fresh) {
        auto* exit = dyn_cast<ReturnInst>(block.getTerminator());
        if (!exit)
            continue;
        build.SetInsertPoint(exit);
        build.CreateRet(memory ? build.CreateAlignedLoad(result.after, memory, quadword_alignment)
                               : build.pack(result, exit->getReturnValue()));
        exit->eraseFromParent();
    }
}

/// Returns the function that replaces `old`, or null.
Function* rewrite(Function& old) {
    if (old.isIntrinsic())
        return nullptr;
    FunctionType* type = old.getFunctionType();
    const Signature signature(type, type->params(), old.getAttributes(), old.getDataLayout());
    if (!signature.changes)
        return nullptr;
    Function* fresh = Function::Create(signature.type, old.getLinkage());
    old.getParent()->getFunctionList().insert(old.getIterator(), fresh);
    fresh->copyAttributesFrom(&old);
    fresh->setAttributes(signature.attributes);
    fresh->setComdat(old.getComdat());
    fresh->copyMetadata(&old, 0);
    fresh->takeName(&old);
    if (!old.isDeclaration())
        move_body(old, *fresh, signature);
    old.replaceAllUsesWith(fresh);
    old.eraseFromParent();
    return fresh;
}

/// No other pass is needed, and most would fold floats as IEEE does.
void remove_slots(Function& function) {
    FunctionAnalysisManager analyses;
    analyses.registerPass([] { return PassInstrumentationAnalysis(); });
    analyses.registerPass([] { return DominatorTreeAnalysis(); });
    analyses.registerPass([] { return AssumptionAnalysis(); });
    analyses.registerPass([] { return TargetIRAnalysis(); });
    SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
}

} // namespace

void follow_abi(Module& module, const CodeOptions& options) {
    for (Function& old : make_early_inc_range(module)) {
        bool changed = false;
        for (Instruction& instruction : make_early_inc_range(instructions(old)))
            if (auto* call = dyn_cast<CallInst>(&instruction))
                changed |= rewrite(*call);
        Function* fresh = rewrite(old);
        Function& function = fresh ? *fresh : old;
        if ((changed || fresh) && options.level > 0 && !function.isDeclaration())
            remove_slots(function);
    }
}

} // namespace cellar::compiler::spu
