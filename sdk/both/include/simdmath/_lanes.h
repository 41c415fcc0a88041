/* The rarer functions, and those on doubles, which work on one element at a time and mostly call libm. */
#ifndef _SIMDMATH_LANES_H_
#define _SIMDMATH_LANES_H_

#include <math.h>
#include <simdmath/_basics.h>

/* clang-format off */
#define __SIMD_LANES(R, name, parameters, element) \
    __SIMD R name parameters { \
        R __result = {0}; \
        unsigned __n; \
        for (__n = 0; __n < sizeof __result / sizeof __result[0]; ++__n) \
            __result[__n] = element; \
        return __result; \
    }
#define __SIMD_LIBM_1(V, name, s, f) __SIMD_LANES(V, _##name##s, (V __x), __builtin_##name##f(__x[__n]))
#define __SIMD_LIBM_2(V, name, s, f) __SIMD_LANES(V, _##name##s, (V __x, V __y), __builtin_##name##f(__x[__n], __y[__n]))
#define __SIMD_TEST(U, V, name, s) __SIMD_LANES(U, _##name##s, (V __x), -(__builtin_##name(__x[__n]) != 0))
#define __SIMD_RELATE(U, V, name, test) __SIMD U name(V __x, V __y) { return (U)(test); }
#define __SIMD_DIVIDE(R, V, name) __SIMD R name(V __x, V __y) { R __both = {__x / __y, __x % __y}; return __both; }

