// SSE2, AVX2 and AVX-512. Included by target.h.
#pragma once

#if CELLAR_SIMD_BYTES > 16
#include <immintrin.h>
#else
#include <emmintrin.h>
#endif

namespace cellar::simd {
inline namespace CELLAR_SIMD_TARGET {
namespace native {

CELLAR_INLINE __m128 root(__m128 x) { return _mm_sqrt_ps(x); }
CELLAR_INLINE __m128d root(__m128d x) { return _mm_sqrt_pd(x); }
CELLAR_INLINE __m128 inverse_root_estimate(__m128 x) { return _mm_rsqrt_ps(x); }

#if CELLAR_SIMD_BYTES >= 32
CELLAR_INLINE __m128 fused(__m128 a, __m128 b, __m128 c) { return _mm_fmadd_ps(a, b, c); }
CELLAR_INLINE __m128d fused(__m128d a, __m128d b, __m128d c) { return _mm_fmadd_pd(a, b, c); }
CELLAR_INLINE __m256 fused(__m256 a, __m256 b, __m256 c) { return _mm256_fmadd_ps(a, b, c); }
CELLAR_INLINE __m256d fused(__m256d a, __m256d b, __m256d c) { return _mm256_fmadd_pd(a, b, c); }
CELLAR_INLINE __m256 root(__m256 x) { return _mm256_sqrt_ps(x); }
CELLAR_INLINE __m256d root(__m256d x) { return _mm256_sqrt_pd(x); }
CELLAR_INLINE __m256 inverse_root_estimate(__m256 x) { return _mm256_rsqrt_ps(x); }
#endif

#if CELLAR_SIMD_BYTES >= 64
CELLAR_INLINE __m512 fused(__m512 a, __m512 b, __m512 c) { return _mm512_fmadd_ps(a, b, c); }
CELLAR_INLINE __m512d fused(__m512d a, __m512d b, __m512d c) { return _mm512_fmadd_pd(a, b, c); }
// GCC 12 warns about its own header's unmasked forms.
CELLAR_INLINE __m512 root(__m512 x) { return _mm512_maskz_sqrt_ps(0xffff, x); }
CELLAR_INLINE __m512d root(__m512d x) { return _mm512_maskz_sqrt_pd(0xff, x); }
CELLAR_INLINE __m512 inverse_root_estimate(__m512 x) { return _mm512_maskz_rsqrt14_ps(0xffff, x); }
#endif

} // namespace native
} // namespace CELLAR_SIMD_TARGET
} // namespace cellar::simd
