/* Exponentials, logarithms and angles. Each reduces its argument to a small range, and there sums a Taylor series. */
#ifndef _SIMDMATH_SERIES_H_
#define _SIMDMATH_SERIES_H_

#include <simdmath/_basics.h>

__SIMD __f4 __simd_step(__f4 __sum, __f4 __x, float __term) { return _fmaf4(__sum, __x, __simd_all(__term)); }
/* x - n * c, where c is given in two parts and the product with the first is exact. */
__SIMD __f4 __simd_less(__f4 __x, __f4 __n, float __high, float __low) {
    return _fmaf4(__n, __simd_all(-__low), _fmaf4(__n, __simd_all(-__high), __x));
}

/* 2^n * e^r, for r within ln 2 / 2. The power is applied in two halves, so that it may overflow. */
__SIMD __f4 __simd_exp(__f4 __n, __f4 __r) {
    const __i4 __power = __simd_whole(__n), __half = __power >> 1;
    __f4 __sum = __simd_step(__simd_step(__simd_all(1.0f / 5040), __r, 1.0f / 720), __r, 1.0f / 120);
    __sum = __simd_step(__simd_step(__simd_step(__sum, __r, 1.0f / 24), __r, 1.0f / 6), __r, 0.5f);
    __sum = __simd_step(__simd_step(__sum, __r, 1), __r, 1);
    return __sum * (__f4)((__half + 127) << 23) * (__f4)((__power - __half + 127) << 23);
}
__SIMD __f4 __simd_within(__f4 __x, float __limit) {
    return __simd_if(_fabsf4(__x) > __limit, _copysignf4(__simd_all(__limit), __x), __x);
}

__SIMD __f4 _exp2f4(__f4 __x) {
    const __f4 __kept = __simd_within(__x, 200), __n = _roundf4(__kept);
    return __simd_exp(__n, (__kept - __n) * 0.69314718f);
}
__SIMD __f4 _expf4(__f4 __x) {
    const __f4 __kept = __simd_within(__x, 140), __n = _roundf4(__kept * 1.44269504f);
    return __simd_exp(__n, __simd_less(__kept, __n, 0.693359375f, -2.12194440e-4f));
}

/* x is 2^n * m, with m within a factor of the root of 2 of 1, and ln m = 2 atanh((m - 1) / (m + 1)). */
__SIMD __f4 __simd_log(__f4 __x, float __of_two, float __of_e) {
    const __i4 __n = ((__i4)__x - 0x3f3504f3) >> 23;
    const __f4 __m = (__f4)((__u4)__x - ((__u4)__n << 23)), __s = _divf4(__m - 1, __m + 1), __square = __s * __s;
    __f4 __sum = __simd_step(__simd_step(__simd_all(2.0f / 9), __square, 2.0f / 7), __square, 2.0f / 5);
    __sum = _fmaf4(__simd_step(__sum, __square, 2.0f / 3) * __square, __s, __s + __s);
    __sum = _fmaf4(__simd_real(__n), __simd_all(__of_two), __sum * __of_e);
    __sum = __simd_if(__x == 0, _negatef4(__SIMD_HUGE), __sum);
#ifndef __SPU__
    __sum = __simd_if(__x == __SIMD_HUGE, __x, __sum);
#endif
    return __SIMD_UNDEFINED(~(__x >= 0), __sum);
}
__SIMD __f4 _logf4(__f4 __x) { return __simd_log(__x, 0.69314718f, 1); }
__SIMD __f4 _log2f4(__f4 __x) { return __simd_log(__x, 1, 1.44269504f); }
__SIMD __f4 _log10f4(__f4 __x) { return __simd_log(__x, 0.30103000f, 0.43429448f); }

