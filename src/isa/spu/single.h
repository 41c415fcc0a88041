// Meanings of the single-precision instructions.
//
// The SPU's floats look like IEEE's and are not. Exponent 255 is an ordinary number, so there is no infinity or NaN;
// denormals read as zero; a result is the exact value, truncated; overflow saturates; and zero is always positive.
//
// Moving a float's exponent and fraction into the same fields of a double, without changing the bias, gives that number
// times 2^-896. The float's denormals are then the double's denormals, and there is room above. So a host that
// truncates and flushes does the SPU's arithmetic on such "sunken" doubles, and cutting the result's fraction back to
// 23 bits is only a second truncation.
#pragma once

#include "isa/host_float.h"
#include "isa/spu/state.h"

namespace cellar::spu::single {

inline constexpr u32 sign = 0x80000000;
inline constexpr u32 exponent = 0x7f800000;
inline constexpr u32 magnitude = 0x7fffffff;
inline constexpr u32 one = 0x3f800000;

/// Flags, in each lane's own word of the FPSCR.
inline constexpr u32 overflow_flag = 4;
inline constexpr u32 underflow_flag = 2;
inline constexpr u32 differs_from_ieee_flag = 1;

inline WideF64 times_power_of_two(WideF64 x, u32 power) {
    return host::multiply(x, WideF64(WideU64{} + (u64{1023 + power} << 52)));
}

inline WideF64 sink(I32 x) { return WideF64(WideU64(__builtin_convertvector(x, WideI64)) << 29 & 0x8fffffffffffffff); }
inline WideF64 lift(WideF64 sunken) { return times_power_of_two(sunken, 896); }
inline U32 high_words(WideF64 x) { return __builtin_convertvector(WideU64(x) >> 32, U32); }
inline U32 overflows(WideF64 sunken) { return (high_words(sunken) & 0x70000000) != 0; }

inline U32 narrow(WideF64 sunken) {
    const U32 size = (__builtin_convertvector(WideU64(sunken) >> 29, U32) | overflows(sunken)) & magnitude;
    return size != 0 ? size | (high_words(sunken) & sign) : U32{};
}

/// Lanes that IEEE arithmetic would read otherwise: denormals, and exponent 255.
inline U32 unusual(U32 x) { return (((x + 0x00800000) & 0x7f000000) == 0) & ((x & magnitude) != 0); }

/// `exact` is the result before sinking, which cannot underflow.
inline void raise_flags(State& state, WideF64 sunken, WideF64 exact, U32 unusual_inputs) {
    const U32 result = narrow(sunken);
    const U32 underflow = (result == 0) & ((high_words(exact) & magnitude) != 0);
    state.fpscr |= (overflows(sunken) & overflow_flag) | (underflow & underflow_flag) |
                   ((unusual_inputs | unusual(result) | underflow) & differs_from_ieee_flag);
}

/// Whether every lane is zero or between 2^-40 and 2^60. Then a * b + c raises no flag, and IEEE arithmetic agrees.
inline bool all_tame(U32 a, U32 b, U32 c) {
    const U32 x = a + a, y = b + b, z = c + c;
    const U32 largest = __builtin_elementwise_max(__builtin_elementwise_max(x, y), z);
    const U32 least = __builtin_elementwise_min(__builtin_elementwise_min(x - 1, y - 1), z - 1);
    return !any((largest >= (127U + 60) << 24) | (least < (127U - 40) << 24));
}

/// a * b + c
[[gnu::always_inline]] inline U32 fused(auto& core, U32 a, U32 b, U32 c) {
    core.use(host::FloatMode::truncate);
    // Code that keeps no flags comes here only for operands that have been extreme.
    if (core.tracks_flags() && all_tame(a, b, c)) [[likely]]
        return U32(host::add(host::fused(F32(a), F32(b), F32(c)), F32{}));
    const WideF64 factor = lift(sink(a));
    const WideF64 sunken = host::fused(factor, sink(b), sink(c));
    const U32 result = narrow(sunken);
    if (core.tracks_flags()) {
        const U32 inputs = unusual(a) | unusual(b) | unusual(c);
        if (any(inputs | U32(((result + 0x00800000) & 0x7f000000) == 0)))
            raise_flags(core.state(), sunken, host::fused(factor, lift(sink(b)), lift(sink(c))), inputs);
    }
    return result;
}

/// x / 2^scale, for signed or unsigned words.
[[gnu::always_inline]] inline U32 from_integer(auto& core, auto x, u32 scale) {
    core.use(host::FloatMode::truncate);
    if (scale == 0)
        return U32(host::to_float(x));
    if (scale < 127)
        return U32(host::multiply(host::to_float(x), F32(words((127 - scale) << 23))));
    const WideF64 exact = times_power_of_two(lift(sink(I32(host::to_float(x)))), -scale);
    const WideF64 sunken = times_power_of_two(exact, -896);
    if (core.tracks_flags())
        raise_flags(core.state(), sunken, exact, U32{});
    return narrow(sunken);
}

/// |x| * 2^scale, truncated, and all ones where that needs more than 32 bits.
inline U32 integer_part(U32 x, u32 scale) {
    const I32 places = I32(158 - scale - (x >> 23 & 255));
    const U32 part = U32(_mm_srlv_epi32(x << 8 | sign, places)) | U32(places < 0);
    // Only a scale beyond the defined range can lift a denormal to 1.
    return scale < 127 ? part : part & U32((x & exponent) != 0);
}

inline I32 size_of(U32 x) { return (x & exponent) != 0 ? I32(x & magnitude) : I32{}; }
/// An integer that sorts as the float does.
inline I32 rank(U32 x) { return I32(x) < 0 ? -size_of(x) : size_of(x); }

/// An estimate is a float whose last ten bits are the slope that `fi` follows. These are the fractions that the
/// hardware gives, by the leading bits of the operand's fraction, and for square roots first by whether its exponent is
/// odd.
// clang-format off
alignas(64) inline constexpr std::array<u32, 32> reciprocal_estimates{
    0x7ffbe0, 0x7f87a6, 0x70ef72, 0x708b40, 0x638b12, 0x633aea, 0x5792c4, 0x574aa0,
    0x4cca7e, 0x4c9262, 0x430a44, 0x42d62a, 0x3a2e12, 0x39fdfa, 0x3215e4, 0x31f1d2,
    0x2aa9be, 0x2a85ac, 0x23d59a, 0x23bd8e, 0x1d8576, 0x1d8576, 0x17ad5a, 0x17ad5a,
    0x124543, 0x124543, 0x0d392d, 0x0d392d, 0x08851a, 0x08851a, 0x041d07, 0x041d07};
inline constexpr std::array<u32, 64> root_estimates{
    0x350160, 0x34e954, 0x2f993d, 0x2f993d, 0x2aa523, 0x2aa523, 0x26190d, 0x26190d,
    0x21e4f9, 0x21e4f9, 0x1e00e9, 0x1e00e9, 0x1a5cd9, 0x1a5cd9, 0x16f8cb, 0x16f8cb,
    0x13ccc0, 0x13ccc0, 0x10ccb3, 0x10ccb3, 0x0e00aa, 0x0e00aa, 0x0b58a1, 0x0b58a1,
    0x08d498, 0x08d498, 0x067491, 0x067491, 0x043089, 0x043089, 0x020c83, 0x020c83,
    0x7ffdf4, 0x7fd1de, 0x7859c8, 0x783dba, 0x71559c, 0x71559c, 0x6ae57c, 0x6ae57c,
    0x64f561, 0x64f561, 0x5f7149, 0x5f7149, 0x5a4d33, 0x5a4d33, 0x55811f, 0x55811f,
    0x51050f, 0x51050f, 0x4cc8fe, 0x4cc8fe, 0x48d0f0, 0x48d0f0, 0x4510e4, 0x4510e4,
    0x4180d7, 0x4180d7, 0x3e24cc, 0x3e24cc, 0x3af4c3, 0x3af4c3, 0x37e8ba, 0x37e8ba};
// clang-format on

/// The same with the exponent that goes with an operand's of 0 or 1.
alignas(64) inline constexpr std::array<u32, 64> lowest_root_estimates = [] {
    std::array<u32, 64> table = root_estimates;
    for (u32 n = 0; n < table.size(); ++n)
        table[n] |= (190 - n / 32) << 23;
    return table;
}();

/// Both give the top exponent where the operand is zero. They take one register or several.
template <class V>
V estimate_reciprocal(V a) {
    const V power = a & exponent;
    const V found = (a & sign) | look_up(reciprocal_estimates, a >> 18);
    return power == 0 ? found | exponent
                      : found | ((253U << 23) - __builtin_elementwise_min(power, V{} + (253U << 23)));
}

template <class V>
V estimate_root(V a) {
    const V found = look_up(lowest_root_estimates, a >> 18) - (a >> 1 & 0x3f800000);
    return (a & exponent) == 0 ? found | exponent : found;
}

extern "C" {
CELLAR_OPAQUE U32 reciprocal_estimate(U32 a) { return estimate_reciprocal(a); }
CELLAR_OPAQUE U32 root_estimate(U32 a) { return estimate_root(a); }
#ifdef __AVX512F__
CELLAR_OPAQUE U32x4 reciprocal_estimate_x4(U32x4 a) { return estimate_reciprocal(a); }
CELLAR_OPAQUE U32x4 root_estimate_x4(U32x4 a) { return estimate_root(a); }
#endif
}

/// Flags the lanes that are zero, in the FPSCR's last word.
inline U32 divisor(auto& core, U32 a) {
    if (core.tracks_flags())
        core.state().fpscr[0] |= _mm_movemask_ps(F32((a & exponent) == 0)) << 8;
    return a;
}

} // namespace cellar::spu::single

