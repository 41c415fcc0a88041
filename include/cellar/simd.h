// The SIMD layer for kernels: vectors of 128 bits and of the target's own width, with operators and with C-style names.
#pragma once

#include <cellar/simd/vector.h>

namespace cellar::simd {
inline namespace CELLAR_SIMD_TARGET {

// An operation on two vectors, and with a trailing `s` on a vector and a scalar.
#define CELLAR_NAMED_PAIR(name, tag, result)                                                                           \
    CELLAR_INLINE vec##tag v##name##tag(const vec##tag& a, const vec##tag& b) { return result; }                       \
    CELLAR_INLINE vec##tag v##name##tag##s(const vec##tag& a, vec##tag::Lane b) { return v##name##tag(a, b); }

#define CELLAR_NAMED(tag, ...)                                                                                         \
    using vec##tag = __VA_ARGS__;                                                                                      \
    CELLAR_NAMED_PAIR(add, tag, a + b)                                                                                 \
    CELLAR_NAMED_PAIR(sub, tag, a - b)                                                                                 \
    CELLAR_NAMED_PAIR(mul, tag, a* b)                                                                                  \
    CELLAR_NAMED_PAIR(div, tag, a / b)                                                                                 \
    CELLAR_INLINE vec##tag vmadd##tag(const vec##tag& a, const vec##tag& b, const vec##tag& c) {                       \
        return madd(a, b, c);                                                                                          \
    }                                                                                                                  \
    CELLAR_INLINE vec##tag vmadd##tag##s(const vec##tag& a, const vec##tag& b, vec##tag::Lane c) {                     \
        return vmadd##tag(a, b, c);                                                                                    \
    }                                                                                                                  \
    CELLAR_INLINE vec##tag vspread##tag(vec##tag::Lane value) { return value; }                                        \
    CELLAR_INLINE vec##tag vinsert##tag(const vec##tag& x, vec##tag::Lane value, int lane) {                           \
        return insert(x, value, lane);                                                                                 \
    }                                                                                                                  \
    CELLAR_INLINE vec##tag::Lane vextract##tag(const vec##tag& x, int lane) { return x[lane]; }                        \
    CELLAR_INLINE vec##tag vroth##tag(const vec##tag& x, int count) { return rotate(x, count); }                       \
    CELLAR_INLINE vec##tag vrotl##tag(const vec##tag& x, int count) { return rotate(x, -count); }

#define CELLAR_NAMED_REAL(tag, ...)                                                                                    \
    CELLAR_NAMED(tag, __VA_ARGS__)                                                                                     \
    CELLAR_INLINE vec##tag vrecip##tag(const vec##tag& x) { return recip(x); }                                         \
    CELLAR_INLINE vec##tag vsqrt##tag(const vec##tag& x) { return sqrt(x); }                                           \
    CELLAR_INLINE vec##tag vrsqrt##tag(const vec##tag& x) { return rsqrt(x); }

CELLAR_NAMED_REAL(4f, Vec<float, 4>)
CELLAR_NAMED_REAL(2lf, Vec<double, 2>)
CELLAR_NAMED(4i, Vec<int32_t, 4>)
CELLAR_NAMED(4ui, Vec<uint32_t, 4>)
CELLAR_NAMED(8s, Vec<int16_t, 8>)
CELLAR_NAMED(8us, Vec<uint16_t, 8>)
CELLAR_NAMED(16c, Vec<int8_t, 16>)
CELLAR_NAMED(16uc, Vec<uint8_t, 16>)
CELLAR_NAMED_REAL(f, Native<float>)
CELLAR_NAMED_REAL(lf, Native<double>)
CELLAR_NAMED(i, Native<int32_t>)

#undef CELLAR_NAMED_PAIR
#undef CELLAR_NAMED
#undef CELLAR_NAMED_REAL

} // namespace CELLAR_SIMD_TARGET
} // namespace cellar::simd
