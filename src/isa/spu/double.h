// Meanings of the double-precision instructions.
//
// These follow IEEE 754, except that a denormal input reads as zero and every NaN result is the default one. Each lane
// has its own rounding mode and flags. Ordinary numbers go to the host; the rest, and any lane whose inexact flag is
// still to be decided, go through soft_float.h.
#pragma once

#include "isa/host_float.h"
#include "isa/soft_float.h"
#include "isa/spu/state.h"

namespace cellar::spu::double_ {

inline constexpr u64 sign = soft::binary64.sign();
inline constexpr u64 infinity = soft::binary64.infinity();
inline constexpr u64 one = 0x3ff0000000000000;

inline constexpr u32 overflow_flag = 0x2000;
inline constexpr u32 underflow_flag = 0x1000;
inline constexpr u32 inexact_flag = 0x800;
inline constexpr u32 invalid_flag = 0x400;
inline constexpr u32 nan_flag = 0x200;
inline constexpr u32 denormal_flag = 0x100;
/// In the FPSCR's first word.
inline constexpr u32 rounding_bits = 0xf00;

struct Result {
    u64 bits;
    u32 flags;
};

struct Operand {
    soft::Format format;
    u64 bits;

    u64 size() const { return bits & (format.sign() - 1); }
    bool negative() const { return bits & format.sign(); }
    bool nan() const { return size() > format.infinity(); }
    bool infinite() const { return size() == format.infinity(); }
    bool zero() const { return size() < format.smallest_normal(); }
    soft::Number number() const { return soft::unpack(format, bits); }
    u32 flags() const {
        if (nan())
            return size() < format.quiet_nan() ? nan_flag | invalid_flag : nan_flag;
        return zero() && size() ? denormal_flag : 0;
    }
};

inline Result round(soft::Format format, soft::Number x, soft::Rounding rounding, u32 flags) {
    const soft::Rounded r = soft::round(format, x, rounding);
    return {r.bits, flags | r.inexact * inexact_flag | r.overflow * overflow_flag | r.underflow * underflow_flag};
}

enum class Form : u8 { product, sum, negated_sum };

/// One lane of a * b, a * b + c or -(a * b + c).
[[gnu::noinline]] inline Result fuse_lane(Form form, u64 a_bits, u64 b_bits, u64 c_bits, soft::Rounding rounding) {
    const Operand a{soft::binary64, a_bits}, b{soft::binary64, b_bits}, c{soft::binary64, c_bits};
    u32 flags = a.flags() | b.flags() | c.flags();
    const bool infinite = (a.infinite() || b.infinite()) && !a.nan() && !b.nan();
    const bool negative = a.negative() != b.negative();
    if (infinite && (a.zero() || b.zero() || (c.infinite() && c.negative() != negative)))
        flags |= invalid_flag;
    if (flags & (invalid_flag | nan_flag))
        return {soft::binary64.quiet_nan(), flags};
    Result result{infinite ? infinity | negative * sign : c_bits, flags};
    if (!infinite && !c.infinite()) {
        const soft::Number product = soft::multiply(a.number(), b.number());
        const soft::Number exact = form == Form::product ? product : soft::add(product, c.number(), rounding);
        result = round(soft::binary64, exact, rounding, flags);
    }
    result.bits ^= form == Form::negated_sum ? sign : 0;
    return result;
}

[[gnu::noinline]] inline Result convert_lane(soft::Format from, soft::Format to, u64 bits, soft::Rounding rounding) {
    const Operand x{from, bits};
    if (x.nan())
        return {to.quiet_nan(), x.flags()};
    if (x.infinite())
        return {to.infinity() | x.negative() * to.sign(), 0};
    return round(to, x.number(), rounding, x.flags());
}

/// Calls compute(lane, rounding) for both lanes, whose flags are in the FPSCR's two middle words.
[[gnu::always_inline]] inline U64 each_lane(auto& core, auto compute) {
    Quad& fpscr = core.state().fpscr;
    const Result right = compute(0, static_cast<soft::Rounding>(preferred(fpscr) >> 8 & 3));
    const Result left = compute(1, static_cast<soft::Rounding>(preferred(fpscr) >> 10 & 3));
    if (core.tracks_flags())
        fpscr |= U32{0, right.flags, left.flags, 0};
    return U64{right.bits, left.bits};
}

/// Lanes that are neither zero nor within 2^256 of one. Without those, a * b + c cannot overflow or underflow.
inline U64 extreme(U64 x) { return ((x << 1) - (u64{1023 - 256} << 53) >= u64{512} << 53) & ((x << 1) != 0); }

/// Whether both lanes round to nearest, and an inexact result would not change the FPSCR.
inline bool settled(auto& core) {
    const Quad fpscr = core.state().fpscr;
    return !(preferred(fpscr) & rounding_bits) && (!core.tracks_flags() || (fpscr[1] & fpscr[2] & inexact_flag));
}

[[gnu::always_inline]] inline U64 fused(auto& core, Form form, U64 a, U64 b, U64 c) {
    if (!settled(core) || any(extreme(a) | extreme(b) | extreme(c))) [[unlikely]]
        return each_lane(core, [&](int n, soft::Rounding mode) { return fuse_lane(form, a[n], b[n], c[n], mode); });
    core.use(host::FloatMode::nearest);
    const F64 result = form == Form::product ? host::multiply(F64(a), F64(b)) : host::fused(F64(a), F64(b), F64(c));
    return U64(result) ^ (form == Form::negated_sum ? sign : 0);
}

inline I64 size_of(U64 x) { return x & ~sign; }
inline I64 rank(U64 x) { return I64(x) < 0 ? -size_of(x) : size_of(x); }

/// A comparison with a NaN is false, and invalid.
inline I64 unless_nan(auto& core, U64 a, U64 b, I64 result) {
    const I64 nan = (size_of(a) > i64{infinity}) | (size_of(b) > i64{infinity});
    if (core.tracks_flags())
        core.state().fpscr |= U32(nan) & U32{0, invalid_flag, invalid_flag, 0};
    return result & ~nan;
}

inline U64 dfa(auto& core, U64 a, U64 b) { return fused(core, Form::sum, a, U64{} + one, b); }
inline U64 dfs(auto& core, U64 a, U64 b) { return dfa(core, a, b ^ sign); }
inline U64 dfm(auto& core, U64 a, U64 b) { return fused(core, Form::product, a, b, U64{}); }
inline U64 dfma(auto& core, U64 a, U64 b, U64 t) { return fused(core, Form::sum, a, b, t); }
inline U64 dfms(auto& core, U64 a, U64 b, U64 t) { return fused(core, Form::sum, a, b, t ^ sign); }
inline U64 dfnma(auto& core, U64 a, U64 b, U64 t) { return fused(core, Form::negated_sum, a, b, t); }
inline U64 dfnms(auto& core, U64 a, U64 b, U64 t) { return fused(core, Form::negated_sum, a, b, t ^ sign); }

// The single of these two is an IEEE one, in the left word of each doubleword.
inline U64 fesd(auto& core, U64 a) {
    const U32 size = U32(a >> 32) & 0x7fffffff;
    if (any((size != 0) & (size - 0x00800000 >= 0x7f000000))) [[unlikely]]
        return each_lane(core, [&](int n, soft::Rounding mode) {
            return convert_lane(soft::binary32, soft::binary64, a[n] >> 32, mode);
        });
    return (a & sign) | (U64(size) != 0 ? (U64(size) << 29) + (u64{896} << 52) : U64{});
}

inline U64 frds(auto& core, U64 a) {
    const U64 size = size_of(a);
    const U64 rebiased = size - (u64{896} << 52);
    if (!settled(core) || any((size != 0) & (rebiased - (u64{1} << 52) >= u64{253} << 52))) [[unlikely]]
        return each_lane(
                   core,
                   [&](int n, soft::Rounding mode) { return convert_lane(soft::binary64, soft::binary32, a[n], mode); })
               << 32;
    const U64 nearest = (rebiased + 0x0fffffff + (size >> 29 & 1)) >> 29;
    return (a & sign) | (size != 0 ? nearest << 32 : U64{});
}

// PowerXCell's additions. That chip reads denormals as they are.
inline I64 dfceq(auto& core, U64 a, U64 b) { return unless_nan(core, a, b, rank(a) == rank(b)); }
inline I64 dfcgt(auto& core, U64 a, U64 b) { return unless_nan(core, a, b, rank(a) > rank(b)); }
inline I64 dfcmeq(auto& core, U64 a, U64 b) { return unless_nan(core, a, b, size_of(a) == size_of(b)); }
inline I64 dfcmgt(auto& core, U64 a, U64 b) { return unless_nan(core, a, b, size_of(a) > size_of(b)); }

/// The immediate's bits ask, from the top, for NaN, then for each sign of infinity, zero and denormals.
inline I64 dftsv(U64 a, u32 i) {
    const U64 size = size_of(a);
    const U64 positive_class = (U64(size == infinity) & 0x20) | (U64(size == 0) & 8) |
                               (U64(size - 1 < soft::binary64.smallest_normal() - 1) & 2);
    return (((positive_class >> (a >> 63)) | (U64(size > infinity) & 0x40)) & i) != 0;
}

} // namespace cellar::spu::double_

namespace cellar::spu::meaning {

using double_::dfa, double_::dfs, double_::dfm, double_::dfma, double_::dfms, double_::dfnma, double_::dfnms;
using double_::dfceq, double_::dfcgt, double_::dfcmeq, double_::dfcmgt, double_::dftsv, double_::fesd, double_::frds;

inline U32 fscrrd(auto& core) { return core.state().fpscr; }
inline void fscrwr(auto& core, U32 a) { core.state().fpscr = a & U32{0x0f07, 0x3f07, 0x3f07, 0x0f07}; }

} // namespace cellar::spu::meaning
