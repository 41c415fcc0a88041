// IEEE double-precision division. It rounds to nearest whatever the FPSCR says.
//
// Newton's method gives a quotient that is almost always right, and its remainder proves it. Long division takes the
// rest: operands and results that are not normal numbers, and about one in a million that lie near a tie.
#include "bits.h"

/// For a positive number that is finite and not zero. A denormal is shifted until it has a leading one.
static struct Parts normalised(uint64_t bits) {
    if (double_exponent(bits))
        return double_parts(make_double(bits));
    const int zeros = __builtin_clzll(bits);
    return (struct Parts){bits << zeros, -1011 - zeros, 0};
}

static uint64_t long_division(struct Parts a, struct Parts b) {
    int exponent = a.exponent - b.exponent + 1023;
    const uint64_t divisor = b.significand >> 2;
    uint64_t left = a.significand >> 2;
    if (left < divisor) {
        left *= 2;
        --exponent;
    }
    if (exponent > 2046)
        return DOUBLE_INFINITY;

    // One more bit than the result holds, which is fewer for a denormal.
    uint64_t quotient = 0;
    for (int bits = exponent > 0 ? 54 : 53 + exponent; bits > 0; --bits) {
        const int fits = left >= divisor;
        quotient = quotient * 2 + fits;
        left = (fits ? left - divisor : left) * 2;
    }
    const uint64_t rounded = (quotient + (left || (quotient & 2))) >> 1;
    // The leading one, and any carry, add to the exponent.
    return rounded + ((uint64_t)(exponent > 0 ? exponent - 1 : 0) << 52);
}

__attribute__((noinline, cold)) static uint64_t divide_carefully(uint64_t a, uint64_t b) {
    const uint64_t sign = (a ^ b) & DOUBLE_SIGN;
    const uint64_t top = a & ~DOUBLE_SIGN, bottom = b & ~DOUBLE_SIGN;
    if (top > DOUBLE_INFINITY || bottom > DOUBLE_INFINITY || (top == bottom && (top == 0 || top == DOUBLE_INFINITY)))
        return UINT64_C(0x7ff8000000000000);
    if (top == 0 || bottom == DOUBLE_INFINITY)
        return sign;
    if (top == DOUBLE_INFINITY || bottom == 0)
        return sign | DOUBLE_INFINITY;
    return sign | long_division(normalised(top), normalised(bottom));
}

__attribute__((noinline, cold)) static vec_double2 divide_both_carefully(vec_ullong2 a, vec_ullong2 b) {
    const uint64_t left = divide_carefully(a[0], b[0]);
    return (vec_double2)(vec_ullong2){left, a[0] == a[1] && b[0] == b[1] ? left : divide_carefully(a[1], b[1])};
}

/// That value in the high word of each double.
static inline vec_uint4 high(uint32_t word) { return (vec_uint4){word, 0, word, 0}; }
static inline vec_uint4 exponents(vec_double2 x) { return (vec_uint4)x & high(0x7ff00000); }
static inline vec_double2 significands(vec_double2 x) {
    return spu_sel(x, spu_splats(1.0), (vec_ullong2)high(0xfff00000));
}

/// 1 / x to 19 bits, for x from 1 to 2. Shifting between the formats is quicker than converting.
static inline vec_double2 rough_reciprocal(vec_double2 x) {
    const vec_float4 one = spu_splats(1.0f);
    const vec_float4 single = spu_sel(one, (vec_float4)spu_slqw(x, 3), spu_splats(0x7fffffU));
    const vec_float4 estimate = spu_re(single);
    const vec_float4 better = spu_madd(spu_nmsub(single, estimate, one), estimate, estimate);
    return (vec_double2)(((vec_uint4)better >> 3) + high((1023 - 127) << 20));
}

/// The quotient of the significands to 76 bits before rounding.
static inline vec_double2 estimate_quotient(vec_double2 x, vec_double2 y, vec_double2 rough) {
    const vec_double2 error = spu_nmsub(y, rough, spu_splats(1.0));
    const vec_double2 first = spu_mul(x, rough);
    const vec_double2 second = spu_madd(first, error, first);
    return spu_madd(spu_nmsub(y, second, x), spu_madd(rough, error, rough), second);
}

vec_double2 __divv2df3(vec_double2 a, vec_double2 b) {
    const vec_double2 x = significands(a), y = significands(b);
    const vec_double2 quotient = estimate_quotient(x, y, rough_reciprocal(b));

    // The nearest quotient leaves less than y times half of its last place.
    const vec_uint4 remainder = (vec_uint4)spu_nmsub(y, quotient, x) & 0x7fffffff;
    const vec_uint4 nearest = spu_cmpgt((vec_uint4)y + exponents(quotient) - high((1023 + 53) << 20), remainder);

    // Exponents of 1 to 2046 in the operands, and of 2 to 2046 in the result, which may still lose one.
    const vec_uint4 scale = exponents(a) - exponents(b);
    const vec_uint4 normal = spu_cmpgt(high(2046 << 20), exponents(a) - (1 << 20)) &
                             spu_cmpgt(high(2046 << 20), exponents(b) - (1 << 20)) &
                             spu_cmpgt(high(2045 << 20), scale + (1021 << 20));
    if (__builtin_expect(spu_gather(nearest & normal)[0] != 0xa, 0))
        return divide_both_carefully((vec_ullong2)a, (vec_ullong2)b);
    return (vec_double2)((vec_uint4)quotient + scale + (((vec_uint4)a ^ (vec_uint4)b) & high(0x80000000)));
}

double __divdf3(double a, double b) { return __divv2df3(spu_splats(a), spu_splats(b))[0]; }
