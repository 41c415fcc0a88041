// Prints what Clang and the back end have to say, in one form.
#pragma once

namespace clang {
class CompilerInstance;
}
namespace llvm {
class Module;
}

namespace cellar::compiler {

/// Gives `clang` diagnostics that follow its present options.
void start_diagnostics(clang::CompilerInstance& clang);

/// While this lives, what is reported about `module` is printed and counted by `clang`.
class BackEndDiagnostics {
public:
    BackEndDiagnostics(clang::CompilerInstance& clang, llvm::Module& module);
    BackEndDiagnostics(const BackEndDiagnostics&) = delete;
    BackEndDiagnostics& operator=(const BackEndDiagnostics&) = delete;
    ~BackEndDiagnostics();

private:
    clang::CompilerInstance& clang_;
};

} // namespace cellar::compiler
