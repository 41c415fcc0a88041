#pragma once

namespace llvm {
class Function;
}

namespace cellar::jit {

/// Computes in integer registers the words that a region takes out of vectors.
///
/// A guest with only vector registers keeps its addresses, counters and conditions in one lane of them. Moving that
/// lane out costs several cycles, just before a load or a branch needs it. This gives each such word a scalar twin,
/// traced back through arithmetic, loops and loads. The vectors stay only if something else wants them.
void twin_scalars(llvm::Function& region);

} // namespace cellar::jit
