// 64-bit integers to doubles. Each half becomes the low bits of a power of two, which is then taken away exactly, so
// only the last addition rounds.
#include "bits.h"

static inline double add_halves(uint64_t x, double offset) {
    const double high = make_double(double_bits(0x1p84) | x >> 32);
    const double low = make_double(double_bits(0x1p52) | (uint32_t)x);
    return high - (0x1p84 + 0x1p52 + offset) + low;
}

double __floatundidf(uint64_t x) { return add_halves(x, 0); }
double __floatdidf(int64_t x) { return add_halves(x ^ DOUBLE_SIGN, 0x1p63); }

// The names that GCC's objects call.
double __float_unsdidf(uint64_t x) __attribute__((alias("__floatundidf")));
double __float_unssidf(uint32_t x) { return x; }
double __floatunsidf(uint32_t x) __attribute__((alias("__float_unssidf")));
double __floatsidf(int32_t x) { return x; }
