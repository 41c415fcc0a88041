// A plugin that keeps clang-tidy's checks from walking through system headers. It shows nothing that it finds there,
// and the walk takes three quarters of its time.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using namespace clang;

struct OwnCodeOnly : tidy::ClangTidyCheck {
    using ClangTidyCheck::ClangTidyCheck;

    void registerMatchers(ast_matchers::MatchFinder* finder) override {
        finder->addMatcher(ast_matchers::translationUnitDecl(), this);
    }

    /// The whole unit is matched before anything in it is.
    void check(const ast_matchers::MatchFinder::MatchResult& result) override {
        std::vector<Decl*> own;
        for (Decl* declaration : result.Context->getTranslationUnitDecl()->decls())
            if (!result.SourceManager->isInSystemHeader(
                    result.SourceManager->getExpansionLoc(declaration->getLocation())))
                own.push_back(declaration);
        result.Context->setTraversalScope(own);
    }
};

struct Module : tidy::ClangTidyModule {
    void addCheckFactories(tidy::ClangTidyCheckFactories& factories) override {
        factories.registerCheck<OwnCodeOnly>("misc-own-code-only");
    }
};

const tidy::ClangTidyModuleRegistry::Add<Module> entry("cellar", "Skips system headers");

} // namespace
