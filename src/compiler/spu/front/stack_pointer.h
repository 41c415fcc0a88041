// A local variable in the stack pointer's register: `register vector unsigned sp asm("1")`.
//
// Programs read one to learn how much stack is left. To Clang it is an uninitialised variable, except as an operand of
// inline assembly.
#pragma once

namespace llvm {
class Module;
}

namespace cellar::compiler::spu {

/// Makes each use of such a variable a use of the register.
void follow_stack_pointer(llvm::Module& module);

} // namespace cellar::compiler::spu
