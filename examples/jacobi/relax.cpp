#include "relax.h"

#include <cellar/simd.h>

using namespace cellar::kernel;
using namespace cellar::simd;

void Relax::run(In<float> old, InOut<float> next, uint32_t side, Out<float> largest_change) {
    const size_t pitch = side + 2;
    vecf largest = 0;
    for (size_t row = 1; row <= side; ++row) {
        for (size_t column = 1; column <= side; column += vecf::size) {
            const size_t at = row * pitch + column, left = side + 1 - column;
            const auto load = [&](size_t from) { return vecf::load(&old[from], left); };
            const vecf mean = (load(at - 1) + load(at + 1) + load(at - pitch) + load(at + pitch)) * 0.25F;
            mean.store(&next[at], left);
            largest = max(largest, abs(mean - load(at)));
        }
    }
    largest_change[0] = 0;
    for (int lane = 0; lane < vecf::size; ++lane)
        largest_change[0] = largest[lane] > largest_change[0] ? largest[lane] : largest_change[0];
}
CELLAR_KERNEL(Relax);
