// 128-bit division, a bit at a time.
#include "wide.h"

__attribute__((noinline)) Wide __udivmodti4(Wide left, Wide divisor, Wide* remainder) {
    spu_hcmpeq(spu_orx((vec_uint4)divisor)[0], 0);
    int places = wide_zeros(divisor) - wide_zeros(left);
    divisor = shift_left(divisor, places);
    Wide quotient = {0, 0};
    for (; places >= 0; --places) {
        const int fits = !wide_less(left, divisor);
        quotient = spu_slqw(quotient, 1) | (Wide){0, fits};
        left = fits ? wide_subtract(left, divisor) : left;
        divisor = spu_srqw(divisor, 1);
    }
    if (remainder)
        *remainder = left;
    return quotient;
}

Wide __udivti3(Wide a, Wide b) { return __udivmodti4(a, b, 0); }

Wide __umodti3(Wide a, Wide b) {
    __udivmodti4(a, b, &a);
    return a;
}

Wide __divti3(Wide a, Wide b) {
    return wide_negate_if(wide_sign(a ^ b), __udivti3(wide_magnitude(a), wide_magnitude(b)));
}

Wide __modti3(Wide a, Wide b) { return wide_negate_if(wide_sign(a), __umodti3(wide_magnitude(a), wide_magnitude(b))); }
