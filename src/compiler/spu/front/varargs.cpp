#include "compiler/spu/front/varargs.h"

#include "compiler/front/intercept.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <llvm/IR/IRBuilder.h>

namespace cellar::compiler::spu {

EXPOSE(clang::ASTContext, BuiltinVaListDecl, clang::TypedefDecl*, va_list_of);

void declare_va_list(clang::ASTContext& context) {
    clang::RecordDecl* tag = context.buildImplicitRecord("__va_list_tag");
    tag->startDefinition();
    for (const char* name : {"__args", "__skip"}) {
        auto* field = clang::FieldDecl::Create(context, tag, {}, {}, &context.Idents.get(name), context.VoidPtrTy,
                                               nullptr, nullptr, false, clang::ICIS_NoInit);
        field->setAccess(clang::AS_public);
        // With no number, `aligned` means a quadword.
        field->addAttr(clang::AlignedAttr::CreateImplicit(context, true, nullptr));
        tag->addDecl(field);
    }
    tag->completeDefinition();
    context.VaListTagDecl = tag;
    const clang::QualType list = context.getConstantArrayType(context.getRecordType(tag), llvm::APInt(32, 1), nullptr,
                                                              clang::ArraySizeModifier::Normal, 0);
    va_list_of(context) = context.buildImplicitTypedef(list, "__builtin_va_list");
}

llvm::Value* next_argument(llvm::IRBuilderBase& builder, llvm::Value* list, llvm::Value* size) {
    const llvm::Align quadword(16);
    const auto load_pointer = [&](unsigned offset) {
        llvm::Value* field = builder.CreateInBoundsPtrAdd(list, builder.getInt32(offset));
        return builder.CreateAlignedLoad(builder.getPtrTy(), field, quadword);
    };
    llvm::Value* next = load_pointer(0);
    llvm::Value* frame = load_pointer(16);
    llvm::Value* room = builder.CreateAnd(builder.CreateAdd(size, builder.getInt32(15)), builder.getInt32(-16));
    // An argument that did not fit in the remaining registers is wholly on the stack.
    llvm::Value* straddles = builder.CreateAnd(builder.CreateICmpULE(next, frame),
                                               builder.CreateICmpUGT(builder.CreatePtrAdd(next, room), frame));
    llvm::Value* address = builder.CreateSelect(straddles, builder.CreatePtrAdd(frame, builder.getInt32(32)), next);
    builder.CreateAlignedStore(builder.CreatePtrAdd(address, room), list, quadword);
    builder.CreateAlignmentAssumption(builder.GetInsertBlock()->getDataLayout(), address, quadword.value());
    return address;
}

} // namespace cellar::compiler::spu
