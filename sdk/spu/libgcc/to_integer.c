// Floats to integers, towards zero. Where C leaves the result undefined, a size that is too large saturates, as in the
// SPU's own conversions, and a negative number wraps if the result is unsigned, as with GCC.
#include "bits.h"

#define DEFINE_WHOLE_PART(name, Unsigned, bits)                                                                        \
    static inline Unsigned name(struct Parts x, int is_signed) {                                                       \
        const Unsigned limit = is_signed ? ((Unsigned) - 1 >> 1) + x.negative : (Unsigned) - 1;                        \
        const Unsigned shifted = (Unsigned)(x.significand >> (64 - bits)) >> (~x.exponent & (bits - 1));               \
        const Unsigned size = x.exponent < 0 ? 0 : x.exponent >= bits - is_signed ? limit : shifted;                   \
        return x.negative ? -size : size;                                                                              \
    }

DEFINE_WHOLE_PART(whole32, uint32_t, 32)
DEFINE_WHOLE_PART(whole64, uint64_t, 64)

uint32_t __fixunsdfsi(double x) { return whole32(double_parts(x), 0); }
int32_t __fixdfsi(double x) { return whole32(double_parts(x), 1); }
uint64_t __fixunsdfdi(double x) { return whole64(double_parts(x), 0); }
int64_t __fixdfdi(double x) { return whole64(double_parts(x), 1); }
uint64_t __fixunssfdi(float x) { return whole64(float_parts(x), 0); }
int64_t __fixsfdi(float x) { return whole64(float_parts(x), 1); }
