/* The functions that take a few instructions, and what the others are built from. */
#ifndef _SIMDMATH_BASICS_H_
#define _SIMDMATH_BASICS_H_

#include <simdmath/_list.h>

#define __SIMD static __inline__ __attribute__((__unused__))
#define __SIMD_SIGN 0x80000000u

__SIMD __f4 __simd_all(float __x) { return (__f4){__x, __x, __x, __x}; }
__SIMD __f4 __simd_if(__i4 __mask, __f4 __yes, __f4 __no) {
    return (__f4)((__mask & (__i4)__yes) | (~__mask & (__i4)__no));
}
__SIMD __f4 __simd_flip(__f4 __x, __u4 __sign) { return (__f4)((__u4)__x ^ (__sign & __SIMD_SIGN)); }

#ifdef __SPU__
/* The SPU has no infinity or NaN, so its greatest number stands for both. */
#define __SIMD_HUGE ((__f4)spu_splats(0x7fffffff))
#define __SIMD_UNDEFINED(mask, x) (x)
__SIMD __f4 _fmaf4(__f4 __x, __f4 __y, __f4 __z) { return spu_madd(__x, __y, __z); }
__SIMD __i4 __simd_whole(__f4 __x) { return spu_convts(__x, 0); }
__SIMD __f4 __simd_real(__i4 __x) { return spu_convtf(__x, 0); }
__SIMD __f4 __simd_about_inverse(__f4 __x) { return spu_re(__x); }
__SIMD __f4 __simd_about_inverse_root(__f4 __x) { return spu_rsqrte(__x); }
#else
#define __SIMD_HUGE __simd_all(__builtin_inff())
#define __SIMD_UNDEFINED(mask, x) __simd_if(mask, __simd_all(__builtin_nanf("")), x)
__SIMD __f4 _fmaf4(__f4 __x, __f4 __y, __f4 __z) { return vec_madd(__x, __y, __z); }
__SIMD __i4 __simd_whole(__f4 __x) { return vec_cts(__x, 0); }
__SIMD __f4 __simd_real(__i4 __x) { return vec_ctf(__x, 0); }
__SIMD __f4 __simd_about_inverse(__f4 __x) { return vec_re(__x); }
__SIMD __f4 __simd_about_inverse_root(__f4 __x) { return vec_rsqrte(__x); }
#endif

__SIMD __f4 _fabsf4(__f4 __x) { return (__f4)((__u4)__x & ~__SIMD_SIGN); }
__SIMD __f4 _negatef4(__f4 __x) { return (__f4)((__u4)__x ^ __SIMD_SIGN); }
__SIMD __f4 _copysignf4(__f4 __x, __f4 __y) { return __simd_flip(_fabsf4(__x), (__u4)__y); }
__SIMD __f4 _fmaxf4(__f4 __x, __f4 __y) { return __simd_if((__x > __y) | (__y != __y), __x, __y); }
__SIMD __f4 _fminf4(__f4 __x, __f4 __y) { return __simd_if((__x < __y) | (__y != __y), __x, __y); }
__SIMD __f4 _fdimf4(__f4 __x, __f4 __y) { return __simd_if(__x <= __y, __simd_all(0), __x - __y); }

__SIMD __f4 _truncf4(__f4 __x) {
    return __simd_if(_fabsf4(__x) < 8388608.0f, _copysignf4(__simd_real(__simd_whole(__x)), __x), __x);
}
__SIMD __f4 _floorf4(__f4 __x) { return __simd_if(_truncf4(__x) > __x, _truncf4(__x) - 1, _truncf4(__x)); }
__SIMD __f4 _ceilf4(__f4 __x) { return _negatef4(_floorf4(_negatef4(__x))); }
__SIMD __f4 _roundf4(__f4 __x) {
    const __f4 __cut = _truncf4(__x);
    return __simd_if(_fabsf4(__x - __cut) >= 0.5f, __cut + _copysignf4(__simd_all(1), __x), __cut);
}
/* By the rounding mode, which for the SPU's singles is toward zero. */
__SIMD __f4 _rintf4(__f4 __x) {
#ifdef __SPU__
    return _truncf4(__x);
#else
    return vec_round(__x);
#endif
}
__SIMD __f4 _modff4(__f4 __x, __f4* __whole) {
    *__whole = _truncf4(__x);
    return _copysignf4(__simd_if(*__whole == __x, __simd_all(0), __x - *__whole), __x);
}

/* Each improves an estimate by a step of Newton's. */
__SIMD __f4 _divf4_fast(__f4 __x, __f4 __y) {
    const __f4 __inverse = __simd_about_inverse(__y), __rough = __x * __inverse;
    return _fmaf4(_fmaf4(_negatef4(__rough), __y, __x), __inverse, __rough);
}
__SIMD __f4 _divf4(__f4 __x, __f4 __y) {
#ifdef __SPU__
    return __x / __y;
#else
    const __f4 __near = _divf4_fast(__x, __y), __inverse = __simd_about_inverse(__y);
    return __simd_if(__near == __near, _fmaf4(_fmaf4(_negatef4(__near), __y, __x), __inverse, __near), __x * __inverse);
#endif
}
__SIMD __f4 _rsqrtf4(__f4 __x) {
    const __f4 __rough = __simd_about_inverse_root(__x);
    const __f4 __better = _fmaf4(_fmaf4(_negatef4(__rough * __x), __rough, __simd_all(1)), __rough * 0.5f, __rough);
    return __simd_if(__better == __better, __better, __rough);
}
__SIMD __f4 _sqrtf4(__f4 __x) {
    const __f4 __inverse = _rsqrtf4(__x), __rough = __x * __inverse;
    const __f4 __better = _fmaf4(_fmaf4(_negatef4(__rough), __rough, __x), __inverse * 0.5f, __rough);
#ifdef __SPU__
    /* Truncation leaves it short of an exact root, so the next number is tried. */
    const __f4 __next = (__f4)((__i4)__better + 1);
    return __simd_if(__x > 0, __simd_if(_fmaf4(__next, __next, _negatef4(__x)) > 0, __better, __next), __simd_all(0));
#else
    return __simd_if((__x == 0) | (__x == __SIMD_HUGE), __x, __better);
#endif
}

/* clang-format off */
__SIMD __f4 _recipf4(__f4 __x)              { return _divf4(__simd_all(1), __x); }
__SIMD __f4 _recipf4_fast(__f4 __x)         { return _divf4_fast(__simd_all(1), __x); }
__SIMD __f4 _sqrtf4_fast(__f4 __x)          { return __simd_if(__x == 0, __x, __x * _rsqrtf4(__x)); }
__SIMD __f4 _ceilf4_fast(__f4 __x)          { return _ceilf4(__x); }
__SIMD __f4 _floorf4_fast(__f4 __x)         { return _floorf4(__x); }
__SIMD __f4 _fmodf4_fast(__f4 __x, __f4 __y) { return _fmaf4(_negatef4(_truncf4(_divf4(__x, __y))), __y, __x); }
__SIMD __f4 _nearbyintf4(__f4 __x)          { return _rintf4(__x); }
__SIMD __i4 _irintf4(__f4 __x)              { return __simd_whole(_rintf4(__x)); }
__SIMD __i4 _iroundf4(__f4 __x)             { return __simd_whole(_roundf4(__x)); }
__SIMD __i4 _negatei4(__i4 __x)             { return (__i4)-(__u4)__x; }
__SIMD __i4 _absi4(__i4 __x)                { return (__i4)(((__u4)__x ^ (__u4)(__x >> 31)) - (__u4)(__x >> 31)); }
/* clang-format on */

#endif
