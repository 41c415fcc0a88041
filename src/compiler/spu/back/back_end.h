// The SPU back end: LLVM IR in, text for GNU as out.
//
// It takes Clang's unoptimised IR, with these conventions.
//
// - Each argument or result is a scalar, a vector or an array of quadwords, [N x <4 x i32>]. An array goes wholly in
//   registers or wholly on the stack. A result too large for 72 registers is `sret`, and such an argument is `byval`.
//   There is no `va_arg`.
// - A va_list is two pointers, each in a quadword of its own: the next argument, and the caller's frame.
// - A call of the undefined function si_MNEMONIC is that instruction. Its arguments are the registers and immediate of
//   the row's dataflow, in that order, as 16-byte vectors and an i32. `stopd` takes three registers, `mfspr` an
//   immediate and `mtspr` an immediate and a register. Of branches and hints there are only si_bisled, si_bisledd and
//   si_bislede; `sync` is also si_syncc.
// - Floats are the SPU's, whatever LLVM makes of their bits. Float constants are already folded.
#pragma once

#include "compiler/code_options.h"

namespace llvm {
class Module;
class raw_pwrite_stream;
} // namespace llvm

namespace cellar::compiler::spu {

inline constexpr const char* triple = "spu-unknown-unknown-elf";
inline constexpr const char* data_layout = "E-m:e-p:32:32-i64:64-i128:128-n32-S128";

/// Both report what they cannot compile to the diagnostic handler of the module's context.
void optimise(llvm::Module& module, const CodeOptions& options);
void write_assembly(llvm::Module& module, const CodeOptions& options, llvm::raw_pwrite_stream& out);

} // namespace cellar::compiler::spu
