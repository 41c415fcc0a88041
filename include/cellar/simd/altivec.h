// PowerPC's AltiVec, which has no doubles, division or square root. Included by target.h.
// It uses builtins because <altivec.h> may define `vector` and `bool` as macros.
#pragma once

namespace cellar::simd {
inline namespace CELLAR_SIMD_TARGET {
namespace native {

using Floats [[gnu::vector_size(16)]] = float;

CELLAR_INLINE Floats fused(Floats a, Floats b, Floats c) { return __builtin_altivec_vmaddfp(a, b, c); }
CELLAR_INLINE Floats inverse_root_estimate(Floats x) { return __builtin_altivec_vrsqrtefp(x); }

} // namespace native
} // namespace CELLAR_SIMD_TARGET
} // namespace cellar::simd
