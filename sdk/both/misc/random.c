#include <libmisc.h>
#include <simdmath/_basics.h>

static __u4 state = {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344};

void srand_v(__u4 seed) { state = seed; }

// A counter, scrambled, so that any seed will do.
__i4 rand_v(void) {
    __u4 bits = state += 0x9e3779b9;
    bits = (bits ^ bits >> 16) * 0x85ebca6b;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35;
    return (__i4)(bits ^ bits >> 16) & RAND_MAX;
}

__f4 rand_0_to_1_v(void) { return __simd_real(rand_v() & 0xffffff) * 0x1p-24f; }
__f4 rand_minus1_to_1_v(void) { return rand_0_to_1_v() * 2 - 1; }
// These follow srand.
float rand_0_to_1(void) { return (float)(rand() >> 7) * 0x1p-24f; }
float rand_minus1_to_1(void) { return rand_0_to_1() * 2 - 1; }
