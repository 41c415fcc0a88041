// The SPU's built-in functions. Clang compiles each, __builtin_NAME, as a call of NAME.
#pragma once

#include <clang/Basic/Builtins.h>

namespace clang {
class MacroBuilder;
}
namespace llvm {
class Module;
}

namespace cellar::compiler::spu {

llvm::ArrayRef<clang::Builtin::Info> builtins();
void define_builtin_macros(clang::MacroBuilder& macros);

/// Replaces the calls that are not instructions, which the back end does not know.
void lower_builtins(llvm::Module& module);

} // namespace cellar::compiler::spu
