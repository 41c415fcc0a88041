// Slips that GCC 4 forgave, and that no option of Clang's allows.
#include "compiler/front/intercept.h"

#include <clang/AST/ASTContext.h>
#include <clang/Sema/Sema.h>

namespace cellar::compiler {
namespace {

/// Calling `f` before any declaration implies `int f()`, and `void f(...)` may still follow.
void revise_implicit_declaration(clang::Sema& sema, const clang::FunctionDecl& function) {
    if (sema.getLangOpts().CPlusPlus || !function.getReturnType()->isVoidType())
        return;
    auto* earlier =
        llvm::dyn_cast_or_null<clang::FunctionDecl>(sema.findLocallyScopedExternCDecl(function.getDeclName()));
    if (earlier && earlier->isImplicit() && !earlier->getBuiltinID() && !earlier->hasPrototype())
        earlier->setType(sema.Context.getFunctionNoProtoType(sema.Context.VoidTy));
}

/// Makes the 0 of `pointer > 0` a null pointer.
clang::Expr* as_null_for(clang::Sema& sema, const clang::Expr& pointer, clang::Expr* zero) {
    const clang::QualType type = pointer.getType();
    const bool fits = !type.isNull() && type->isPointerType() && !pointer.isTypeDependent() &&
                      llvm::isa<clang::IntegerLiteral, clang::GNUNullExpr>(zero->IgnoreParens()) &&
                      zero->isNullPointerConstant(sema.Context, clang::Expr::NPC_ValueDependentIsNotNull);
    return fits ? sema.BuildCStyleCastExpr(zero->getBeginLoc(), sema.Context.getTrivialTypeSourceInfo(type),
                                           zero->getEndLoc(), zero)
                      .get()
                : zero;
}

} // namespace

// Clang comes here with each new declaration, just before it compares it with earlier ones.
INTERCEPT("_ZN5clang4Sema21ProcessDeclAttributesEPNS_5ScopeEPNS_4DeclERKNS_10DeclaratorE", void, add_attributes,
          clang::Sema& sema, clang::Scope* scope, clang::Decl* declaration, const clang::Declarator& declarator) {
    real_add_attributes(sema, scope, declaration, declarator);
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration))
        revise_implicit_declaration(sema, *function);
}

INTERCEPT("_ZN5clang4Sema10ActOnBinOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprES7_",
          clang::ExprResult, parse_binary, clang::Sema& sema, clang::Scope* scope, clang::SourceLocation place,
          clang::tok::TokenKind token, clang::Expr* left, clang::Expr* right) {
    using namespace clang::tok;
    if (sema.getLangOpts().CPlusPlus && llvm::is_contained({less, lessequal, greater, greaterequal}, token)) {
        left = as_null_for(sema, *right, left);
        right = as_null_for(sema, *left, right);
    }
    return real_parse_binary(sema, scope, place, token, left, right);
}

} // namespace cellar::compiler
