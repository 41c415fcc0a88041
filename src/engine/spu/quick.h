// Quick versions of instructions, for compiled code. Each agrees with the instruction's meaning unless the transaction
// ends in doubt, and has a test by which the interpreter foresees that.
//
// Singles use the host's own arithmetic, set to truncate and flush. That is the SPU's, with three exceptions. Overflow
// sets a sticky flag. An operand with exponent 255 gives an infinity or NaN, which survives into some result that is
// checked. A zero may be negative, which the translator cures where it could be seen. None of them sets the FPSCR.
#pragma once

#include "engine/jit/guest.h"
#include "isa/spu/execute.h"

namespace cellar::spu {

/// Switches for code generation.
namespace variant {
inline constexpr u32 tracks_flags = 1;
inline constexpr u32 directed_rounding = 2;
inline constexpr u32 latches_watched = 4;
} // namespace variant

/// Whether the instruction has a Quick version, and of which sort.
enum class Shortcut : u8 { none, single, single_comparison, double_, interpolation, shuffle };

constexpr Shortcut shortcut(Op op) {
    switch (op) {
    case Op::fceq:
    case Op::fcgt:
    case Op::fcmeq:
    case Op::fcmgt:
        return Shortcut::single_comparison;
    case Op::fi:
        return Shortcut::interpolation;
    case Op::shufb:
        return Shortcut::shuffle;
    default:
        if (row(op).unit == Unit::double_ && row(op).reads('b'))
            return Shortcut::double_;
        return row(op).unit == Unit::single ? Shortcut::single : Shortcut::none;
    }
}

/// Lanes of an estimate that lie beyond 2^64 either way, and bytes of a shuffle's pattern that ask for constants.
auto far_from_one(auto estimate) { return ~(estimate + (64U << 23)) & 0x40000000; }
inline U32 constant_selectors(U32 pattern) { return pattern & 0x80808080; }

/// Whether the quick version might raise doubt over such a value. Results are held to a lower bound than operands, so
/// that a transaction's sum of them cannot overflow.
template <Op op>
bool doubtful_operand(char letter, U32 value) {
    if constexpr (shortcut(op) == Shortcut::interpolation)
        return letter == 'b' && any(far_from_one(value));
    if constexpr (shortcut(op) == Shortcut::shuffle)
        return letter == 'c' && any(constant_selectors(value));
    return shortcut(op) != Shortcut::double_ && any((value & single::exponent) == single::exponent);
}

template <Op op>
bool doubtful_result(U32 value) {
    if constexpr (shortcut(op) == Shortcut::single)
        return any(I32(value & single::exponent) > (127 + 110) << 23);
    return shortcut(op) == Shortcut::double_ && any(I64(U64(value) & double_::infinity) > i64{1023 + 1000} << 52);
}

namespace quick {

inline F32 single(U32 x) { return F32(x); }
inline F32 size_of(U32 x) { return F32(x & single::magnitude); }
inline F64 dual(U32 x) { return F64(x); }

inline F32 fa(auto& /*core*/, U32 a, U32 b) { return host::add(single(a), single(b)); }
inline F32 fs(auto& /*core*/, U32 a, U32 b) { return host::subtract(single(a), single(b)); }
inline F32 fm(auto& /*core*/, U32 a, U32 b) { return host::multiply(single(a), single(b)); }
inline F32 fma(auto& /*core*/, U32 a, U32 b, U32 c) { return host::fused(single(a), single(b), single(c)); }
inline F32 fms(auto& /*core*/, U32 a, U32 b, U32 c) { return host::fused(single(a), single(b), -single(c)); }
inline F32 fnms(auto& /*core*/, U32 a, U32 b, U32 c) { return host::fused(-single(a), single(b), single(c)); }

inline I32 fceq(U32 a, U32 b) { return host::equal(single(a), single(b)); }
inline I32 fcgt(U32 a, U32 b) { return host::greater(single(a), single(b)); }
inline I32 fcmeq(U32 a, U32 b) { return host::equal(size_of(a), size_of(b)); }
inline I32 fcmgt(U32 a, U32 b) { return host::greater(size_of(a), size_of(b)); }

#pragma float_control(push)
#pragma STDC FENV_ACCESS ON
/// The slope is the estimate less its base, and the distance is a's last 19 bits in units of 512. An estimate that is
/// far from one is turned into a signalling NaN, which raises the invalid flag.
template <class F, class U>
[[gnu::always_inline]] inline U interpolate(U a, U b) {
    const U unit = U{} + ((127 + 14) << 23);
    const F base = F(b & ~0x3ffU), distance = F((a & 0x7ffff) | unit) - F(unit);
    const F slope = base - F(far_from_one(b) != 0 ? U{} + 0x7f800001 : b);
    if constexpr (sizeof(F) == sizeof(F32))
        return U(__builtin_ia32_vfmaddps(slope, distance, base));
    else
        return U(__builtin_ia32_vfmaddps512_mask(slope, distance, base, 0xffff, _MM_FROUND_CUR_DIRECTION));
}

extern "C" {
CELLAR_OPAQUE U32 interpolation(U32 a, U32 b) { return interpolate<F32>(a, b); }
#ifdef __AVX512F__
CELLAR_OPAQUE U32x4 interpolation_x4(U32x4 a, U32x4 b) { return interpolate<F32x4>(a, b); }
#endif
}
#pragma float_control(pop)

inline U32 fi(auto& /*core*/, U32 a, U32 b) { return interpolation(a, b); }

inline U8 shufb(auto& core, U8 a, U8 b, U8 c) {
    core.doubt(constant_selectors(c));
    return core.same_operands() ? pick(a, c ^ 15) : pick_unmasked(a, b, c ^ 15);
}

inline F64 dfa(auto& /*core*/, U32 a, U32 b) { return host::add(dual(a), dual(b)); }
inline F64 dfs(auto& /*core*/, U32 a, U32 b) { return host::subtract(dual(a), dual(b)); }
inline F64 dfm(auto& /*core*/, U32 a, U32 b) { return host::multiply(dual(a), dual(b)); }
inline F64 dfma(auto& /*core*/, U32 a, U32 b, U32 t) { return host::fused(dual(a), dual(b), dual(t)); }
inline F64 dfms(auto& /*core*/, U32 a, U32 b, U32 t) { return host::fused(dual(a), dual(b), -dual(t)); }
inline U64 dfnma(auto& core, U32 a, U32 b, U32 t) { return U64(dfma(core, a, b, t)) ^ double_::sign; }
inline U64 dfnms(auto& core, U32 a, U32 b, U32 t) { return U64(dfms(core, a, b, t)) ^ double_::sign; }

} // namespace quick

} // namespace cellar::spu
