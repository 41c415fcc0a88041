// Numbers as their bits.
#pragma once

#include <spu_intrinsics.h>
#include <stdint.h>

#define DOUBLE_SIGN (UINT64_C(1) << 63)
#define DOUBLE_INFINITY UINT64_C(0x7ff0000000000000)

static inline uint64_t double_bits(double x) { return si_to_ullong(si_from_double(x)); }
static inline double make_double(uint64_t bits) { return si_to_double(si_from_ullong(bits)); }
static inline uint32_t float_bits(float x) { return si_to_uint(si_from_float(x)); }
static inline float make_float(uint32_t bits) { return si_to_float(si_from_uint(bits)); }

/// With its bias.
static inline int double_exponent(uint64_t bits) { return (uint32_t)(bits >> 32) >> 20 & 0x7ff; }
/// With the leading one, in the top bit.
static inline uint64_t double_significand(uint64_t bits) { return bits << 11 | DOUBLE_SIGN; }

/// A number whose size is significand * 2^(exponent - 63). Zeros and denormals come out tiny, and infinities huge.
struct Parts {
    uint64_t significand;
    int exponent;
    int negative;
};

static inline struct Parts double_parts(double x) {
    const uint64_t bits = double_bits(x);
    return (struct Parts){double_significand(bits), double_exponent(bits) - 1023, bits >> 63};
}

static inline struct Parts float_parts(float x) {
    const uint32_t bits = float_bits(x);
    return (struct Parts){(uint64_t)bits << 40 | DOUBLE_SIGN, (int)(bits >> 23 & 0xff) - 127, bits >> 31};
}

static inline uint64_t negate_if(int negative, uint64_t x) { return negative ? -x : x; }
static inline uint64_t magnitude(int64_t x) { return negate_if(x < 0, x); }
