#include "compiler/spu/front/stack_pointer.h"

#include "compiler/front/intercept.h"
#include "compiler/spu/front/target.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/Sema.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cellar::compiler::spu {
namespace {

using namespace llvm;

/// The annotation that leads from the source to the IR.
constexpr StringRef mark = "stack pointer";

bool is_mark(const Instruction& instruction) {
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    StringRef text;
    return call && call->getIntrinsicID() == Intrinsic::var_annotation &&
           getConstantStringInfo(call->getArgOperand(1), text) && text == mark;
}

void redirect(Instruction& use) {
    IRBuilder<> builder(&use);
    if (auto* store = dyn_cast<StoreInst>(&use)) {
        Value* value = store->getValueOperand();
        auto* type = FunctionType::get(builder.getVoidTy(), value->getType(), false);
        builder.CreateCall(InlineAsm::get(type, "ori $$1, $0, 0", "r,~{memory}", true), value);
    } else if (isa<LoadInst>(use)) {
        auto* type = FunctionType::get(use.getType(), false);
        use.replaceAllUsesWith(builder.CreateCall(InlineAsm::get(type, "ori $0, $$1, 0", "=r", true)));
    }
}

} // namespace

INTERCEPT("_ZN5clang4Sema19FinalizeDeclarationEPNS_4DeclE", void, finish_declaration, clang::Sema& sema,
          clang::Decl* declaration) {
    real_finish_declaration(sema, declaration);
    auto* variable = dyn_cast_or_null<clang::VarDecl>(declaration);
    if (!variable || !variable->isLocalVarDecl() || variable->getStorageClass() != clang::SC_Register)
        return;
    const auto* label = variable->getAttr<clang::AsmLabelAttr>();
    if (!label || register_number(label->getLabel()) != register_number("sp"))
        return;
    variable->addAttr(clang::AnnotateAttr::CreateImplicit(sema.Context, mark, nullptr, 0));
    variable->addAttr(clang::UninitializedAttr::CreateImplicit(sema.Context));
}

void follow_stack_pointer(Module& module) {
    SmallVector<Instruction*> marks;
    for (Function& function : module)
        append_range(marks, make_pointer_range(make_filter_range(instructions(function), is_mark)));
    for (Instruction* found : marks) {
        for (User* user : found->getOperand(0)->users())
            redirect(*cast<Instruction>(user));
        found->eraseFromParent();
    }
}

} // namespace cellar::compiler::spu
