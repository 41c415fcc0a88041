#pragma once

namespace llvm {
class Function;
}

namespace cellar::jit {

/// For a guest whose routines keep its registers in memory, at the region's first argument: reuses what was just loaded
/// or stored there, and drops stores that are overwritten unread.
void tidy_homes(llvm::Function& region);
/// Then keeps in variables what an inner loop carries from round to round, or only leaves behind. Loops must be in
/// LLVM's simple form.
void promote_homes(llvm::Function& region);

} // namespace cellar::jit
