// Prints each function of simdmath or MASSV that strays too far from libm's doubles.
#include <massv.h>
#include <math.h>
#include <simdmath.h>
#include <simdmath/sqrtf4.h>
#include <stdio.h>

static float between(float least, float most) {
    static unsigned seed = 1;
    seed = seed * 1664525 + 1013904223;
    return least + (most - least) * (float)(seed >> 8) * 0x1p-24F;
}

static double inverse_root(double x) { return 1 / sqrt(x); }
static double quotient(double x, double y) { return x / y; }

// In units of a float's last place, near the value or near `floor` if that is greater.
static void compare(const char* name, float x, float got, double wanted, double floor) {
    if (!(fabs(got - wanted) <= 6 * 0x1p-23 * fmax(fabs(wanted), floor)))
        printf("%s(%a) is %a, not %a\n", name, x, got, wanted);
}

#define CHECK(name, call, wanted, least, most, floor)                                                                  \
    for (int trial = 0; trial < 200; ++trial) {                                                                        \
        __vector float x = {0}, y = {0};                                                                               \
        for (int n = 0; n < 4; ++n)                                                                                    \
            x[n] = between(least, most), y[n] = between(least, most);                                                  \
        const __vector float got = call;                                                                               \
        for (int n = 0; n < 4; ++n)                                                                                    \
            compare(#name, x[n], got[n], wanted, floor);                                                               \
    }
#define UNARY(name, model, ...) CHECK(name, name##f4(x), model((double)x[n]), __VA_ARGS__)
#define BINARY(name, model, ...) CHECK(name, name##f4(x, y), model((double)x[n], (double)y[n]), __VA_ARGS__)

static void check_arrays(void) {
    float in[11], out[23];
    for (int n = 0; n < 11; ++n)
        in[n] = between(0.5F, 3);
    for (int count = 0; count < 10; ++count) {
        out[1 + count] = -1;
        vsdiv(out + 1, in + 1, in, &count);
        for (int n = 0; n <= count; ++n)
            compare("vsdiv", in[n], out[1 + n], n < count ? (double)in[n + 1] / in[n] : -1, 0);
        out[2 * count] = -2;
        vscosisin(out, in, &count);
        for (int n = 0; n <= 2 * count; ++n)
            compare("vscosisin", in[n / 2], out[n],
                    n == 2 * count ? -2
                    : n % 2        ? sin((double)in[n / 2])
                                   : cos((double)in[n / 2]),
                    0.1);
    }
}

int main(void) {
    UNARY(exp, exp, -80, 80, 0)
    UNARY(exp2, exp2, -120, 120, 0)
    UNARY(log, log, 0.01F, 3, 0)
    UNARY(log2, log2, 1, 1e30F, 0)
    UNARY(log10, log10, 1e-9F, 1e-3F, 0)
    UNARY(sin, sin, -100, 100, 0.1)
    UNARY(cos, cos, -100, 100, 0.1)
    UNARY(tan, tan, -1.5F, 1.5F, 0)
    UNARY(asin, asin, -1, 1, 0)
    UNARY(acos, acos, -1, 1, 0)
    UNARY(atan, atan, -10, 10, 0)
    UNARY(tanh, tanh, -3, 3, 0.1)
    UNARY(sqrt, sqrt, 0, 1e10F, 0)
    UNARY(_sqrt, sqrt, 0, 1e-10F, 0)
    UNARY(rsqrt, inverse_root, 0.001F, 1000, 0)
    UNARY(floor, floor, -9, 9, 0)
    UNARY(ceil, ceil, -9, 9, 0)
    UNARY(round, round, -9, 9, 0)
    UNARY(trunc, trunc, -1e10F, 1e10F, 0)
    BINARY(div, quotient, -50, 50, 0)
    BINARY(atan2, atan2, -5, 5, 0)
    BINARY(hypot, hypot, -1e25F, 1e25F, 0)
    BINARY(fmax, fmax, -1, 1, 0)
    BINARY(fmod, fmod, 1, 9, 1)
    check_arrays();
    const __vector float squares = sqrtf4((__vector float){0, 1, 9, 144});
    return squares[0] != 0 || squares[1] != 1 || squares[2] != 3 || squares[3] != 12;
}
