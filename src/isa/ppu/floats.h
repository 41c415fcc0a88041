// Meanings of the scalar float instructions. float_unit.h says how they keep the FPSCR.
#pragma once

#include "isa/ppu/float_unit.h"
#include "isa/ppu/memory.h"

namespace cellar::ppu::meaning {

/// Compiled code keeps these in float registers only if it never reads them as integers.
using Real [[gnu::may_alias]] = double;
inline Real& as_real(u64& bits) { return reinterpret_cast<Real&>(bits); }
inline u64 bits_of(double x) { return std::bit_cast<u64>(x); }
inline double from_bits(u64 bits) { return std::bit_cast<double>(bits); }

inline constexpr u64 sign_bit = u64{1} << 63;

/// Whether any is 2^128 or more in size, or a NaN. It looks at the upper words, side by side.
inline bool has_large_operand(double a, double b, double c) {
    const __m128 words = _mm_shuffle_ps(_mm_castpd_ps(_mm_set_pd(b, a)), _mm_castpd_ps(_mm_set1_pd(c)), 0xdd);
    return _mm_movemask_ps(std::bit_cast<__m128>((std::bit_cast<U32>(words) & 0x7fffffff) + (0x80000000 - 0x47f00000)));
}

#pragma float_control(push)
#pragma STDC FENV_ACCESS ON

template <FloatOp op, bool single>
CELLAR_OPAQUE double calculate(FloatUnit& unit, double a, double b, double c) {
    const auto exactly = [&] { return unit.exactly(unit, static_cast<u8>(op) | single * single_precision, a, b, c); };
    if constexpr (op == FloatOp::inverse || op == FloatOp::inverse_root)
        return exactly();
    if constexpr (op >= FloatOp::to_word) {
        if (!__builtin_isless(__builtin_fabs(a), op >= FloatOp::to_long ? 0x1p63 : 0x1p31 - 1)) [[unlikely]]
            return exactly();
        return from_bits(static_cast<i64>(op == FloatOp::to_word || op == FloatOp::to_long ? __builtin_rint(a) : a));
    }
    if constexpr (single && op < FloatOp::round && op != FloatOp::root) {
        // An infinity is an ordinary operand, and must not be slow.
        if (has_large_operand(a, b, op >= FloatOp::madd ? c : b)) [[unlikely]]
            if (is_beyond_single(bits_of(a)) || is_beyond_single(bits_of(b)) || is_beyond_single(bits_of(c)))
                return exactly();
    }
    double result = op == FloatOp::add        ? a + b
                    : op == FloatOp::subtract ? a - b
                    : op == FloatOp::multiply ? a * b
                    : op == FloatOp::divide   ? a / b
                    : op == FloatOp::root     ? __builtin_elementwise_sqrt(a)
                    : op == FloatOp::round    ? a
                    : op == FloatOp::from_long
                        ? static_cast<double>(static_cast<i64>(bits_of(a)))
                        : __builtin_elementwise_fma(a, b, op == FloatOp::msub || op == FloatOp::nmsub ? -c : c);
    // Rounding a fused result twice goes wrong only where the first lands halfway between two singles, which for a
    // denormal may be at any bit.
    constexpr bool fused = op >= FloatOp::madd && op <= FloatOp::nmsub;
    constexpr u64 least_single = u64{897} << 53;
    if (single && fused &&
        (static_cast<u32>(bits_of(result)) << 3 == 1U << 31 || (bits_of(result) << 1) - 1 < least_single)) [[unlikely]]
        return exactly();
    if (single)
        result = static_cast<float>(result);
    // The host sees no underflow in a result that rounds up to the least normal number. One test finds that and a NaN.
    if (!__builtin_islessgreater(__builtin_fabs(result), single ? 0x1p-126 : 0x1p-1022)) [[unlikely]]
        return exactly();
    return op == FloatOp::nmadd || op == FloatOp::nmsub ? -result : result;
}

#pragma float_control(pop)

template <FloatOp op, bool single>
double operate(auto& core, auto... operands) {
    const std::array<double, 3> given{operands...};
    core.use(Unit::scalar);
    LatestFloat& latest = core.state().latest;
    as_real(latest.a) = given[0];
    if (sizeof...(operands) > 1)
        as_real(latest.b) = given[1];
    if (sizeof...(operands) > 2)
        as_real(latest.c) = given[2];
    latest.operation = static_cast<u8>(op) | single * single_precision;
    latest.comparison = 0;
    return calculate<op, single>(core.floats(), given[0], given[1], given[2]);
}
template <FloatOp op>
double in_double(auto& core, auto... operands) {
    return operate<op, false>(core, operands...);
}
template <FloatOp op>
double in_single(auto& core, auto... operands) {
    return operate<op, true>(core, operands...);
}

inline double fmr(double b) { return b; }
inline double fneg(double b) { return -b; }
inline double fabs(double b) { return __builtin_fabs(b); }
inline double fnabs(double b) { return -__builtin_fabs(b); }
/// By its bits, so that the host's mode does not matter.
inline double fsel(double a, double c, double b) {
    return bits_of(a) <= u64{0x7ff} << 52 || bits_of(a) == sign_bit ? c : b;
}

template <bool ordered>
CELLAR_OPAQUE void check_comparison(FloatUnit& unit, double a, double b) {
    const auto signals = [](double x) {
        return (bits_of(x) & ~sign_bit) - (u64{0x7ff} << 52) - 1 < (u64{1} << 51) - 1;
    };
    if (__builtin_isunordered(a, b)) [[unlikely]] {
        const bool signalled = signals(a) || signals(b);
        unit.raised |= (signalled ? fpscr::signalling : 0) |
                       (ordered && !(signalled && unit.invalid_enabled) ? fpscr::bad_comparison : 0);
    }
}
template <bool ordered>
void fcmp(auto& core, u64 field, double a, double b) {
    core.use(Unit::scalar);
    check_comparison<ordered>(core.floats(), a, b);
    set_condition(core.state(), field, (a < b), (a > b), a == b, __builtin_isunordered(a, b));
    core.state().latest.comparison = a < b ? 8 : a > b ? 4 : a == b ? 2 : 1;
}

/// Brings the FPSCR up to date. The next operation sets the host's mode from it again.
inline u32& status(auto& core) {
    core.use(Unit::none);
    State& state = core.state();
    LatestFloat& latest = state.latest;
    state.partial_fpscr = core.floats().settle(core.floats(), state.partial_fpscr, latest.operation, latest.comparison,
                                               as_real(latest.a), as_real(latest.b), as_real(latest.c));
    latest.operation = latest.comparison = 0;
    return state.partial_fpscr;
}
inline void set_status(auto& core, u32 which, u32 bits) {
    u32& all = status(core);
    all = fpscr::raise((all & ~which) | (bits & which & ~0x800U));
}

inline double mffs(auto& core) { return from_bits(0xfff80000'00000000 | status(core)); }
inline void mtfsf(auto& core, u64 fields, double b) {
    set_status(core, _pdep_u32(fields, 0x11111111) * 15, bits_of(b));
}
inline void mtfsfi(auto& core, u64 field, u64 value) { set_status(core, 0xf0000000 >> 4 * field, value * 0x11111111); }
template <bool on>
void mtfsb(auto& core, u64 bit) {
    if (on)
        status(core) = fpscr::raise(status(core), 0x80000000 >> bit & fpscr::exceptions);
    set_status(core, 0x80000000 >> bit, on ? ~0U : 0);
}
inline void mcrfs(auto& core, u64 to, u64 from) {
    set_field(core.state(), to, status(core) >> (28 - 4 * from));
    set_status(core, 0xf0000000 >> 4 * from & (fpscr::exceptions | fpscr::fx), 0);
}

CELLAR_OPAQUE double widen_single(FloatUnit& unit, u32 bits) {
    if (((bits + 0x800000) & 0x7f000000) == 0 && bits << 1 != 0) [[unlikely]]
        return unit.widen(bits);
    return std::bit_cast<float>(bits);
}
/// A store does not round: it takes the bits that a single would have.
CELLAR_OPAQUE u32 narrow_single(FloatUnit& unit, double x) {
    if ((bits_of(x) << 1) - 1 < (u64{897} << 53) - 1) [[unlikely]]
        return unit.narrow(bits_of(x));
    return _pext_u64(bits_of(x), 0xc7ffffff'e0000000);
}

inline double lfd(auto& core, u64 address) { return from_bits(load<u64>(core, address)); }
inline double lfs(auto& core, u64 address) { return widen_single(core.floats(), load<u32>(core, address)); }
inline void stfs(auto& core, double value, u64 address) {
    store<u32>(core, narrow_single(core.floats(), value), address);
}
template <class T>
void store_float(auto& core, double value, u64 address) {
    store<T>(core, bits_of(value), address);
}

} // namespace cellar::ppu::meaning
