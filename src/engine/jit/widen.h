#pragma once

namespace llvm {
class Function;
}

namespace cellar::jit {

/// Where a block makes independent calls of a costly routine `f` that has a 512-bit version `f_x4`, does up to four of
/// them at once. Unrolled loops, which is how the guest hides its latencies, are full of such calls.
void widen_calls(llvm::Function& region);

} // namespace cellar::jit
