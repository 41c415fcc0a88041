// Each operation of the SIMD layer against scalar arithmetic, on seeded operands.
#pragma once

#include <cellar/simd.h>

#include <cmath>
#include <initializer_list>
#include <type_traits>

namespace simd_checks {

using namespace cellar::simd;

#define CHECK(condition)                                                                                               \
    if (!(condition))                                                                                                  \
    return __LINE__

/// Small multiples of a quarter, or small integers, so that sums and products are exact. None is zero.
template <class V>
[[gnu::noinline]] V operand(uint32_t& state) {
    return V::from([&](int) {
        state = state * 1664525 + 1013904223;
        const int size = static_cast<int>(state >> 20) % 7 + 1, value = state >> 31 ? size : -size;
        return std::is_floating_point_v<typename V::Lane> ? static_cast<typename V::Lane>(value * 0.25)
                                                          : static_cast<typename V::Lane>(value);
    });
}

template <int N>
constexpr int zip(int lane) {
    return lane / 2 + lane % 2 * N;
}

template <class V>
int check(uint32_t& state) {
    using T = typename V::Lane;
    constexpr int size = V::size;
    const V a = operand<V>(state), b = operand<V>(state), c = operand<V>(state);
    T stored[size + 1] = {}, total = 0;
    a.store(stored + 1);
    b.store(stored + 1, 1);
    const V loaded = V::load(stored + 1), part = V::load(stored + 1, size - 1), zipped = permute<size, zip<size>>(a, b);
    bool less = false;
#pragma GCC unroll 1
    for (int n = 0; n < size; ++n) {
        const T x = a[n], y = b[n], z = c[n];
        total += x, less |= x < y;
        CHECK((a + b)[n] == T(x + y) && (a - b)[n] == T(x - y) && (a * b)[n] == T(x * y) && (a / b)[n] == T(x / y));
        CHECK((a + 2)[n] == T(x + 2) && (-a)[n] == T(-x) && abs(a)[n] == (x > 0 ? x : T(-x)));
        CHECK(madd(a, b, c)[n] == T(x * y + z) && msub(a, b, c)[n] == T(x * y - z) &&
              nmsub(a, b, c)[n] == T(z - x * y));
        CHECK((a < b)[n] == -(x < y) && (a >= b)[n] == -(x >= y) && (a == b)[n] == -(x == y));
        CHECK(min(a, b)[n] == (x < y ? x : y) && max(a, b)[n] == (x > y ? x : y));
        CHECK(loaded[n] == (n == 0 ? y : x) && part[n] == (n == size - 1 ? 0 : loaded[n]));
        CHECK(zipped[n] == (n % 2 ? b : a)[n / 2] && rotate(a, 1)[(n + 1) % size] == x);
        CHECK(insert(a, 9, 1)[n] == (n == 1 ? 9 : x) && V::indices()[n] == T(n));
        if constexpr (std::is_floating_point_v<T>) {
            const V positive = abs(a) * T(state % 1000 + 1);
            const T root = std::sqrt(positive[n]);
            CHECK(sqrt(positive)[n] == root && rsqrt(positive)[n] == 1 / root && recip(a)[n] == 1 / x);
            CHECK(std::abs(rsqrt_estimate(positive)[n] * root - 1) < 1.5 / 4096);
            CHECK(convert<typename V::Mask::Lane>(a)[n] == static_cast<int>(x) && std::signbit(V(-T{})[n]));
        } else {
            CHECK((a & b)[n] == T(x & y) && (a | b)[n] == T(x | y) && (a ^ ~b)[n] == T(x ^ ~y));
            CHECK((a << 2)[n] == T(x * 4) && (a >> 1)[n] == T(x >> 1));
        }
    }
    CHECK(sum(a) == total && any(a < b) == less && all(a >= b) == !less);
    return 0;
}

inline int check_names() {
    const vec4f x = vinsert4f(vspread4f(4), 16, 0);
    CHECK(vextract4f(vroth4f(x, 1), 1) == 16 && vextract4f(vrotl4f(x, 1), 3) == 16);
    CHECK(vextract4f(vmadd4fs(vsqrt4f(x), vrsqrt4f(x), 2), 0) == 3 && vextract4f(vdiv4fs(vrecip4f(x), 2), 1) == 0.125F);
    CHECK(vextract2lf(vsub2lfs(vspread2lf(1), 3), 1) == -2 && vextract4i(vmul4is(vspread4i(3), -2), 2) == -6);
    CHECK(vextract16uc(vadd16ucs(vspread16uc(200), 100), 15) == 44 && vextractf(vaddfs(vspreadf(1), 1), 3) == 2);
    return 0;
}

inline int first_failure(uint32_t seed) {
    for (int round = 0; round < 200; ++round)
        for (const int line : {check<vec4f>(seed), check<vec2lf>(seed), check<vec16uc>(seed), check<vecf>(seed),
                               check<veclf>(seed), check<veci>(seed), check_names()})
            if (line != 0)
                return line;
    return 0;
}

#undef CHECK

} // namespace simd_checks
