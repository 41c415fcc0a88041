// Vectors of numbers, and their operations. Lane 0 is first in memory on every machine.
#pragma once

#include <cellar/simd/target.h>

namespace cellar::simd {
inline namespace CELLAR_SIMD_TARGET {
namespace detail {

template <size_t Bytes>
struct SignedOf;
template <>
struct SignedOf<1> {
    using type = int8_t;
};
template <>
struct SignedOf<2> {
    using type = int16_t;
};
template <>
struct SignedOf<4> {
    using type = int32_t;
};
template <>
struct SignedOf<8> {
    using type = int64_t;
};

} // namespace detail

/// N lanes of T. A scalar stands for a vector with it in every lane. Signed lanes must not overflow.
template <class T, int N>
struct alignas(sizeof(T) * N) Vec {
    using Lane = T;
    /// A comparison's result: each lane has all bits set, or none.
    using Mask = Vec<typename detail::SignedOf<sizeof(T)>::type, N>;
    static constexpr int size = N;
#ifdef CELLAR_SIMD_PLAIN
    using Lanes = T[N];
#else
    using Lanes [[gnu::vector_size(sizeof(T) * N)]] = T;
#endif

    Vec() = default;
    CELLAR_INLINE Vec(T scalar) {
#ifdef CELLAR_SIMD_PLAIN
        for (T& lane : lanes)
            lane = scalar;
#else
        lanes = scalar - Lanes{}; // Unlike adding, this keeps the sign of a zero.
#endif
    }

    /// Neither needs alignment.
    CELLAR_INLINE static Vec load(const T* items) {
        Vec loaded;
        __builtin_memcpy(&loaded.lanes, items, sizeof(Lanes));
        return loaded;
    }
    CELLAR_INLINE void store(T* items) const { __builtin_memcpy(items, &lanes, sizeof(Lanes)); }
    /// For the end of an array: only the first `count` lanes, if there are that many. The rest load as zero.
    CELLAR_INLINE static Vec load(const T* items, size_t count) {
        return count >= N ? load(items) : from([&](size_t n) { return n < count ? items[n] : T{}; });
    }
    CELLAR_INLINE void store(T* items, size_t count) const {
        if (count >= N)
            return store(items);
        for (size_t n = 0; n < count; ++n)
            items[n] = lanes[n];
    }

    /// Lane n is `lane(n)`.
    template <class Function>
    CELLAR_INLINE static Vec from(Function lane) {
        Vec made{};
        for (int n = 0; n < N; ++n)
            made.lanes[n] = static_cast<T>(lane(n));
        return made;
    }
    CELLAR_INLINE static Vec indices() {
        return from([](int n) { return n; });
    }
    CELLAR_INLINE static Vec of(const Lanes& lanes) { return __builtin_bit_cast(Vec, lanes); }
    CELLAR_INLINE T operator[](int lane) const { return lanes[lane]; }

#ifdef CELLAR_SIMD_PLAIN
#define CELLAR_LANEWISE(Result, sign, op) Result::from([&](int n) { return sign(a[n] op b[n]); })
#else
#define CELLAR_LANEWISE(Result, sign, op) __builtin_bit_cast(Result, a.lanes op b.lanes)
#endif
#define CELLAR_ARITHMETIC(op)                                                                                          \
    CELLAR_INLINE friend Vec operator op(const Vec& a, const Vec& b) { return CELLAR_LANEWISE(Vec, +, op); }           \
    CELLAR_INLINE Vec& operator op##=(const Vec & other) { return *this = *this op other; }
#define CELLAR_COMPARISON(op)                                                                                          \
    CELLAR_INLINE friend Mask operator op(const Vec& a, const Vec& b) { return CELLAR_LANEWISE(Mask, -, op); }

    CELLAR_ARITHMETIC(+)
    CELLAR_ARITHMETIC(-)
    CELLAR_ARITHMETIC(*)
    CELLAR_ARITHMETIC(/)
    CELLAR_ARITHMETIC(&)
    CELLAR_ARITHMETIC(|)
    CELLAR_ARITHMETIC(^)
    CELLAR_ARITHMETIC(<<)
    CELLAR_ARITHMETIC(>>)
    CELLAR_COMPARISON(==)
    CELLAR_COMPARISON(!=)
    CELLAR_COMPARISON(<)
    CELLAR_COMPARISON(<=)
    CELLAR_COMPARISON(>)
    CELLAR_COMPARISON(>=)
#undef CELLAR_LANEWISE
#undef CELLAR_ARITHMETIC
#undef CELLAR_COMPARISON

    CELLAR_INLINE Vec operator-() const {
#ifdef CELLAR_SIMD_PLAIN
        return from([&](int n) { return -lanes[n]; });
#else
        return of(-lanes);
#endif
    }
    CELLAR_INLINE Vec operator~() const { return *this ^ static_cast<T>(-1); }

    Lanes lanes;
};

/// The widest vector of T that the target has. Its size divides `most_lanes<T>` on every target.
template <class T>
using Native = Vec<T, CELLAR_SIMD_BYTES / sizeof(T)>;
template <class T>
inline constexpr int most_lanes = 64 / sizeof(T);

/// The same bits as another type of vector.
template <class To, class T, int N>
CELLAR_INLINE To as(const Vec<T, N>& x) {
    return __builtin_bit_cast(To, x);
}
/// The same values, as `static_cast` gives them.
template <class To, class T, int N>
CELLAR_INLINE Vec<To, N> convert(const Vec<T, N>& x) {
#ifdef CELLAR_SIMD_PLAIN
    return Vec<To, N>::from([&](int n) { return x[n]; });
#else
    return Vec<To, N>::of(__builtin_convertvector(x.lanes, typename Vec<To, N>::Lanes));
#endif
}

template <class V>
CELLAR_INLINE V select(const typename V::Mask& mask, const V& if_set, const V& if_clear) {
    using Mask = typename V::Mask;
    return as<V>((mask & as<Mask>(if_set)) | (~mask & as<Mask>(if_clear)));
}
/// With a NaN, these give `b`.
template <class T, int N>
CELLAR_INLINE Vec<T, N> min(const Vec<T, N>& a, const Vec<T, N>& b) {
    return select(a < b, a, b);
}
template <class T, int N>
CELLAR_INLINE Vec<T, N> max(const Vec<T, N>& a, const Vec<T, N>& b) {
    return select(a > b, a, b);
}
template <class T, int N>
CELLAR_INLINE Vec<T, N> abs(const Vec<T, N>& x) {
    return select(x <= T{}, T{} - x, x);
}

/// a * b + c, rounded once where the target has an instruction for that.
template <class T, int N>
CELLAR_INLINE Vec<T, N> madd(const Vec<T, N>& a, const Vec<T, N>& b, const Vec<T, N>& c) {
    if constexpr (requires { native::fused(a.lanes, b.lanes, c.lanes); })
        return Vec<T, N>::of(native::fused(a.lanes, b.lanes, c.lanes));
    else
        return a * b + c;
}
/// a * b - c
template <class T, int N>
CELLAR_INLINE Vec<T, N> msub(const Vec<T, N>& a, const Vec<T, N>& b, const Vec<T, N>& c) {
    return madd(a, b, -c);
}
/// c - a * b
template <class T, int N>
CELLAR_INLINE Vec<T, N> nmsub(const Vec<T, N>& a, const Vec<T, N>& b, const Vec<T, N>& c) {
    return madd(-a, b, c);
}

template <class T, int N>
CELLAR_INLINE Vec<T, N> sqrt(const Vec<T, N>& x) {
    if constexpr (requires { native::root(x.lanes); })
        return Vec<T, N>::of(native::root(x.lanes));
    else
        return Vec<T, N>::from([&](int n) { return sizeof(T) == 4 ? __builtin_sqrtf(x[n]) : __builtin_sqrt(x[n]); });
}
template <class T, int N>
CELLAR_INLINE Vec<T, N> recip(const Vec<T, N>& x) {
    return T{1} / x;
}
template <class T, int N>
CELLAR_INLINE Vec<T, N> rsqrt(const Vec<T, N>& x) {
    return recip(sqrt(x));
}
/// Fast, and within 1.5 parts in 4,096 for positive normal numbers.
template <class T, int N>
CELLAR_INLINE Vec<T, N> rsqrt_estimate(const Vec<T, N>& x) {
    if constexpr (requires { native::inverse_root_estimate(x.lanes); })
        return Vec<T, N>::of(native::inverse_root_estimate(x.lanes));
    else
        return rsqrt(x);
}

/// Lanes of `a`, numbered from 0, and of `b`, numbered on from there.
template <int... Lane, class T, int N>
CELLAR_INLINE Vec<T, sizeof...(Lane)> shuffle(const Vec<T, N>& a, const Vec<T, N>& b) {
#ifdef CELLAR_SIMD_PLAIN
    const T chosen[] = {(Lane < N ? a : b)[Lane % N]...};
    return Vec<T, sizeof...(Lane)>::load(chosen);
#else
    return Vec<T, sizeof...(Lane)>::of(__builtin_shufflevector(a.lanes, b.lanes, Lane...));
#endif
}
/// The same for any width: lane n of the `Count` is lane `Choose(n)`, a constant function.
template <int Count, auto Choose, int... Lane, class T, int N>
CELLAR_INLINE Vec<T, Count> permute(const Vec<T, N>& a, const Vec<T, N>& b) {
    if constexpr (sizeof...(Lane) == Count)
        return shuffle<Lane...>(a, b);
    else
        return permute<Count, Choose, Lane..., Choose(int{sizeof...(Lane)})>(a, b);
}

template <class T, int N>
CELLAR_INLINE Vec<T, N> insert(Vec<T, N> x, typename Vec<T, N>::Lane value, int lane) {
    x.lanes[lane] = value;
    return x;
}
/// Moves each lane up by `count`, and the highest round to the bottom. A negative count moves them down.
template <class T, int N>
CELLAR_INLINE Vec<T, N> rotate(const Vec<T, N>& x, int count) {
    return Vec<T, N>::from([&](int n) { return x[(n - count) & (N - 1)]; });
}

namespace detail {
template <int First>
constexpr int counting_from(int n) {
    return First + n;
}
} // namespace detail

/// Of all lanes, by halves.
template <class T, int N>
CELLAR_INLINE T sum(const Vec<T, N>& x) {
    if constexpr (N == 2)
        return static_cast<T>(x[0] + x[1]);
    else
        return sum(permute<N / 2, detail::counting_from<0>>(x, x) + permute<N / 2, detail::counting_from<N / 2>>(x, x));
}
/// Of a mask.
template <class T, int N>
CELLAR_INLINE bool any(const Vec<T, N>& mask) {
    return sum(mask) != 0;
}
template <class T, int N>
CELLAR_INLINE bool all(const Vec<T, N>& mask) {
    return !any(~mask);
}

} // namespace CELLAR_SIMD_TARGET
} // namespace cellar::simd