#define __SIMD_REAL(s, f, V, I, U, least) \
    __SIMD_LIBM_1(V, acosh, s, f) \
    __SIMD_LIBM_1(V, asinh, s, f) \
    __SIMD_LIBM_1(V, atanh, s, f) \
    __SIMD_LIBM_1(V, cbrt, s, f) \
    __SIMD_LIBM_1(V, erf, s, f) \
    __SIMD_LIBM_1(V, erfc, s, f) \
    __SIMD_LIBM_1(V, expm1, s, f) \
    __SIMD_LIBM_1(V, lgamma, s, f) \
    __SIMD_LIBM_1(V, log1p, s, f) \
    __SIMD_LIBM_1(V, logb, s, f) \
    __SIMD_LIBM_1(V, sinh, s, f) \
    __SIMD_LIBM_1(V, cosh, s, f) \
    __SIMD_LIBM_1(V, tanh, s, f) \
    __SIMD_LIBM_1(V, tgamma, s, f) \
    __SIMD_LIBM_2(V, fmod, s, f) \
    __SIMD_LIBM_2(V, nextafter, s, f) \
    __SIMD_LIBM_2(V, pow, s, f) \
    __SIMD_LIBM_2(V, remainder, s, f) \
    __SIMD_TEST(U, V, isfinite, s) \
    __SIMD_TEST(U, V, isinf, s) \
    __SIMD_TEST(U, V, isnan, s) \
    __SIMD_TEST(U, V, isnormal, s) \
    __SIMD_RELATE(U, V, _isequal##s, __x == __y) \
    __SIMD_RELATE(U, V, _isgreater##s, __x > __y) \
    __SIMD_RELATE(U, V, _isgreaterequal##s, __x >= __y) \
    __SIMD_RELATE(U, V, _isless##s, __x < __y) \
    __SIMD_RELATE(U, V, _islessequal##s, __x <= __y) \
    __SIMD_RELATE(U, V, _islessgreater##s, (__x < __y) | (__x > __y)) \
    __SIMD_RELATE(U, V, _isunordered##s, (__x != __x) | (__y != __y)) \
    __SIMD U _signbit##s(V __x) { return (U)((I)__x < 0); } \
    __SIMD_LANES(U, _is0denorm##s, (V __x), -(__builtin_fabs##f(__x[__n]) < least)) \
    __SIMD_LANES(I, _ilogb##s, (V __x), __builtin_ilogb##f(__x[__n])) \
    __SIMD_LANES(I, _fpclassify##s, (V __x), __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, __x[__n])) \
    __SIMD_LANES(V, _ldexp##s, (V __x, I __y), __builtin_ldexp##f(__x[__n], __y[__n] > 9999 ? 9999 : __y[__n] < -9999 ? -9999 : (int)__y[__n])) \
    __SIMD_LANES(V, _frexp##s, (V __x, I* __y), __SIMD_WITH_INT(__y, __builtin_frexp##f(__x[__n], &__int))) \
    __SIMD_LANES(V, _remquo##s, (V __x, V __y, I* __z), __SIMD_WITH_INT(__z, __builtin_remquo##f(__x[__n], __y[__n], &__int)))
#define __SIMD_WITH_INT(to, call) \
    __extension__({ int __int = 0; __typeof__(call) __value = call; (*to)[__n] = __int; __value; })

__SIMD_REAL(f4, f, __f4, __i4, __u4, __FLT_MIN__)
__SIMD __f4 _scalbnf4(__f4 __x, __i4 __y) { return _ldexpf4(__x, __y); }
__SIMD_DIVIDE(divi4_t, __i4, _divi4)
__SIMD_DIVIDE(divu4_t, __u4, _divu4)

#ifdef __SPU__
__SIMD_REAL(d2, , __d2, __l2, __m2, __DBL_MIN__)
__SIMD_LIBM_1(__d2, acos, d2, )
__SIMD_LIBM_1(__d2, asin, d2, )
__SIMD_LIBM_1(__d2, atan, d2, )
__SIMD_LIBM_1(__d2, ceil, d2, )
__SIMD_LIBM_1(__d2, cos, d2, )
__SIMD_LIBM_1(__d2, exp, d2, )
__SIMD_LIBM_1(__d2, exp2, d2, )
__SIMD_LIBM_1(__d2, fabs, d2, )
__SIMD_LIBM_1(__d2, floor, d2, )
__SIMD_LIBM_1(__d2, log, d2, )
__SIMD_LIBM_1(__d2, log10, d2, )
__SIMD_LIBM_1(__d2, log2, d2, )
__SIMD_LIBM_1(__d2, nearbyint, d2, )
__SIMD_LIBM_1(__d2, rint, d2, )
__SIMD_LIBM_1(__d2, round, d2, )
__SIMD_LIBM_1(__d2, sin, d2, )
__SIMD_LIBM_1(__d2, sqrt, d2, )
__SIMD_LIBM_1(__d2, tan, d2, )
__SIMD_LIBM_1(__d2, trunc, d2, )
__SIMD_LIBM_2(__d2, atan2, d2, )
__SIMD_LIBM_2(__d2, copysign, d2, )
__SIMD_LIBM_2(__d2, fdim, d2, )
__SIMD_LIBM_2(__d2, fmax, d2, )
__SIMD_LIBM_2(__d2, fmin, d2, )
__SIMD_LIBM_2(__d2, hypot, d2, )
__SIMD_LANES(__l2, _llrintd2, (__d2 __x), (long long)__builtin_rint(__x[__n]))
__SIMD_LANES(__l2, _llroundd2, (__d2 __x), (long long)__builtin_round(__x[__n]))
__SIMD_LANES(__l2, _llabsi2, (__l2 __x), __x[__n] < 0 ? -__x[__n] : __x[__n])
__SIMD_DIVIDE(lldivi2_t, __l2, _lldivi2)
__SIMD_DIVIDE(lldivu2_t, __m2, _lldivu2)
__SIMD __l2 _negatell2(__l2 __x)                  { return -__x; }
__SIMD __d2 _negated2(__d2 __x)                   { return -__x; }
__SIMD __d2 _divd2(__d2 __x, __d2 __y)            { return __x / __y; }
__SIMD __d2 _recipd2(__d2 __x)                    { return 1.0 / __x; }
__SIMD __d2 _rsqrtd2(__d2 __x)                    { return 1.0 / _sqrtd2(__x); }
__SIMD __d2 _fmad2(__d2 __x, __d2 __y, __d2 __z)  { return spu_madd(__x, __y, __z); }
__SIMD __d2 _scalbllnd2(__d2 __x, __l2 __y)       { return _ldexpd2(__x, __y); }
__SIMD __d2 _modfd2(__d2 __x, __d2* __y)          { return _copysignd2(__x - (*__y = _truncd2(__x)), __x); }
__SIMD void _sincosd2(__d2 __x, __d2* __y, __d2* __z) { *__y = _sind2(__x), *__z = _cosd2(__x); }
__SIMD llroundf4_t _llrintf4(__f4 __x) {
    llroundf4_t __all = {{{(long long)__x[0], (long long)__x[1]}, {(long long)__x[2], (long long)__x[3]}}};
    return __all;
}
__SIMD llroundf4_t _llroundf4(__f4 __x)           { return _llrintf4(_roundf4(__x)); }
#endif
/* clang-format on */

#endif
