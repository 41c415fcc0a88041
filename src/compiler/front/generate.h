// Parses C or C++ and generates unoptimised IR.
#pragma once

#include "compiler/front/chip.h"

#include <clang/Frontend/FrontendAction.h>
#include <llvm/IR/Module.h>

namespace cellar::compiler {

struct Generated {
    /// Null after an error. Only results that could be copied bit by bit are marked `sret`.
    std::unique_ptr<llvm::Module> module;
    /// The source adds its global register variables.
    CodeOptions code;
};

class Generate : public clang::ASTFrontendAction {
public:
    /// Without a context, it only checks the source.
    Generate(const Chip& chip, llvm::LLVMContext* context, Generated& generated)
        : chip_(chip), context_(context), generated_(generated) {}

private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang,
                                                          llvm::StringRef path) override;

    const Chip& chip_;
    llvm::LLVMContext* context_;
    Generated& generated_;
};

} // namespace cellar::compiler
