// Meanings of the vector instructions on integers.
#pragma once

#include "isa/ppu/permute.h"

namespace cellar::ppu::meaning {

template <class V>
inline constexpr int lane_bits = 8 * sizeof(Lane<V>);
template <class V>
using Unsigned = Lanes<std::make_unsigned_t<Lane<V>>, lane_count<V>>;

// clang-format off
template <class V> V vadd(V a, V b) { return a + b; }
template <class V> V vsub(V a, V b) { return a - b; }
template <class V> V greatest(V a, V b) { return __builtin_elementwise_max(a, b); }
template <class V> V least(V a, V b) { return __builtin_elementwise_min(a, b); }
template <class V> V average(V a, V b) { return (a | b) - ((a ^ b) >> 1); }
template <class V> V equal(V a, V b) { return a == b; }
template <class V> V greater(V a, V b) { return a > b; }
template <class V> V shift_left(V a, V b) { return a << (b & (lane_bits<V> - 1)); }
template <class V> V shift_right(V a, V b) { return a >> (b & (lane_bits<V> - 1)); }
template <class V> V rotate_lanes(V a, V b) { return shift_left(a, b) | shift_right<V>(a, -b); }
// clang-format on

template <class V>
V add_saturated(auto& core, V a, V b) {
    const V result = __builtin_elementwise_add_sat(a, b);
    core.state().saturated |= Quad(result) ^ Quad(Unsigned<V>(a) + Unsigned<V>(b));
    return result;
}
template <class V>
V subtract_saturated(auto& core, V a, V b) {
    const V result = __builtin_elementwise_sub_sat(a, b);
    core.state().saturated |= Quad(result) ^ Quad(Unsigned<V>(a) - Unsigned<V>(b));
    return result;
}
inline U32 vaddcuw(U32 a, U32 b) { return U32(a + b < a) & 1; }
inline U32 vsubcuw(U32 a, U32 b) { return U32(a >= b) & 1; }

/// V has lanes twice as wide as the elements, so an even element is a high half.
template <class V>
V even(V a) {
    return a >> lane_bits<V> / 2;
}
template <class V>
V odd(V a) {
    return even<V>(Unsigned<V>(a) << lane_bits<V> / 2);
}
template <class V>
V even_products(V a, V b) {
    return even(a) * even(b);
}
template <class V>
V odd_products(V a, V b) {
    return odd(a) * odd(b);
}

template <int rounding>
I16 high_products(auto& core, I16 a, I16 b, I16 c) {
    return saturate<i16>(core, ((convert<i32>(a) * convert<i32>(b) + rounding) >> 15) + convert<i32>(c));
}
inline U16 vmladduhm(U16 a, U16 b, U16 c) { return a * b + c; }

template <class V>
V sum_halves(V a) {
    return even(a) + odd(a);
}
/// The bytes of `b` are unsigned, and those of `a` as V's lanes are.
template <class V>
U32 sum_byte_products(V a, U16 b, U32 c) {
    using Words = std::conditional_t<std::is_signed_v<Lane<V>>, I32, U32>;
    return U32(sum_halves<Words>(even(a) * V(even(b))) + sum_halves<Words>(odd(a) * V(odd(b)))) + c;
}
template <class V>
U32 sum_products(V a, V b, U32 c) {
    if constexpr (std::is_signed_v<Lane<V>>)
        return U32(_mm_madd_epi16(a, b)) + c;
    return U32(even_products(a, b)) + U32(odd_products(a, b)) + c;
}
inline U32 vmsumuhs(auto& core, U32 a, U32 b, U32 c) {
    return add_saturated(core, add_saturated(core, even_products(a, b), odd_products(a, b)), c);
}
inline I32 vmsumshs(auto& core, I32 a, I32 b, I32 c) {
    return saturate<i32>(core, convert<i64>(even_products(a, b)) + convert<i64>(odd_products(a, b)) + convert<i64>(c));
}

inline U32 vsum4ubs(auto& core, U16 a, U32 b) { return add_saturated(core, sum_halves<U32>(sum_halves(a)), b); }
inline I32 vsum4sbs(auto& core, I16 a, I32 b) { return add_saturated(core, sum_halves<I32>(sum_halves(a)), b); }
inline I32 vsum4shs(auto& core, I32 a, I32 b) { return add_saturated(core, sum_halves(a), b); }
inline I32 vsum2sws(auto& core, I32 a, I32 b) {
    return saturate<i32>(core, WideI64{i64{a[0]} + a[1] + b[0], 0, i64{a[2]} + a[3] + b[2], 0});
}
inline I32 vsumsws(auto& core, I32 a, I32 b) {
    return saturate<i32>(core, WideI64{__builtin_reduce_add(convert<i64>(a)) + b[0]});
}

inline U32 vand(U32 a, U32 b) { return a & b; }
inline U32 vandc(U32 a, U32 b) { return a & ~b; }
inline U32 vor(U32 a, U32 b) { return a | b; }
inline U32 vnor(U32 a, U32 b) { return ~(a | b); }
inline U32 vxor(U32 a, U32 b) { return a ^ b; }
inline U32 vsel(U32 a, U32 b, U32 c) { return (a & ~c) | (b & c); }

} // namespace cellar::ppu::meaning
