// Meanings of the vector instructions that move elements about. Element 0 is the highest lane.
#pragma once

#include "isa/ppu/state.h"

#include <limits>

namespace cellar::ppu::meaning {

template <class V>
using Lane = std::remove_cvref_t<decltype(V{}[0])>;
template <class V>
inline constexpr int lane_count = sizeof(V) / sizeof(Lane<V>);
template <class T, int count>
using Lanes [[gnu::vector_size(count * sizeof(T))]] = T;

/// Lane n of the result is lane `from(n)` of `low` and then `high`.
template <int count, class V, class From>
auto shuffle(V low, V high, From /*from*/) {
    return [&]<int... n>(std::integer_sequence<int, n...>) {
        return __builtin_shufflevector(low, high, From()(n)...);
    }(std::make_integer_sequence<int, count>());
}

template <class T, class V>
auto convert(V x) {
    return __builtin_convertvector(x, Lanes<T, lane_count<V>>);
}

/// Narrows each lane to the nearest T, and notes any that changes.
template <class T, class V>
auto saturate(auto& core, V x) {
    const V clamped = __builtin_elementwise_min(__builtin_elementwise_max(x, V{} + std::numeric_limits<T>::min()),
                                                V{} + std::numeric_limits<T>::max());
    core.state().saturated |= Quad(convert<T>(clamped != x));
    return convert<T>(clamped);
}

inline U8 vperm(U8 a, U8 b, U8 c) { return pick_unmasked(b, a, ~c & 31); }
inline U8 vsldoi(U8 a, U8 b, u64 count) { return pick_unmasked(b, a, byte_numbers + bytes(16 - count % 16)); }

inline U8 bytes_left(U8 a, u64 count) { return pick(a, byte_numbers - bytes(count)); }
inline U8 bytes_right(U8 a, u64 count) { return pick(a, byte_numbers + bytes(0x70 + count)); }
inline U8 vslo(U8 a, U8 b) { return bytes_left(a, b[0] >> 3 & 15); }
inline U8 vsro(U8 a, U8 b) { return bytes_right(a, b[0] >> 3 & 15); }
inline U64 vsl(U64 a, U8 b) { return a << (b[0] & 7) | U64{0, a[0]} >> 1 >> (63 - (b[0] & 7)); }
inline U64 vsr(U64 a, U8 b) { return a >> (b[0] & 7) | U64{a[1], 0} << 1 << (63 - (b[0] & 7)); }

template <class V>
V merge_low(V a, V b) {
    return shuffle<lane_count<V>>(b, a, [](int n) { return n / 2 + n % 2 * lane_count<V>; });
}
template <class V>
V merge_high(V a, V b) {
    return shuffle<lane_count<V>>(b, a, [](int n) { return (n + lane_count<V>) / 2 + n % 2 * lane_count<V>; });
}

template <class V>
V splat_number(u64 number) {
    return V{} + static_cast<Lane<V>>(number);
}
template <class V>
V splat(V a, u64 element) {
    return splat_number<V>(a[~element % lane_count<V>]);
}

template <class V>
auto side_by_side(V a, V b) {
    return shuffle<2 * lane_count<V>>(b, a, [](int n) { return n; });
}
template <class V>
U8 pack(V a, V b) {
    return U8(convert<std::conditional_t<sizeof(Lane<V>) == 2, u8, u16>>(side_by_side(a, b)));
}
template <class V, class T>
U8 pack_saturated(auto& core, V a, V b) {
    return U8(saturate<T>(core, side_by_side(a, b)));
}
inline U8 vpkpx(U32 a, U32 b) {
    const auto pixel = [](U32 x) { return (x >> 9 & 0xfc00) | (x >> 6 & 0x3e0) | (x >> 3 & 0x1f); };
    return pack<U32>(pixel(a), pixel(b));
}

inline I16 vupkhsb(U8 a) { return I16(merge_high(a, a)) >> 8; }
inline I16 vupklsb(U8 a) { return I16(merge_low(a, a)) >> 8; }
inline I32 vupkhsh(U16 a) { return I32(merge_high(a, a)) >> 16; }
inline I32 vupklsh(U16 a) { return I32(merge_low(a, a)) >> 16; }
inline U32 unpack_pixels(U32 x) { return (x & 0xff000000) | (x << 6 & 0x1f0000) | (x << 3 & 0x1f00) | (x & 0x1f); }
inline U32 vupkhpx(U16 a) { return unpack_pixels(vupkhsh(a)); }
inline U32 vupklpx(U16 a) { return unpack_pixels(vupklsh(a)); }

} // namespace cellar::ppu::meaning
