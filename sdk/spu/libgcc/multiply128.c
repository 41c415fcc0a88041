#include "wide.h"

/// The top half of a 128-bit product.
static uint64_t carried(uint64_t a, uint64_t b) {
    const uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    const uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
    return a1 * b1 + (middle >> 32) + ((a0 * b1 + (uint32_t)middle) >> 32);
}

Wide __multi3(Wide a, Wide b) {
    return (Wide){a[high] * b[low] + a[low] * b[high] + carried(a[low], b[low]), a[low] * b[low]};
}
