// GCC's va_list, and va_arg.
//
// A variadic function saves its argument registers just below its caller's frame. Those that came on the stack lie 32
// bytes into that frame, after the back chain and the saved link register. The list holds the address of the next
// argument and that of the frame, so that va_arg can step over the gap.
#pragma once

namespace clang {
class ASTContext;
}
namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace cellar::compiler::spu {

void declare_va_list(clang::ASTContext& context);

/// Steps `list` over an argument of `size` bytes, and returns its address.
llvm::Value* next_argument(llvm::IRBuilderBase& builder, llvm::Value* list, llvm::Value* size);

} // namespace cellar::compiler::spu
