// 64-bit integers to singles, truncated like every single-precision result.
#include "bits.h"

float __floatundisf(uint64_t x) {
    const int zeros = __builtin_clzll(x | 1);
    return (float)(uint32_t)(x << zeros >> 32) * make_float((127 + 32 - zeros) << 23);
}

float __floatdisf(int64_t x) {
    return make_float(float_bits(__floatundisf(magnitude(x))) | ((uint32_t)(x >> 32) & 0x80000000));
}
