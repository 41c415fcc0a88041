// A `main` with any parameters, and the `vector` keyword without the rest of AltiVec's.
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
