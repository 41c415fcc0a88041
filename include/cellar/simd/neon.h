// AArch64. Included by target.h.
#pragma once

#include <arm_neon.h>

namespace cellar::simd {
inline namespace CELLAR_SIMD_TARGET {
namespace native {

using Floats [[gnu::vector_size(16)]] = float;
using Doubles [[gnu::vector_size(16)]] = double;

CELLAR_INLINE Floats fused(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
CELLAR_INLINE Doubles fused(Doubles a, Doubles b, Doubles c) { return vfmaq_f64(c, a, b); }
CELLAR_INLINE Floats root(Floats x) { return vsqrtq_f32(x); }
CELLAR_INLINE Doubles root(Doubles x) { return vsqrtq_f64(x); }

/// The instruction gives only 8 bits, so this adds a Newton step.
CELLAR_INLINE Floats inverse_root_estimate(Floats x) {
    const Floats rough = vrsqrteq_f32(x);
    return rough * vrsqrtsq_f32(x, rough * rough);
}

} // namespace native
} // namespace CELLAR_SIMD_TARGET
} // namespace cellar::simd
