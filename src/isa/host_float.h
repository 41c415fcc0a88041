// The host's floating-point unit: its modes, its sticky flags, and operations that obey both.
#pragma once

#include "isa/vector.h"

namespace cellar::host {

/// Values of MXCSR. Both mask every exception and read denormal inputs as zero.
enum class FloatMode : u16 {
    truncate = 0xffc0, ///< rounds toward zero, and flushes denormal results
    nearest = 0x1fc0,  ///< rounds to nearest, and keeps denormal results
};

inline constexpr u32 all_flags = 0x3f;
inline constexpr u32 invalid_or_overflow = 0x09;

/// Keeps the sticky flags.
inline void set_mode(FloatMode mode) { _mm_setcsr((_mm_getcsr() & all_flags) | static_cast<u32>(mode)); }

/// Whether an operation has overflowed or been invalid since this was last asked.
inline bool take_trouble() {
    const u32 status = _mm_getcsr();
    if (!(status & invalid_or_overflow))
        return false;
    _mm_setcsr(status & ~all_flags);
    return true;
}

/// Sets the whole float environment for a scope.
class FloatScope {
public:
    explicit FloatScope(u32 environment) : outer_(_mm_getcsr()) { _mm_setcsr(environment); }
    explicit FloatScope(FloatMode mode) : FloatScope(static_cast<u32>(mode)) {}
    FloatScope(const FloatScope&) = delete;
    FloatScope& operator=(const FloatScope&) = delete;
    ~FloatScope() { _mm_setcsr(outer_); }

    u32 outer() const { return outer_; }

private:
    u32 outer_;
};

// The optimiser would fold constants without regard to flushing, so these are hidden from it.
#pragma float_control(push)
#pragma STDC FENV_ACCESS ON

template <class V>
CELLAR_OPAQUE V add(V a, V b) {
    return a + b;
}
template <class V>
CELLAR_OPAQUE V subtract(V a, V b) {
    return a - b;
}
template <class V>
CELLAR_OPAQUE V multiply(V a, V b) {
    return a * b;
}
CELLAR_OPAQUE F32 fused(F32 a, F32 b, F32 c) { return __builtin_ia32_vfmaddps(a, b, c); }
CELLAR_OPAQUE F64 fused(F64 a, F64 b, F64 c) { return __builtin_ia32_vfmaddpd(a, b, c); }
CELLAR_OPAQUE WideF64 fused(WideF64 a, WideF64 b, WideF64 c) { return __builtin_ia32_vfmaddpd256(a, b, c); }

template <class V>
CELLAR_OPAQUE F32 to_float(V x) {
    return __builtin_convertvector(x, F32);
}

/// The optimiser sees through a function that returns its argument, but not through this.
CELLAR_OPAQUE F32 negated(F32 x) { return -x; }
[[gnu::always_inline]] inline F32 hidden(F32 x) { return -negated(x); }

/// Both raise the invalid flag for any NaN. Only an operand is hidden, so that the optimiser knows the result for a
/// mask.
[[gnu::always_inline]] inline I32 greater(F32 a, F32 b) { return I32(__builtin_ia32_cmpps(b, hidden(a), _CMP_LT_OS)); }
[[gnu::always_inline]] inline I32 equal(F32 a, F32 b) { return I32(__builtin_ia32_cmpps(hidden(a), b, _CMP_EQ_OS)); }

#pragma float_control(pop)

} // namespace cellar::host
