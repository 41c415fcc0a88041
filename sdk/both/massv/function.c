// Arrays may have any alignment and length, and a result may replace its operand.
#include <massv.h>
#include <simdmath/_lanes.h>
#include <simdmath/_series.h>

typedef float Loose __attribute__((vector_size(16), aligned(4)));

static inline __f4 take(const float* from, int left) {
    if (left >= 4)
        return *(const Loose*)from;
    __f4 some = __simd_all(1);
    while (left-- > 0)
        some[left] = from[left];
    return some;
}

static inline void give(float* to, int left, __f4 results) {
    if (left >= 4)
        *(Loose*)to = results;
    else
        while (left-- > 0)
            to[left] = results[left];
}

#define DEFINE(name, single, real, parameter, second)                                                                  \
    void vs##name(float* results, const float* xs, parameter(float) const int* count) {                                \
        for (int n = 0, all = *count; n < all; n += 4) {                                                               \
            const __f4 x = take(xs + n, all - n) second(take(ys + n, all - n));                                        \
            give(results + n, all - n, single);                                                                        \
        }                                                                                                              \
    }                                                                                                                  \
    void v##name(double* results, const double* xs, parameter(double) const int* count) {                              \
        for (int n = 0; n < *count; ++n) {                                                                             \
            const double x = xs[n] second(ys[n]);                                                                      \
            results[n] = real;                                                                                         \
        }                                                                                                              \
    }
#define NONE(ignored)
#define ARRAY(type) const type *ys,
#define ELEMENT(value) , y = value
#define UNARY(name, single, real) DEFINE(name, single, real, NONE, NONE)
#define BINARY(name, single, real) DEFINE(name, single, real, ARRAY, ELEMENT)
__MASSV_UNARY(UNARY)
__MASSV_BINARY(BINARY)

void vssincos(float* sines, float* cosines, const float* angles, const int* count) {
    for (int n = 0; n < *count; n += 4) {
        __f4 sine, cosine;
        _sincosf4(take(angles + n, *count - n), &sine, &cosine);
        give(sines + n, *count - n, sine);
        give(cosines + n, *count - n, cosine);
    }
}

void vscosisin(void* results, const float* angles, const int* count) {
    for (int n = 0; n < *count; n += 4) {
        __f4 sine, cosine;
        _sincosf4(take(angles + n, *count - n), &sine, &cosine);
        give((float*)results + 2 * n, 2 * (*count - n), __builtin_shufflevector(cosine, sine, 0, 4, 1, 5));
        give((float*)results + 2 * n + 4, 2 * (*count - n) - 4, __builtin_shufflevector(cosine, sine, 2, 6, 3, 7));
    }
}

void vsincos(double* sines, double* cosines, const double* angles, const int* count) {
    for (int n = 0; n < *count; ++n) {
        const double angle = angles[n];
        sines[n] = sin(angle);
        cosines[n] = cos(angle);
    }
}

void vcosisin(void* results, const double* angles, const int* count) {
    const int one = 1;
    for (int n = 0; n < *count; ++n)
        vsincos((double*)results + 2 * n + 1, (double*)results + 2 * n, angles + n, &one);
}

unsigned vpopcnt4(const void* words, const int* count) {
    unsigned total = 0;
    for (int n = 0; n < *count; ++n)
        total += __builtin_popcount(((const unsigned*)words)[n]);
    return total;
}

unsigned vpopcnt8(const void* doublewords, const int* count) {
    const int words = 2 * *count;
    return vpopcnt4(doublewords, &words);
}
