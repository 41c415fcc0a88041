#include "compiler/front/dialect.h"

#include "compiler/front/intercept.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/ADT/ScopeExit.h>

namespace cellar::compiler {
namespace {

clang::FunctionDecl* as_main(clang::Decl* declaration) {
    auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(declaration);
    const bool is_main = function && function->getIdentifier() && function->getName() == "main" &&
                         function->getDeclContext()->getRedeclContext()->isTranslationUnit();
    return is_main ? function : nullptr;
}

/// Clang insists on argc and argv unless it believes that the program is freestanding. Then `main` is an ordinary
/// function to it, and this gives back the plain name and the implicit `return 0`.
class Dialect : public clang::SemaConsumer {
public:
    Dialect(clang::CompilerInstance& clang, const Chip& chip)
        : chip_(chip), language_(clang.getLangOpts()), has_vectors_(language_.AltiVec) {
        language_.Freestanding = true;
        // The parser now picks its context keywords. z/Architecture's are AltiVec's without `pixel`.
        if (!clang.getTarget().hasFeature("altivec"))
            choose_vectors(false);
    }

    void Initialize(clang::ASTContext& context) override { chip_.declare_types(context); }

    void InitializeSema(clang::Sema& sema) override {
        choose_vectors(true);
        sema.getPreprocessor().setTokenWatcher([&sema](const clang::Token& token) {
            clang::FunctionDecl* main = token.is(clang::tok::r_brace) ? as_main(sema.getCurFunctionDecl()) : nullptr;
            if (main && main->getReturnType()->isIntegerType())
                main->setHasImplicitReturnZero(true);
        });
    }

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        for (clang::Decl* declaration : group)
            if (clang::FunctionDecl* main = as_main(declaration); main && !main->hasAttr<clang::AsmLabelAttr>())
                main->addAttr(clang::AsmLabelAttr::CreateImplicit(main->getASTContext(), "main", true));
        return true;
    }

private:
    void choose_vectors(bool altivec) {
        language_.AltiVec = has_vectors_ && altivec;
        language_.ZVector = has_vectors_ && !altivec;
    }

    const Chip& chip_;
    clang::LangOptions& language_;
    bool has_vectors_;
};

/// The setting that makes a comparison of vectors give a vector, as in GCC, also forbids `(vector int)(1, 2, 3, 4)`.
/// So it is lifted during each cast, while the result lives.
auto allow_vector_literals(clang::Sema& sema) {
    auto& language = const_cast<clang::LangOptions&>(sema.getLangOpts());
    const auto before = language.getAltivecSrcCompat();
    language.setAltivecSrcCompat(clang::LangOptions::AltivecSrcCompatKind::Mixed);
    return llvm::make_scope_exit([&language, before] { language.setAltivecSrcCompat(before); });
}

/// Cast to a vector, such an integer fills it. Any other is copied to each element.
bool is_int128(const clang::Expr& expression) {
    const clang::QualType type = expression.getType();
    return !type.isNull() && (type->isSpecificBuiltinType(clang::BuiltinType::Int128) ||
                              type->isSpecificBuiltinType(clang::BuiltinType::UInt128));
}

} // namespace

std::unique_ptr<clang::ASTConsumer> gcc_dialect(clang::CompilerInstance& clang, const Chip& chip) {
    return std::make_unique<Dialect>(clang, chip);
}

INTERCEPT("_ZN5clang4Sema13ActOnCastExprEPNS_5ScopeENS_14SourceLocationERNS_10DeclaratorERNS_9OpaquePtrINS_"
          "8QualTypeEEES3_PNS_4ExprE",
          clang::ExprResult, parse_cast, clang::Sema& sema, clang::Scope* scope, clang::SourceLocation open,
          clang::Declarator& declarator, clang::ParsedType& type, clang::SourceLocation close, clang::Expr* operand) {
    const auto allowed = allow_vector_literals(sema);
    return real_parse_cast(sema, scope, open, declarator, type, close,
                           is_int128(*operand) ? operand->IgnoreParens() : operand);
}

/// Templates come here directly.
INTERCEPT("_ZN5clang4Sema19BuildCStyleCastExprENS_14SourceLocationEPNS_14TypeSourceInfoES1_PNS_4ExprE",
          clang::ExprResult, build_cast, clang::Sema& sema, clang::SourceLocation open, clang::TypeSourceInfo* type,
          clang::SourceLocation close, clang::Expr* operand) {
    const auto allowed = allow_vector_literals(sema);
    const clang::QualType to = type->getType().getUnqualifiedType();
    if (is_int128(*operand) && to->isVectorType() && !to->isDependentType() && sema.Context.getTypeSize(to) == 128)
        operand = sema.ImpCastExprToType(sema.DefaultLvalueConversion(operand).get(), to, clang::CK_BitCast).get();
    return real_build_cast(sema, open, type, close, operand);
}

} // namespace cellar::compiler
