#include "compiler/front/translate.h"

#include "compiler/front/diagnostics.h"
#include "compiler/front/generate.h"
#include "compiler/front/intercept.h"
#include "compiler/front/singles.h"

#include <clang/Basic/Stack.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/Utils.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

namespace cellar::compiler {

EXPOSE(clang::TargetInfo, TargetOpts, std::shared_ptr<clang::TargetOptions>, options_of);

namespace {

class Preprocess : public clang::PreprocessOnlyAction {
public:
    explicit Preprocess(llvm::raw_ostream& out) : out_(out) {}

private:
    void ExecuteAction() override {
        clang::CompilerInstance& clang = getCompilerInstance();
        clang::DoPrintPreprocessedInput(clang.getPreprocessor(), &out_, clang.getPreprocessorOutputOpts());
    }

    llvm::raw_ostream& out_;
};

/// Clang's own way to run an action would make a target from the triple, and it knows none of ours.
bool set_up(clang::CompilerInstance& clang, const Translation& translation, const Chip& chip) {
    std::vector<const char*> arguments;
    arguments.reserve(translation.arguments.size());
    for (const std::string& argument : translation.arguments)
        arguments.push_back(argument.c_str());
    start_diagnostics(clang);
    if (!clang::CompilerInvocation::CreateFromArgs(clang.getInvocation(), arguments, clang.getDiagnostics()))
        return false;
    start_diagnostics(clang); // again, now with the flags for warnings

    clang.setTarget(chip.target_info(translation.code).release());
    options_of(clang.getTarget()) = clang.getInvocation().TargetOpts;
    clang.getTarget().adjust(clang.getDiagnostics(), clang.getLangOpts());
    return true;
}

void run(clang::CompilerInstance& clang, clang::FrontendAction&& action, const Chip& chip) {
    const FoldAs folding(chip.singles());
    if (!action.BeginSourceFile(clang, clang.getFrontendOpts().Inputs[0]))
        return;
    llvm::consumeError(action.Execute());
    action.EndSourceFile();
}

std::unique_ptr<llvm::Module> read_ir(clang::CompilerInstance& clang, llvm::LLVMContext& context) {
    const llvm::StringRef path = clang.getFrontendOpts().Inputs[0].getFile();
    const llvm::ParserCallbacks layout([&](llvm::StringRef, llvm::StringRef) {
        return std::optional<std::string>(clang.getTarget().getDataLayoutString());
    });
    llvm::SMDiagnostic error;
    std::unique_ptr<llvm::Module> module = llvm::parseIRFile(path, error, context, layout);
    if (!module) {
        error.print(nullptr, llvm::errs());
        return nullptr;
    }
    module->setTargetTriple(clang.getTargetOpts().Triple);
    return llvm::verifyModule(*module, &llvm::errs()) ? nullptr : std::move(module);
}

} // namespace

bool translate(const Translation& translation, const Chip& chip, llvm::raw_pwrite_stream& out) {
    // Clang then moves to a new stack if deep templates fill this one.
    clang::noteBottomOfStack();
    llvm::LLVMContext context;
    clang::CompilerInstance clang;
    if (!set_up(clang, translation, chip))
        return false;
    const auto sound = [&] { return !clang.getDiagnostics().hasErrorOccurred(); };
    if (translation.product == Product::preprocessed) {
        run(clang, Preprocess(out), chip);
        return sound();
    }

    Generated generated{.code = translation.code};
    if (clang.getFrontendOpts().Inputs[0].getKind().getLanguage() == clang::Language::LLVM_IR)
        generated.module = read_ir(clang, context);
    else
        run(clang, Generate(chip, translation.product == Product::nothing ? nullptr : &context, generated), chip);
    if (translation.product == Product::nothing || !generated.module)
        return translation.product == Product::nothing && sound();

    const BackEndDiagnostics diagnostics(clang, *generated.module);
    if (sound())
        chip.optimise(*generated.module, generated.code);
    if (sound() && translation.product == Product::ir)
        generated.module->print(out, nullptr);
    else if (sound())
        chip.write_assembly(*generated.module, generated.code, out);
    return sound();
}

} // namespace cellar::compiler
