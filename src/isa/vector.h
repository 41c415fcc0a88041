// 128-bit vectors, and the few host operations that C++ cannot spell.
//
// A big-endian register is kept with all 16 bytes reversed. Elements of every width then have their natural
// little-endian values, so that most guest operations are one host instruction; only the order of the lanes is
// backwards. Integer vectors of one size convert to each other freely, keeping their bits.
#pragma once

#include <immintrin.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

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

/// Picks from the 32 bytes of `low` and `high` by the low five bits of each index; zero where its top bit is set.
inline U8 pick(U8 low, U8 high, U8 index) {
#ifdef __AVX512VBMI__
    return I8(index) < 0 ? U8{} : U8(_mm_permutex2var_epi8(low, index, high));
#else
    return _mm_blendv_epi8(pick(low, index), pick(high, index), U16(index) << 3);
#endif
}

/// The top bit of each byte, lane 0 lowest.
inline u32 top_bits(U8 x) { return _mm_movemask_epi8(x); }

/// Looks each lane up in a table of 32 or 64 words, by the low bits of its index.
template <u32 size>
U32 look_up(const u32 (&table)[size], U32 index) {
#ifdef __AVX512F__
    const auto in_32 = [index](const u32* part) -> U32 {
        return _mm512_castsi512_si128(_mm512_permutex2var_epi32(load_as<__m512i>(part), _mm512_castsi128_si512(index),
                                                                load_as<__m512i>(part + 16)));
    };
    return (index & (size - 32)) != 0 ? in_32(table + size - 32) : in_32(table);
#else
    index &= size - 1;
    return U32{table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
#endif
}

} // namespace cellar
