/* libm for arrays: vsNAME(results, operands..., &count) for floats, and vNAME for doubles. Link with -lmassv. */
#ifndef _MASSV_H_
#define _MASSV_H_

/* EACH(name, the result for a vector x, the result for a double x), and with an operand y too. */
/* clang-format off */
#define __MASSV_SAME(EACH, name) EACH(name, _##name##f4(x), name(x))
#define __MASSV_UNARY(EACH) \
    __MASSV_SAME(EACH, acos)  __MASSV_SAME(EACH, acosh) __MASSV_SAME(EACH, asin)   __MASSV_SAME(EACH, asinh) \
    __MASSV_SAME(EACH, atan)  __MASSV_SAME(EACH, atanh) __MASSV_SAME(EACH, cbrt)   __MASSV_SAME(EACH, cos) \
    __MASSV_SAME(EACH, cosh)  __MASSV_SAME(EACH, erf)   __MASSV_SAME(EACH, erfc)   __MASSV_SAME(EACH, exp) \
    __MASSV_SAME(EACH, expm1) __MASSV_SAME(EACH, log)   __MASSV_SAME(EACH, lgamma) __MASSV_SAME(EACH, log10) \
    __MASSV_SAME(EACH, log1p) __MASSV_SAME(EACH, sin)   __MASSV_SAME(EACH, sinh)   __MASSV_SAME(EACH, sqrt) \
    __MASSV_SAME(EACH, tan)   __MASSV_SAME(EACH, tanh) \
    EACH(rec,   _recipf4(x),           1 / x) \
    EACH(rsqrt, _rsqrtf4(x),           1 / sqrt(x)) \
    EACH(rcbrt, _recipf4(_cbrtf4(x)),  1 / cbrt(x)) \
    EACH(qdrt,  _sqrtf4(_sqrtf4(x)),   sqrt(sqrt(x))) \
    EACH(rqdrt, _rsqrtf4(_sqrtf4(x)),  1 / sqrt(sqrt(x))) \
    EACH(dint,  _truncf4(x),           trunc(x)) \
    EACH(dnint, _roundf4(x),           round(x))
#define __MASSV_BINARY(EACH) \
    EACH(atan2, _atan2f4(x, y), atan2(x, y)) \
    EACH(div,   _divf4(x, y),   x / y) \
    EACH(hypot, _hypotf4(x, y), hypot(x, y)) \
    EACH(pow,   _powf4(x, y),   pow(x, y))
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif

#define __MASSV_DECLARE_1(name, single, real)                                                                          \
    void vs##name(float*, const float*, const int*), v##name(double*, const double*, const int*);
#define __MASSV_DECLARE_2(name, single, real)                                                                          \
    void vs##name(float*, const float*, const float*, const int*),                                                     \
        v##name(double*, const double*, const double*, const int*);
__MASSV_UNARY(__MASSV_DECLARE_1)
__MASSV_BINARY(__MASSV_DECLARE_2)

void vssincos(float* __sines, float* __cosines, const float* __angles, const int* __count);
void vsincos(double* __sines, double* __cosines, const double* __angles, const int* __count);
/* The results are complex numbers, in any of the forms that programs give them: a cosine and then a sine. */
void vscosisin(void* __results, const float* __angles, const int* __count);
void vcosisin(void* __results, const double* __angles, const int* __count);
unsigned vpopcnt4(const void* __words, const int* __count);
unsigned vpopcnt8(const void* __doublewords, const int* __count);

#ifdef __cplusplus
}
#endif

#endif
