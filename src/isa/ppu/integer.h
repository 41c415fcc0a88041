// Meanings of the integer instructions.
//
// Registers have 64 bits in a 32-bit program too, and every instruction sets them all. Only carries, overflows,
// recorded conditions, addresses and the count of a loop go by the low word there.
#pragma once

#include "isa/ppu/state.h"

#include <limits>
#include <type_traits>

namespace cellar::ppu::meaning {

inline void nothing(auto... /*operands*/) {}

inline i64 as_signed(auto& core, u64 x) { return core.wide() ? static_cast<i64>(x) : static_cast<i32>(x); }

inline void set_condition(State& state, u64 field, bool less, bool greater, bool equal, bool fourth) {
    state.condition[4 * field] = less;
    state.condition[4 * field + 1] = greater;
    state.condition[4 * field + 2] = equal;
    state.condition[4 * field + 3] = fourth;
}

inline void set_order(State& state, u64 field, auto a, auto b) {
    set_condition(state, field, (a < b), (a > b), a == b, state.so);
}

template <bool is_signed>
void compare(auto& core, u64 field, u64 wide, u64 a, u64 b) {
    using Long = std::conditional_t<is_signed, i64, u64>;
    using Word = std::conditional_t<is_signed, i32, u32>;
    if (wide)
        set_order(core.state(), field, static_cast<Long>(a), static_cast<Long>(b));
    else
        set_order(core.state(), field, static_cast<Word>(a), static_cast<Word>(b));
}

inline void note_overflow(auto& core, u32 word, bool overflowed) {
    if (word & 0x400)
        core.state().so |= core.state().ov = overflowed;
}

template <bool carries>
u64 sum(auto& core, u32 word, u64 a, u64 b, u64 carry) {
    const u64 total = a + b + carry;
    if (carries)
        core.state().ca = core.wide() ? (a + b < a) | (total < carry)
                                      : (u64{static_cast<u32>(a)} + static_cast<u32>(b) + carry) >> 32;
    note_overflow(core, word, as_signed(core, (a ^ total) & (b ^ total)) < 0);
    return total;
}

inline u64 plus(u64 a, u64 b) { return a + b; }
inline u64 plus_high(u64 a, u64 b) { return a + (b << 16); }
inline u64 times(u64 a, u64 b) { return a * b; }
inline u64 addic(auto& core, u64 a, u64 b) { return sum<true>(core, 0, a, b, 0); }
inline u64 subfic(auto& core, u64 a, u64 b) { return sum<true>(core, 0, ~a, b, 1); }
template <bool carries>
u64 add(auto& core, u32 word, u64 a, u64 b) {
    return sum<carries>(core, word, a, b, 0);
}
template <bool carries>
u64 subf(auto& core, u32 word, u64 a, u64 b) {
    return sum<carries>(core, word, ~a, b, 1);
}
inline u64 adde(auto& core, u32 word, u64 a, u64 b) { return sum<true>(core, word, a, b, core.state().ca); }
inline u64 addme(auto& core, u32 word, u64 a) { return adde(core, word, a, -1); }
inline u64 addze(auto& core, u32 word, u64 a) { return adde(core, word, a, 0); }
inline u64 subfe(auto& core, u32 word, u64 a, u64 b) { return adde(core, word, ~a, b); }
inline u64 subfme(auto& core, u32 word, u64 a) { return addme(core, word, ~a); }
inline u64 subfze(auto& core, u32 word, u64 a) { return addze(core, word, ~a); }
inline u64 neg(auto& core, u32 word, u64 a) { return subf<false>(core, word, a, 0); }

inline u64 mullw(auto& core, u32 word, u64 a, u64 b) {
    const i64 product = i64{static_cast<i32>(a)} * static_cast<i32>(b);
    note_overflow(core, word, product != static_cast<i32>(product));
    return product;
}
inline u64 mulld(auto& core, u32 word, u64 a, u64 b) {
    i64 product = 0;
    note_overflow(core, word, __builtin_mul_overflow(static_cast<i64>(a), static_cast<i64>(b), &product));
    return a * b;
}
template <class T>
u64 high_product(u64 a, u64 b) {
    using Wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
    return static_cast<T>(Wide{static_cast<T>(a)} * static_cast<T>(b) >> 8 * sizeof(T));
}

/// Where the architecture leaves the quotient undefined, the PPU gives 0. It clears a word's high half.
template <class T>
u64 divide(auto& core, u32 word, u64 a, u64 b) {
    const T x = a, y = b;
    const bool undefined = y == 0 || (std::is_signed_v<T> && x == std::numeric_limits<T>::min() && y == T(-1));
    note_overflow(core, word, undefined);
    return static_cast<std::make_unsigned_t<T>>((undefined ? 0 : x) / (undefined ? 1 : y));
}

inline u64 and_(u64 a, u64 b) { return a & b; }
inline u64 or_(u64 a, u64 b) { return a | b; }
inline u64 xor_(u64 a, u64 b) { return a ^ b; }
inline u64 and_high(u64 a, u64 b) { return a & b << 16; }
inline u64 or_high(u64 a, u64 b) { return a | b << 16; }
inline u64 xor_high(u64 a, u64 b) { return a ^ b << 16; }
inline u64 andc(u64 a, u64 b) { return a & ~b; }
inline u64 orc(u64 a, u64 b) { return a | ~b; }
inline u64 nand(u64 a, u64 b) { return ~(a & b); }
inline u64 nor(u64 a, u64 b) { return ~(a | b); }
inline u64 eqv(u64 a, u64 b) { return ~(a ^ b); }

template <class T>
u64 extend(u64 a) {
    return static_cast<T>(a);
}
template <class T>
u64 leading_zeros(u64 a) {
    return std::countl_zero(static_cast<T>(a));
}

inline u64 slw(u64 a, u64 count) { return static_cast<u32>(a << (count & 63)); }
inline u64 srw(u64 a, u64 count) { return u64{static_cast<u32>(a)} >> (count & 63); }
inline u64 sld(u64 a, u64 count) { return count & 64 ? 0 : a << (count & 63); }
inline u64 srd(u64 a, u64 count) { return count & 64 ? 0 : a >> (count & 63); }

/// The carry says that a negative number has lost set bits.
template <class T>
u64 shift_signed(auto& core, u64 a, u64 count) {
    count &= 16 * sizeof(T) - 1;
    const i64 x = static_cast<T>(a), shifted = x >> std::min<u64>(count, 63);
    core.state().ca = (x < 0) & (sld(shifted, count) != static_cast<u64>(x));
    return shifted;
}

/// Bits `first` to `last`, counted from the left, and wrapping round.
inline u64 mask(u64 first, u64 last) {
    const u64 from = ~u64{0} >> first, to = ~u64{0} << (63 - last);
    return first <= last ? from & to : from | to;
}

inline u64 rlwnm(u64 a, u64 count, u64 first, u64 last) {
    const u64 rotated = std::rotl(static_cast<u32>(a), static_cast<int>(count & 31));
    return (first <= last ? rotated : rotated << 32 | rotated) & mask(first + 32, last + 32);
}
inline u64 rlwimi(u64 old, u64 a, u64 count, u64 first, u64 last) {
    return rlwnm(a, count, first, last) | (old & ~mask(first + 32, last + 32));
}
inline u64 rotate(u64 a, u64 count) { return std::rotl(a, static_cast<int>(count & 63)); }
inline u64 rldcl(u64 a, u64 count, u64 first) { return rotate(a, count) & mask(first, 63); }
inline u64 rldcr(u64 a, u64 count, u64 last) { return rotate(a, count) & mask(0, last); }
inline u64 rldic(u64 a, u64 count, u64 first) { return rotate(a, count) & mask(first, 63 - count); }
inline u64 rldimi(u64 old, u64 a, u64 count, u64 first) {
    return rldic(a, count, first) | (old & ~mask(first, 63 - count));
}

} // namespace cellar::ppu::meaning
