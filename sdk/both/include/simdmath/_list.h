/* Every function of simdmath, as EACH(result, name, parameters, arguments). */
#ifndef _SIMDMATH_LIST_H_
#define _SIMDMATH_LIST_H_

#ifdef __SPU__
#include <spu_intrinsics.h>
#else
#include <altivec.h>
#endif

#ifdef __clang_analyzer__
/* Plain Clang compares AltiVec's vectors as a whole, and these by element, as both of Cellar's compilers do. */
typedef float __f4 __attribute__((vector_size(16)));
typedef signed int __i4 __attribute__((vector_size(16)));
typedef unsigned int __u4 __attribute__((vector_size(16)));
#else
typedef __vector float __f4;
typedef __vector signed int __i4;
typedef __vector unsigned int __u4;
#endif
typedef struct {
    __i4 quot, rem;
} divi4_t;
typedef struct {
    __u4 quot, rem;
} divu4_t;

/* clang-format off */
#define __SIMDMATH_1(EACH, R, V, name) EACH(R, name, (V __x), (__x))
#define __SIMDMATH_2(EACH, R, V, W, name) EACH(R, name, (V __x, W __y), (__x, __y))

/* For the real type V, whose names end in `s`, with I and U its signed and unsigned integers. */
#define __SIMDMATH_REAL(EACH, s, V, I, U) \
    __SIMDMATH_1(EACH, V, V, acos##s) \
    __SIMDMATH_1(EACH, V, V, acosh##s) \
    __SIMDMATH_1(EACH, V, V, asin##s) \
    __SIMDMATH_1(EACH, V, V, asinh##s) \
    __SIMDMATH_1(EACH, V, V, atan##s) \
    __SIMDMATH_1(EACH, V, V, atanh##s) \
    __SIMDMATH_1(EACH, V, V, cbrt##s) \
    __SIMDMATH_1(EACH, V, V, ceil##s) \
    __SIMDMATH_1(EACH, V, V, cos##s) \
    __SIMDMATH_1(EACH, V, V, cosh##s) \
    __SIMDMATH_1(EACH, V, V, erf##s) \
    __SIMDMATH_1(EACH, V, V, erfc##s) \
    __SIMDMATH_1(EACH, V, V, exp##s) \
    __SIMDMATH_1(EACH, V, V, exp2##s) \
    __SIMDMATH_1(EACH, V, V, expm1##s) \
    __SIMDMATH_1(EACH, V, V, fabs##s) \
    __SIMDMATH_1(EACH, V, V, floor##s) \
    __SIMDMATH_1(EACH, V, V, lgamma##s) \
    __SIMDMATH_1(EACH, V, V, log##s) \
    __SIMDMATH_1(EACH, V, V, log10##s) \
    __SIMDMATH_1(EACH, V, V, log1p##s) \
    __SIMDMATH_1(EACH, V, V, log2##s) \
    __SIMDMATH_1(EACH, V, V, logb##s) \
    __SIMDMATH_1(EACH, V, V, nearbyint##s) \
    __SIMDMATH_1(EACH, V, V, negate##s) \
    __SIMDMATH_1(EACH, V, V, recip##s) \
    __SIMDMATH_1(EACH, V, V, rint##s) \
    __SIMDMATH_1(EACH, V, V, round##s) \
    __SIMDMATH_1(EACH, V, V, rsqrt##s) \
    __SIMDMATH_1(EACH, V, V, sin##s) \
    __SIMDMATH_1(EACH, V, V, sinh##s) \
    __SIMDMATH_1(EACH, V, V, sqrt##s) \
    __SIMDMATH_1(EACH, V, V, tan##s) \
    __SIMDMATH_1(EACH, V, V, tanh##s) \
    __SIMDMATH_1(EACH, V, V, tgamma##s) \
    __SIMDMATH_1(EACH, V, V, trunc##s) \
    __SIMDMATH_2(EACH, V, V, V, atan2##s) \
    __SIMDMATH_2(EACH, V, V, V, copysign##s) \
    __SIMDMATH_2(EACH, V, V, V, div##s) \
    __SIMDMATH_2(EACH, V, V, V, fdim##s) \
    __SIMDMATH_2(EACH, V, V, V, fmax##s) \
    __SIMDMATH_2(EACH, V, V, V, fmin##s) \
    __SIMDMATH_2(EACH, V, V, V, fmod##s) \
    __SIMDMATH_2(EACH, V, V, V, hypot##s) \
    __SIMDMATH_2(EACH, V, V, V, nextafter##s) \
    __SIMDMATH_2(EACH, V, V, V, pow##s) \
    __SIMDMATH_2(EACH, V, V, V, remainder##s) \
    __SIMDMATH_1(EACH, U, V, isfinite##s) \
    __SIMDMATH_1(EACH, U, V, isinf##s) \
    __SIMDMATH_1(EACH, U, V, isnan##s) \
    __SIMDMATH_1(EACH, U, V, isnormal##s) \
    __SIMDMATH_1(EACH, U, V, is0denorm##s) \
    __SIMDMATH_1(EACH, U, V, signbit##s) \
    __SIMDMATH_2(EACH, U, V, V, isequal##s) \
    __SIMDMATH_2(EACH, U, V, V, isgreater##s) \
    __SIMDMATH_2(EACH, U, V, V, isgreaterequal##s) \
    __SIMDMATH_2(EACH, U, V, V, isless##s) \
    __SIMDMATH_2(EACH, U, V, V, islessequal##s) \
    __SIMDMATH_2(EACH, U, V, V, islessgreater##s) \
    __SIMDMATH_2(EACH, U, V, V, isunordered##s) \
    __SIMDMATH_1(EACH, I, V, ilogb##s) \
    __SIMDMATH_1(EACH, I, V, fpclassify##s) \
    __SIMDMATH_2(EACH, V, V, I, ldexp##s) \
    __SIMDMATH_2(EACH, V, V, I*, frexp##s) \
    __SIMDMATH_2(EACH, V, V, V*, modf##s) \
    EACH(V, fma##s, (V __x, V __y, V __z), (__x, __y, __z)) \
    EACH(V, remquo##s, (V __x, V __y, I* __z), (__x, __y, __z)) \
    EACH(void, sincos##s, (V __x, V* __y, V* __z), (__x, __y, __z))

#define __SIMDMATH_BOTH(EACH) \
    __SIMDMATH_REAL(EACH, f4, __f4, __i4, __u4) \
    __SIMDMATH_1(EACH, __f4, __f4, ceilf4_fast) \
    __SIMDMATH_1(EACH, __f4, __f4, floorf4_fast) \
    __SIMDMATH_1(EACH, __f4, __f4, recipf4_fast) \
    __SIMDMATH_1(EACH, __f4, __f4, sqrtf4_fast) \
    __SIMDMATH_2(EACH, __f4, __f4, __f4, divf4_fast) \
    __SIMDMATH_2(EACH, __f4, __f4, __f4, fmodf4_fast) \
    __SIMDMATH_2(EACH, __f4, __f4, __i4, scalbnf4) \
    __SIMDMATH_1(EACH, __i4, __f4, irintf4) \
    __SIMDMATH_1(EACH, __i4, __f4, iroundf4) \
    __SIMDMATH_1(EACH, __i4, __i4, absi4) \
    __SIMDMATH_1(EACH, __i4, __i4, negatei4) \
    __SIMDMATH_2(EACH, divi4_t, __i4, __i4, divi4) \
    __SIMDMATH_2(EACH, divu4_t, __u4, __u4, divu4)

#ifdef __SPU__
typedef __vector double __d2;
typedef __vector signed long long __l2;
typedef __vector unsigned long long __m2;
typedef struct { __l2 quot, rem; } lldivi2_t;
typedef struct { __m2 quot, rem; } lldivu2_t;
typedef struct { __l2 vll[2]; } llroundf4_t;

#define __SIMDMATH_ALL(EACH) \
    __SIMDMATH_BOTH(EACH) \
    __SIMDMATH_REAL(EACH, d2, __d2, __l2, __m2) \
    __SIMDMATH_2(EACH, __d2, __d2, __l2, scalbllnd2) \
    __SIMDMATH_1(EACH, __l2, __d2, llrintd2) \
    __SIMDMATH_1(EACH, __l2, __d2, llroundd2) \
    __SIMDMATH_1(EACH, llroundf4_t, __f4, llrintf4) \
    __SIMDMATH_1(EACH, llroundf4_t, __f4, llroundf4) \
    __SIMDMATH_1(EACH, __l2, __l2, llabsi2) \
    __SIMDMATH_1(EACH, __l2, __l2, negatell2) \
    __SIMDMATH_2(EACH, lldivi2_t, __l2, __l2, lldivi2) \
    __SIMDMATH_2(EACH, lldivu2_t, __m2, __m2, lldivu2)
#else
#define __SIMDMATH_ALL(EACH) __SIMDMATH_BOTH(EACH)
#endif
/* clang-format on */

#endif
