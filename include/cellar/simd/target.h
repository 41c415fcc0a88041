// Which instructions the SIMD layer uses in this file, and the few operations that differ between them.
// Everything else is written once, in the compiler's own vector arithmetic or as a loop over lanes.
#pragma once

#include <cellar/kernel.h>

#if defined(CELLAR_SIMD_PLAIN)
#define CELLAR_SIMD_TARGET plain
#elif defined(__AVX512F__) && defined(__AVX512VL__) && defined(__FMA__)
#define CELLAR_SIMD_TARGET avx512
#define CELLAR_SIMD_BYTES 64
#include <cellar/simd/x86.h>
#elif defined(__AVX2__) && defined(__FMA__)
#define CELLAR_SIMD_TARGET avx2
#define CELLAR_SIMD_BYTES 32
#include <cellar/simd/x86.h>
#elif defined(__SSE2__)
#define CELLAR_SIMD_TARGET sse2
#include <cellar/simd/x86.h>
#elif defined(__aarch64__)
#define CELLAR_SIMD_TARGET neon
#include <cellar/simd/neon.h>
#elif defined(__ALTIVEC__)
#define CELLAR_SIMD_TARGET altivec
#include <cellar/simd/altivec.h>
#else
#define CELLAR_SIMD_PLAIN
#define CELLAR_SIMD_TARGET plain
#endif

#ifndef CELLAR_SIMD_BYTES
#define CELLAR_SIMD_BYTES 16
#endif

// A namespace for each target keeps the linker from taking one's functions for another's.
namespace cellar::simd {
inline namespace CELLAR_SIMD_TARGET {
/// A target's header overloads these for the vectors that it has instructions for.
namespace native {
void fused(auto...) = delete;
void root(auto...) = delete;
void inverse_root_estimate(auto...) = delete;
} // namespace native
} // namespace CELLAR_SIMD_TARGET
} // namespace cellar::simd
