// Floating-point arithmetic in integers: slow, obvious, and independent of the host's modes.
#pragma once

#include "isa/vector.h"

#include <algorithm>
#include <utility>

namespace cellar::soft {

using u128 = unsigned __int128;

/// The finite number significand * 2^exponent.
struct Number {
    bool negative;
    int exponent;
    u128 significand;
};

struct Format {
    int fraction_bits;
    int exponent_bits;

    constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
    constexpr u64 sign() const { return u64{1} << (fraction_bits + exponent_bits); }
    constexpr u64 smallest_normal() const { return u64{1} << fraction_bits; }
    constexpr u64 infinity() const { return sign() - smallest_normal(); }
    constexpr u64 quiet_nan() const { return infinity() | smallest_normal() >> 1; }
};
inline constexpr Format binary32{23, 8};
inline constexpr Format binary64{52, 11};

enum class Rounding : u8 { nearest, toward_zero, up, down };

inline int width(u128 x) { return 128 - __builtin_clzg(x, 128); }

/// Reads a denormal as zero, and the top exponent as an ordinary one.
inline Number unpack(Format format, u64 bits) {
    const int biased = static_cast<int>((bits & format.infinity()) >> format.fraction_bits);
    const u64 fraction = bits & (format.smallest_normal() - 1);
    return {(bits & format.sign()) != 0, biased - format.bias() - format.fraction_bits,
            biased ? fraction | format.smallest_normal() : 0};
}

/// Shifts right, and leaves the lowest bit set if any set bit is lost.
inline u128 shift_sticky(u128 x, int count) {
    if (count >= 128)
        return x != 0;
    return x >> count | ((x >> count << count) != x);
}

inline Number multiply(Number a, Number b) {
    return {a.negative != b.negative, a.exponent + b.exponent, a.significand * b.significand};
}

/// Precise enough to round correctly, for significands of up to 106 bits.
inline Number add(Number a, Number b, Rounding rounding) {
    const Number zero{a.negative == b.negative ? a.negative : rounding == Rounding::down, 0, 0};
    if (!b.significand)
        return a.significand ? a : zero;
    if (!a.significand)
        return b;
    for (Number* x : {&a, &b}) {
        const int room = 126 - width(x->significand);
        x->significand <<= room;
        x->exponent -= room;
    }
    if (a.exponent < b.exponent || (a.exponent == b.exponent && a.significand < b.significand))
        std::swap(a, b);
    const u128 smaller = shift_sticky(b.significand, a.exponent - b.exponent);
    a.significand = a.negative == b.negative ? a.significand + smaller : a.significand - smaller;
    return a.significand ? a : zero;
}

struct Rounded {
    u64 bits;
    bool inexact;
    bool overflow;
    bool underflow; ///< tiny before rounding, and inexact
};

/// Rounds as IEEE 754 does.
inline Rounded round(Format format, Number x, Rounding rounding) {
    const u64 sign = x.negative ? format.sign() : 0;
    if (!x.significand)
        return {sign};
    const int biased = x.exponent + width(x.significand) - 1 + format.bias();
    const int stored = std::max(biased, 1);
    // Two bits are kept below the last place.
    const int excess = stored - format.bias() - format.fraction_bits - 2 - x.exponent;
    const auto kept = static_cast<u64>(excess >= 0 ? shift_sticky(x.significand, excess) : x.significand << -excess);
    const bool inexact = (kept & 3) != 0;
    const bool outward = rounding == (x.negative ? Rounding::down : Rounding::up);
    const bool increment = rounding == Rounding::nearest ? (kept & 2) && (kept & 5) : outward && inexact;
    // The leading bit, and any carry out of the fraction, add themselves to the exponent.
    const u128 magnitude = (static_cast<u128>(stored - 1) << format.fraction_bits) + (kept >> 2) + increment;
    if (magnitude >= format.infinity())
        return {sign | (format.infinity() - !(outward || rounding == Rounding::nearest)), true, true};
    return {sign | static_cast<u64>(magnitude), inexact, false, inexact && biased < 1};
}

} // namespace cellar::soft
