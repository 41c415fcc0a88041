#include "compiler/front/dialect.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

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

} // namespace

std::unique_ptr<clang::ASTConsumer> gcc_dialect(clang::CompilerInstance& clang, const Chip& chip) {
    return std::make_unique<Dialect>(clang, chip);
}

} // namespace cellar::compiler
