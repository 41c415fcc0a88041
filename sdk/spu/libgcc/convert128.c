// Between 128-bit integers and floats, by the same rules as for 64 bits.
#include "wide.h"

/// The top 64 bits of a number with that many leading zeros. The last says whether any more were set, for rounding.
static uint64_t leading_bits(Wide x, int zeros) {
    const Wide shifted = shift_left(x, zeros);
    return shifted[high] | (shifted[low] != 0);
}

double __floatuntidf(Wide x) {
    const int zeros = wide_zeros(x);
    return (double)leading_bits(x, zeros) * make_double((uint64_t)(1023 + 64 - zeros) << 52);
}

float __floatuntisf(Wide x) {
    const int zeros = wide_zeros(x);
    return (float)leading_bits(x, zeros) * make_float((127 + 64 - zeros) << 23);
}

double __floattidf(Wide x) { return (wide_sign(x) ? -1 : 1) * __floatuntidf(wide_magnitude(x)); }
float __floattisf(Wide x) { return (wide_sign(x) ? -1 : 1) * __floatuntisf(wide_magnitude(x)); }

static Wide whole_part(struct Parts x, int is_signed) {
    const Wide all = {UINT64_MAX, UINT64_MAX};
    const Wide limit = !is_signed ? all : x.negative ? ~shift_right(all, 1) : shift_right(all, 1);
    const Wide size = x.exponent < 0                 ? (Wide){0, 0}
                      : x.exponent > 127 - is_signed ? limit
                                                     : shift_right((Wide){x.significand, 0}, 127 - x.exponent);
    return wide_negate_if(x.negative, size);
}

Wide __fixunsdfti(double x) { return whole_part(double_parts(x), 0); }
Wide __fixunssfti(float x) { return whole_part(float_parts(x), 0); }
Wide __fixdfti(double x) { return whole_part(double_parts(x), 1); }
Wide __fixsfti(float x) { return whole_part(float_parts(x), 1); }
