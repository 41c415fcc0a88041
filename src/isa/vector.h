// 128-bit vectors, and the few host operations that C++ cannot spell.
//
// A big-endian register is kept with all 16 bytes reversed. Elements of every width then have their natural
// little-endian values, so that most guest operations are one host instruction; only the order of the lanes is
// backwards. Integer vectors of one size convert to each other freely, keeping their bits.
#pragma once

#include <immintrin.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

// The JIT optimises around calls of such a function, and inlines them last.
#ifdef CELLAR_BITCODE
#define CELLAR_OPAQUE [[gnu::noinline, gnu::used, gnu::section("late")]] inline
#else
#define CELLAR_OPAQUE [[gnu::always_inline]] inline
#endif

namespace cellar {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

using U8 [[gnu::vector_size(16)]] = u8;
using U16 [[gnu::vector_size(16)]] = u16;
using U32 [[gnu::vector_size(16)]] = u32;
using U64 [[gnu::vector_size(16)]] = u64;
using I8 [[gnu::vector_size(16)]] = i8;
using I16 [[gnu::vector_size(16)]] = i16;
using I32 [[gnu::vector_size(16)]] = i32;
using I64 [[gnu::vector_size(16)]] = i64;
using F32 [[gnu::vector_size(16)]] = float;
using F64 [[gnu::vector_size(16)]] = double;
using WideU64 [[gnu::vector_size(32)]] = u64;
using WideI64 [[gnu::vector_size(32)]] = i64;
using WideF64 [[gnu::vector_size(32)]] = double;

/// A register's value, whatever its lanes.
using Quad = U32;

inline U8 bytes(u32 x) { return U8{} + static_cast<u8>(x); }
inline U16 halves(u32 x) { return U16{} + static_cast<u16>(x); }
inline U32 words(u32 x) { return U32{} + x; }

inline constexpr U8 byte_numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

inline U8 reverse(U8 x) { return __builtin_shufflevector(x, x, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0); }

inline bool any(U64 x) { return !_mm_testz_si128(x, x); }

/// Orders earlier stores before later loads. The standard fence becomes `mfence`, which is several times slower.
inline void full_fence() { asm volatile("lock orq $0, (%%rsp)" ::: "memory", "cc"); }

/// Reads a value from bytes of any alignment.
template <class T>
T load_as(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T>
void store_as(void* to, const T& value) {
    std::memcpy(to, &value, sizeof value);
}

inline u32 load_big32(const void* from) { return __builtin_bswap32(load_as<u32>(from)); }
inline void store_big32(void* to, u32 value) { store_as(to, __builtin_bswap32(value)); }

/// Byte n of the result is x[index[n] % 16], or zero where the index has its top bit set.
inline U8 pick(U8 x, U8 index) { return _mm_shuffle_epi8(x, index); }

/// Picks from the 32 bytes of `low` and `high` by the low five bits of each index, whose top bit must be clear.
inline U8 pick_unmasked(U8 low, U8 high, U8 index) {
#ifdef __AVX512VBMI__
    return _mm_permutex2var_epi8(low, index, high);
#else
    return _mm_blendv_epi8(pick(low, index), pick(high, index), U16(index) << 3);
#endif
}

alignas(64) inline constexpr u8 counting_up[32] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
                                                   0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
alignas(64) inline constexpr u8 counting_down[32] = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0,
                                                     15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};

/// Both rotate towards the higher lanes. The JIT knows them by name.
extern "C" CELLAR_OPAQUE U8 rotate_bytes(U8 x, u32 count) { return pick(x, load_as<U8>(counting_up + (-count & 15))); }
extern "C" CELLAR_OPAQUE U8 reverse_and_rotate_bytes(U8 x, u32 count) {
    return pick(x, load_as<U8>(counting_down + (-count & 15)));
}

/// The top bit of each byte, lane 0 lowest.
inline u32 top_bits(U8 x) { return _mm_movemask_epi8(x); }

#ifdef __AVX512F__
/// Four registers side by side.
using U32x4 [[gnu::vector_size(64)]] = u32;
using F32x4 [[gnu::vector_size(64)]] = float;

template <std::size_t size>
U32x4 look_up(const std::array<u32, size>& table, U32x4 index) {
    const auto in_32 = [&](std::size_t first) -> U32x4 {
        return _mm512_permutex2var_epi32(load_as<U32x4>(&table[first]), index, load_as<U32x4>(&table[first + 16]));
    };
    return size == 32 ? in_32(0) : (index & 32) != 0 ? in_32(size - 32) : in_32(0);
}
#endif

/// Looks each lane up in a table of 32 or 64 words, by the low bits of its index.
template <std::size_t size>
U32 look_up(const std::array<u32, size>& table, U32 index) {
#ifdef __AVX512F__
    const U32x4 found = look_up(
        table, __builtin_shufflevector(index, index, 0, 1, 2, 3, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1));
    return __builtin_shufflevector(found, found, 0, 1, 2, 3);
#else
    index &= words(size - 1);
    return U32{table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

} // namespace cellar
