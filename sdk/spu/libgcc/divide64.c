// 64-bit division, about 19 bits at a time: single precision guesses the quotient, never too high, and what is left
// over is divided again. Doubles would take fewer steps, but would raise the inexact flag.
#include "bits.h"

struct Division {
    uint64_t quotient, remainder;
};

/// The top 24 bits of x, which has that many leading zeros.
static inline vec_float4 leading_bits(uint64_t x, int zeros) {
    return spu_convtf(spu_promote((uint32_t)(x << zeros >> 32), 0), 0);
}

/// Less than 1 / x by about one part in 2^20, which outweighs every truncation on the way.
static inline vec_float4 low_reciprocal(vec_float4 x) {
    const vec_float4 estimate = spu_re(x);
    return spu_madd(spu_nmsub(x, estimate, spu_splats(1 - 0x1p-20f)), estimate, estimate);
}

__attribute__((noinline)) static struct Division divide(uint64_t left, uint64_t divisor) {
    spu_hcmpeq(divisor | divisor >> 32, 0);
    const int divisor_zeros = __builtin_clzll(divisor | 1);
    const vec_float4 reciprocal = low_reciprocal(leading_bits(divisor, divisor_zeros));
    uint64_t quotient = 0;
    while (left >= divisor) {
        const int zeros = __builtin_clzll(left);
        const uint64_t ratio = spu_convtu(spu_mul(leading_bits(left, zeros), reciprocal), 31)[0];
        const uint64_t guess = ratio << 32 >> (63 - (divisor_zeros - zeros));
        const uint64_t step = guess ? guess : 1;
        quotient += step;
        left -= step * divisor;
    }
    return (struct Division){quotient, left};
}

uint64_t __udivmoddi4(uint64_t a, uint64_t b, uint64_t* remainder) {
    const struct Division result = divide(a, b);
    if (remainder)
        *remainder = result.remainder;
    return result.quotient;
}

uint64_t __udivdi3(uint64_t a, uint64_t b) { return divide(a, b).quotient; }
uint64_t __umoddi3(uint64_t a, uint64_t b) { return divide(a, b).remainder; }
int64_t __divdi3(int64_t a, int64_t b) { return negate_if((a ^ b) < 0, divide(magnitude(a), magnitude(b)).quotient); }
int64_t __moddi3(int64_t a, int64_t b) { return negate_if(a < 0, divide(magnitude(a), magnitude(b)).remainder); }
