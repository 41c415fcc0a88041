// What the compilers for these chips accept, and no option of Clang's allows.
#pragma once

#include "compiler/front/chip.h"

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace cellar::compiler {

/// It must see each declaration before the code generator does.
std::unique_ptr<clang::ASTConsumer> gcc_dialect(clang::CompilerInstance& clang, const Chip& chip);

} // namespace cellar::compiler