__SIMD void _sincosf4(__f4 __x, __f4* __sine, __f4* __cosine) {
    const __f4 __n = _roundf4(__x * 0.63661977f);
    const __f4 __r =
        __simd_less(_fmaf4(__n, __simd_all(-1.5703125f), __x), __n, 4.837512969970703125e-4f, 7.549789955e-8f);
    const __f4 __square = __r * __r;
    const __u4 __quarter = (__u4)__simd_whole(__n);
    const __i4 __odd = (__i4)(__quarter << 31) >> 31;
    __f4 __s = __simd_step(__simd_step(__simd_all(1.0f / 362880), __square, -1.0f / 5040), __square, 1.0f / 120);
    __f4 __c = __simd_step(__simd_step(__simd_all(1.0f / 40320), __square, -1.0f / 720), __square, 1.0f / 24);
    __s = _fmaf4(__simd_step(__s, __square, -1.0f / 6) * __square, __r, __r);
    __c = __simd_step(__simd_step(__c, __square, -0.5f), __square, 1);
    *__sine = __simd_flip(__simd_if(__odd, __c, __s), __quarter << 30);
    *__cosine = __simd_flip(__simd_if(__odd, __s, __c), (__quarter + 1) << 30);
}
#define __SIMD_BY_SINCOS(name, result)                                                                                 \
    __SIMD __f4 name(__f4 __x) {                                                                                       \
        __f4 __s, __c;                                                                                                 \
        _sincosf4(__x, &__s, &__c);                                                                                    \
        return result;                                                                                                 \
    }
__SIMD_BY_SINCOS(_sinf4, __s)
__SIMD_BY_SINCOS(_cosf4, __c)
__SIMD_BY_SINCOS(_tanf4, _divf4(__s, __c))

/* Finds the angle in the first eighth of a turn, or its distance from the end of that, and then unfolds it. */
__SIMD __f4 _atan2f4(__f4 __y, __f4 __x) {
    const __i4 __steep = _fabsf4(__y) > _fabsf4(__x);
    const __f4 __small = _fabsf4(__simd_if(__steep, __x, __y)), __large = _fabsf4(__simd_if(__steep, __y, __x));
    const __i4 __far = __small > __large * 0.41421356f;
    const __f4 __t =
        __simd_if(__small == 0, __small,
                  _divf4(__simd_if(__far, __small - __large, __small), __simd_if(__far, __small + __large, __large)));
    const __f4 __square = __t * __t;
    __f4 __sum = __simd_step(__simd_step(__simd_all(-1.0f / 15), __square, 1.0f / 13), __square, -1.0f / 11);
    __sum = __simd_step(__simd_step(__simd_step(__sum, __square, 1.0f / 9), __square, -1.0f / 7), __square, 0.2f);
    __sum = _fmaf4(__simd_step(__sum, __square, -1.0f / 3) * __square, __t, __t);
    __sum = __simd_if(__far, __sum + 0.78539816f, __sum);
    __sum = __simd_if(__steep, 1.57079633f - __sum, __sum);
    return __simd_flip(__simd_if((__i4)__x < 0, 3.14159265f - __sum, __sum), (__u4)__y);
}
__SIMD __f4 _atanf4(__f4 __x) { return _atan2f4(__x, __simd_all(1)); }
__SIMD __f4 _asinf4(__f4 __x) { return _atan2f4(__x, _sqrtf4((1 - __x) * (1 + __x))); }
__SIMD __f4 _acosf4(__f4 __x) { return _atan2f4(_sqrtf4((1 - __x) * (1 + __x)), __x); }

__SIMD __f4 _hypotf4(__f4 __x, __f4 __y) {
    /* A power of two that brings the greater near 1, and that has an inverse. */
    const __i4 __size =
        (__i4)_fminf4(_fmaxf4(_fmaxf4(_fabsf4(__x), _fabsf4(__y)), __simd_all(1e-30f)), __simd_all(1e30f)) & 0x7f800000;
    const __f4 __a = __x * (__f4)(0x7f000000 - __size), __b = __y * (__f4)(0x7f000000 - __size);
    return _sqrtf4(_fmaf4(__a, __a, __b * __b)) * (__f4)__size;
}

#endif
