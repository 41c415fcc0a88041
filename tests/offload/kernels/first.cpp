#include "kernels.h"
#include "simd_checks.h"

int32_t helper(int32_t value, int32_t by) { return value * by; } // NOLINT(misc-use-internal-linkage)

void first::Step::run(In<int32_t> from, InOut<int32_t> to, int32_t by, Out<int64_t> sum) {
    sum[0] = 0;
    for (size_t n = 0; n < to.size(); ++n)
        sum[0] += to[n] += helper(from[n], by);
}
CELLAR_KERNEL(first::Step);

void first::CheckSimd::run(uint32_t seed, Out<int32_t> results) {
    results[0] = simd_checks::first_failure(seed);
    results[1] = cellar::simd::vecf::size;
}
CELLAR_KERNEL(first::CheckSimd);
