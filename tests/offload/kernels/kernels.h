#pragma once

#include <cellar/kernel.h>

namespace first {
using namespace cellar::kernel;

/// Adds `by` times `from` to `to`, and sums the result.
struct Step {
    static void run(In<int32_t> from, InOut<int32_t> to, int32_t by, Out<int64_t> sum);
};
/// Gives the line of the first check of the SIMD layer that fails, or 0; then the lanes of a `vecf`.
struct CheckSimd {
    static void run(uint32_t seed, Out<int32_t> results);
};
struct Undefined {
    static void run();
};
} // namespace first

namespace second {
/// Negates.
struct Step {
    static void run(cellar::kernel::InOut<int32_t> values);
};
} // namespace second
