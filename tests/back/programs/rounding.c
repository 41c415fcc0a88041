// Arithmetic stays on its side of a change of rounding.
#include <fenv.h>

__attribute__((weak)) double spread(double a, double b) {
    fesetround(FE_UPWARD);
    const double up = a + b;
    fesetround(FE_TONEAREST);
    return up - (a + b);
}

int main(void) { return __builtin_canonicalize(spread(2, 1e-30)) != 0x1p-51; }