namespace cellar::spu::meaning {

inline U32 fa(auto& core, U32 a, U32 b) { return single::fused(core, words(single::one), a, b); }
inline U32 fs(auto& core, U32 a, U32 b) { return fa(core, a, b ^ single::sign); }
inline U32 fm(auto& core, U32 a, U32 b) { return single::fused(core, a, b, U32{}); }
inline U32 fma(auto& core, U32 a, U32 b, U32 c) { return single::fused(core, a, b, c); }
inline U32 fms(auto& core, U32 a, U32 b, U32 c) { return single::fused(core, a, b, c ^ single::sign); }
inline U32 fnms(auto& core, U32 a, U32 b, U32 c) { return single::fused(core, a ^ single::sign, b, c); }

inline U32 frest(auto& core, U32 a) { return single::reciprocal_estimate(single::divisor(core, a)); }
inline U32 frsqest(auto& core, U32 a) { return single::root_estimate(single::divisor(core, a)); }

/// Moves down from the estimate b along its slope, as far as a lies past the table's entry.
inline U32 fi(auto& /*core*/, U32 a, U32 b) {
    const U32 base = (b & 0x7ffc00) << 9;
    const U32 drop = (b & 0x3ff) * (a & 0x7ffff);
    const U32 top = b & 0xff800000;
    const U32 result = drop > base ? (top - 0x800000) | ((base - drop) >> 8 & 0x7fffff) : top | (base - drop) >> 9;
    return (b & single::exponent) == 0 || (result & single::exponent) == 0 ? U32{} : result;
}

inline I32 fceq(U32 a, U32 b) { return single::rank(a) == single::rank(b); }
inline I32 fcgt(U32 a, U32 b) { return single::rank(a) > single::rank(b); }
inline I32 fcmeq(U32 a, U32 b) { return single::size_of(a) == single::size_of(b); }
inline I32 fcmgt(U32 a, U32 b) { return single::size_of(a) > single::size_of(b); }

inline U32 csflt(auto& core, I32 a, u32 scale) { return single::from_integer(core, a, scale); }
inline U32 cuflt(auto& core, U32 a, u32 scale) { return single::from_integer(core, a, scale); }
inline U32 cfltu(U32 a, u32 scale) { return I32(a) < 0 ? U32{} : single::integer_part(a, scale); }
inline U32 cflts(U32 a, u32 scale) {
    const U32 negative = I32(a) >> 31;
    const U32 size = __builtin_elementwise_min(single::integer_part(a, scale), single::magnitude - negative);
    return (size ^ negative) - negative;
}

} // namespace cellar::spu::meaning
