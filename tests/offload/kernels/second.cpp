#include "kernels.h"

int32_t helper(int32_t value, int32_t by) { return by - value; } // NOLINT(misc-use-internal-linkage)

void second::Step::run(cellar::kernel::InOut<int32_t> values) {
    for (int32_t& value : values)
        value = helper(value, 0);
}
CELLAR_KERNEL(second::Step);
