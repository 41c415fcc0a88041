// Puts arguments and results where GCC's SPU ABI has them.
#pragma once

#include "compiler/code_options.h"

namespace llvm {
class Module;
}

namespace cellar::compiler::spu {

/// Turns what Clang passes in memory, and what is no scalar or 16-byte vector, into quadwords. This comes after the
/// optimiser, which sees through an inlined call best while its structs are still in memory.
void follow_abi(llvm::Module& module, const CodeOptions& options);

} // namespace cellar::compiler::spu
