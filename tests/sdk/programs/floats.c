// The parts of <math.h>, <complex.h> and <fenv.h> that are not plain functions of one or two numbers.
#include "check.h"

#include <complex.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <spu_intrinsics.h>

static void classes(void) {
    const double zero = HIDDEN(0.0);
    CHECK(isnan(zero / zero) && isinf(1 / zero) && !isfinite(1 / zero) && signbit(-zero) && 1 / zero == HUGE_VAL);
    CHECK(fpclassify(zero) == FP_ZERO && fpclassify(HIDDEN(1.0)) == FP_NORMAL && isunordered(zero / zero, 1.0));
    CHECK(isinf(HIDDEN((double)INFINITY)) && isnan(HIDDEN((double)NAN)));

    // These are the bits of IEEE's infinity and NaN, but ordinary numbers to the SPU.
    const float large = si_to_float(si_from_int(HIDDEN(0x7f800000))), larger = HIDDEN(large * 1.5F);
    CHECK(!isinf(large) && isfinite(large) && !isnan(larger) && isnormal(larger) && fpclassify(larger) == FP_NORMAL);
    CHECK(large * large == HUGE_VALF);
}

static void parts(void) {
    int exponent;
    double whole;
    CHECK(frexp(HIDDEN(48.0), &exponent) == 0.75 && exponent == 6 && ldexp(HIDDEN(0.75), exponent) == 48);
    CHECK(modf(HIDDEN(-2.25), &whole) == -0.25 && whole == -2 && scalbnf(HIDDEN(3.0F), 2) == 12);
    CHECK(lround(HIDDEN(-2.5)) == -3 && llrint(HIDDEN(0x1p40 + 0.5)) == 1LL << 40 && rint(HIDDEN(3.5)) == 4);
    CHECK(nextafter(HIDDEN(1.0), 2) == 1 + DBL_EPSILON && fma(HIDDEN(0.1), 10, -1) == 0x1p-54);
    CHECK(sqrtl(HIDDEN(2.25L)) == 1.5 && remainder(HIDDEN(8.0), 3) == -1);
}

static void rounding(void) {
    feclearexcept(FE_ALL_EXCEPT);
    CHECK(fesetround(FE_UPWARD) == 0 && fegetround() == (FE_UPWARD | FE_TONEAREST_1));
    const volatile double sum = HIDDEN(1.0) + 0x1p-60;
    CHECK(fesetround(FE_TONEAREST) == 0 && sum == 1 + DBL_EPSILON && fetestexcept(FE_INEXACT));

    // An intrinsic stays between the accesses to the FPSCR, although nothing needs its result until later.
    const vec_double2 third = spu_splats(HIDDEN(1.0 / 3));
    spu_mtfpscr(spu_splats(0U));
    const vec_double2 square = spu_mul(third, third);
    CHECK(spu_extract(spu_mffpscr(), 1) != 0);
    CHECK(spu_extract(square, 0) < 0.2);
}

int main(void) {
    classes();
    parts();
    rounding();
    const double complex z = HIDDEN(3.0) + 4 * I;
    CHECK(z * conj(z) == 25 && fabs(cabs(z) - 5) < 1e-14 && cabs(csqrt(z) - (2 + I)) < 1e-14 && z / z == 1);
    puts("passed");
}
