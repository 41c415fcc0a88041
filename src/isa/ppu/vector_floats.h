// Meanings of the vector instructions on floats. They are the host's, but for the choice among NaNs.
#pragma once

#include "isa/host_float.h"
#include "isa/ppu/float_unit.h"
#include "isa/ppu/permute.h"

namespace cellar::ppu::meaning {

inline Quad mfvscr(auto& core) { return Quad{core.state().vscr()}; }
inline void mtvscr(auto& core, Quad b) {
    core.use(Unit::none);
    core.state().set_vscr(b[0]);
}

CELLAR_OPAQUE Quad with_nans(FloatUnit& unit, F32 result, Quad a, Quad b, Quad c) {
    if (_mm_movemask_ps(_mm_cmpunord_ps(result, result))) [[unlikely]]
        return unit.choose_nans(Quad(result), a, b, c);
    return Quad(result);
}

/// The operands are in the order in which their NaNs count.
template <class... Quads>
Quad on_floats(auto& core, auto operation, Quads... operands) {
    core.use(Unit::vector);
    const std::array<Quad, 3> given{operands...};
    return with_nans(core.floats(), operation(F32(operands)...), given[0], given[1], given[2]);
}

#pragma float_control(push)
#pragma STDC FENV_ACCESS ON
CELLAR_OPAQUE F32 inverse_of(F32 x) { return 1 / x; }
CELLAR_OPAQUE F32 root_of(F32 x) { return __builtin_elementwise_sqrt(x); }
#pragma float_control(pop)

inline Quad vaddfp(auto& core, Quad a, Quad b) { return on_floats(core, host::add<F32>, a, b); }
inline Quad vsubfp(auto& core, Quad a, Quad b) { return on_floats(core, host::subtract<F32>, a, b); }
inline Quad vmaddfp(auto& core, Quad a, Quad c, Quad b) {
    return on_floats(core, [](F32 x, F32 y, F32 z) { return host::fused(x, z, y); }, a, b, c);
}
inline Quad vnmsubfp(auto& core, Quad a, Quad c, Quad b) {
    return on_floats(core, [](F32 x, F32 y, F32 z) { return -host::fused(x, z, -y); }, a, b, c);
}

/// The host gives its second operand where the two are equal or unordered, so it is asked both ways.
inline Quad vmaxfp(auto& core, Quad a, Quad b) {
    return on_floats(
        core,
        [](F32 x, F32 y) {
            return F32((Quad(_mm_max_ps(x, y)) & Quad(_mm_max_ps(y, x))) | Quad(_mm_cmpunord_ps(x, y)));
        },
        a, b);
}
inline Quad vminfp(auto& core, Quad a, Quad b) {
    return on_floats(core, [](F32 x, F32 y) { return F32(Quad(_mm_min_ps(x, y)) | Quad(_mm_min_ps(y, x))); }, a, b);
}

// These four estimates are nearer the truth than the hardware's.
inline Quad vrefp(auto& core, Quad b) { return on_floats(core, inverse_of, b); }
inline Quad vrsqrtefp(auto& core, Quad b) {
    return on_floats(core, [](F32 x) { return inverse_of(root_of(x)); }, b);
}
inline Quad vexptefp(auto& core, Quad b) { return on_floats(core, core.floats().power_of_two, b); }
inline Quad vlogefp(auto& core, Quad b) { return on_floats(core, core.floats().logarithm, b); }

/// The operand as the vector unit reads it. What is computed from this cannot be moved before the change of mode.
inline F32 as_read(auto& core, Quad x) {
    core.use(Unit::vector);
    return host::add(F32(x), F32{-0.0F, -0.0F, -0.0F, -0.0F});
}

template <int direction>
Quad to_whole(auto& core, Quad b) {
    return Quad(_mm_round_ps(as_read(core, b), direction | _MM_FROUND_NO_EXC));
}

inline F32 two_to(i64 power) { return F32(words((127 + power) << 23)); }

template <class V>
Quad from_fixed(auto& core, V b, u64 scale) {
    core.use(Unit::vector);
    return Quad(host::multiply(host::to_float(b), two_to(-scale)));
}

template <class V>
V to_fixed(auto& core, Quad b, u64 scale) {
    core.use(Unit::vector);
    constexpr bool is_signed = std::is_signed_v<Lane<V>>;
    const F32 x = _mm_round_ps(host::multiply(F32(b), two_to(scale)), _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
    const I32 high = x >= two_to(is_signed ? 31 : 32), low = x < (is_signed ? -two_to(31) : F32{});
    core.state().saturated |= Quad(high | low);
    const V fitting = convert<Lane<V>>((high | low | (x != x)) ? F32{} : x); // NOLINT(misc-redundant-expression)
    return high ? V{} + std::numeric_limits<Lane<V>>::max() : low ? V{} + std::numeric_limits<Lane<V>>::min() : fitting;
}

inline I32 vcmpeqfp(auto& core, Quad a, Quad b) { return as_read(core, a) == F32(b); }
inline I32 vcmpgefp(auto& core, Quad a, Quad b) { return as_read(core, a) >= F32(b); }
inline I32 vcmpgtfp(auto& core, Quad a, Quad b) { return as_read(core, a) > F32(b); }
inline U32 vcmpbfp(auto& core, Quad a, Quad b) {
    const F32 x = as_read(core, a);
    return (~U32(x <= F32(b)) & 0x80000000) | (~U32(x >= -F32(b)) & 0x40000000);
}

} // namespace cellar::ppu::meaning
