// Where the formulas give NaN for both parts, C's Annex G may still ask for an infinity or a zero.
#include "complex.h"

DEFINE_QUOTIENT(quotient, double, __builtin_fabs)

static int lost(_Complex double z) { return __builtin_isnan(__real__ z) && __builtin_isnan(__imag__ z); }
static int infinite(double real, double imaginary) { return __builtin_isinf(real) || __builtin_isinf(imaginary); }
static int bounded(double real, double imaginary) { return __builtin_isfinite(real) && __builtin_isfinite(imaginary); }

static _Complex double scaled(_Complex double z, double factor) {
    return __builtin_complex(__real__ z * factor, __imag__ z * factor);
}

/// A part of a number that points the same way but is finite, given whether the whole number is infinite.
__attribute__((noinline)) static double direction(double part, int of_infinity) {
    return of_infinity || __builtin_isnan(part) ? __builtin_copysign(__builtin_isinf(part) ? 1 : 0, part) : part;
}

__attribute__((noinline, cold)) static _Complex double product_of_directions(double a, double b, double c, double d) {
    const int left = infinite(a, b), right = infinite(c, d);
    return COMPLEX_PRODUCT(direction(a, left), direction(b, left), direction(c, right), direction(d, right));
}

_Complex double __muldc3(double a, double b, double c, double d) {
    const _Complex double z = COMPLEX_PRODUCT(a, b, c, d);
    if (lost(z) && (infinite(a, b) || infinite(c, d) || infinite(a * c, b * d) || infinite(a * d, b * c)))
        return scaled(product_of_directions(a, b, c, d), __builtin_inf());
    return z;
}

_Complex double __divdc3(double a, double b, double c, double d) {
    const _Complex double z = quotient(a, b, c, d);
    if (!lost(z))
        return z;
    if (c == 0 && d == 0)
        return scaled(__builtin_complex(a, b), __builtin_copysign(__builtin_inf(), c));
    if (infinite(a, b) && bounded(c, d))
        return scaled(product_of_directions(a, b, c, -d), __builtin_inf());
    if (bounded(a, b) && infinite(c, d))
        return scaled(product_of_directions(a, b, c, -d), 0);
    return z;
}
