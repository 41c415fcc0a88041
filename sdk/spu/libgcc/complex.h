// The usual formulas for complex numbers, for either precision.
#pragma once

#define COMPLEX_PRODUCT(a, b, c, d) __builtin_complex((a) * (c) - (b) * (d), (a) * (d) + (b) * (c))

// Smith's method, which never squares the divisor and so does not overflow early.
#define DEFINE_QUOTIENT(name, Real, size)                                                                              \
    static inline _Complex Real name(Real a, Real b, Real c, Real d) {                                                 \
        if (size(c) < size(d)) {                                                                                       \
            const Real ratio = c / d, scale = c * ratio + d;                                                           \
            return __builtin_complex((a * ratio + b) / scale, (b * ratio - a) / scale);                                \
        }                                                                                                              \
        const Real ratio = d / c, scale = d * ratio + c;                                                               \
        return __builtin_complex((b * ratio + a) / scale, (b - a * ratio) / scale);                                    \
    }
