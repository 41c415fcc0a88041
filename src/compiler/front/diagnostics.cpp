#include "compiler/front/diagnostics.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>

namespace cellar::compiler {
namespace {

/// Where Clang's words would not tell that the code is sound for GCC and the limit is ours.
const char* explanation(unsigned diagnostic) {
    switch (diagnostic) {
    case clang::diag::err_function_definition_not_allowed:
        return "GCC's nested functions are not supported; move the function to file scope";
    case clang::diag::err_exceptions_disabled:
        return "C++ exceptions are not supported; return an error instead";
    default:
        return nullptr;
    }
}

class Printer : public clang::TextDiagnosticPrinter {
public:
    using TextDiagnosticPrinter::TextDiagnosticPrinter;

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
        TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
        if (const char* text = explanation(diagnostic.getID()))
            llvm::errs() << "note: " << text << "\n";
    }
};

class Relay : public llvm::DiagnosticHandler {
public:
    Relay(clang::CompilerInstance& clang, std::string source) : clang_(clang), source_(std::move(source)) {}

    bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
        if (info.getSeverity() != llvm::DS_Error && info.getSeverity() != llvm::DS_Warning)
            return true;
        std::string text;
        llvm::raw_string_ostream stream(text);
        clang::SourceLocation place;
        if (const auto* assembly = llvm::dyn_cast<llvm::DiagnosticInfoInlineAsm>(&info)) {
            place = location(assembly->getLocCookie());
            stream << assembly->getMsgStr();
        } else if (const auto* unsupported = llvm::dyn_cast<llvm::DiagnosticInfoUnsupported>(&info)) {
            stream << (unsupported->isLocationAvailable() ? unsupported->getLocationStr() : source_) << ": in '"
                   << llvm::demangle(unsupported->getFunction().getName()) << "': " << unsupported->getMessage();
        } else {
            if (const auto* call = llvm::dyn_cast<llvm::DiagnosticInfoDontCall>(&info))
                place = location(call->getLocCookie());
            llvm::DiagnosticPrinterRawOStream printer(stream);
            info.print(printer);
        }
        clang::DiagnosticsEngine& engine = clang_.getDiagnostics();
        const bool is_error = info.getSeverity() == llvm::DS_Error;
        if (is_error || !engine.getIgnoreAllWarnings()) {
            const auto level = is_error ? clang::DiagnosticsEngine::Error : clang::DiagnosticsEngine::Warning;
            engine.Report(place, engine.getCustomDiagID(level, "%0")) << text;
        }
        return true;
    }

private:
    /// A cookie means something only to the Clang that wrote it.
    clang::SourceLocation location(std::uint64_t cookie) const {
        return clang::SourceLocation::getFromRawEncoding(clang_.hasSourceManager() ? cookie : 0);
    }

    clang::CompilerInstance& clang_;
    std::string source_;
};

} // namespace

void start_diagnostics(clang::CompilerInstance& clang) {
    clang.createDiagnostics(new Printer(llvm::errs(), &clang.getDiagnosticOpts()));
}

BackEndDiagnostics::BackEndDiagnostics(clang::CompilerInstance& clang, llvm::Module& module) : clang_(clang) {
    clang.getDiagnosticClient().BeginSourceFile(clang.getLangOpts());
    module.getContext().setDiagnosticHandler(std::make_unique<Relay>(clang, module.getSourceFileName()));
}

BackEndDiagnostics::~BackEndDiagnostics() { clang_.getDiagnosticClient().EndSourceFile(); }

} // namespace cellar::compiler
