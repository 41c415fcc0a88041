// Meanings of the instructions that move bits and bytes across the quadword.
#pragma once

#include "isa/spu/state.h"

namespace cellar::spu::meaning {

/// Selectors count bytes from the left, and 10xxxxxx, 110xxxxx and 111xxxxx give 0x00, 0xff and 0x80.
inline U8 shufb(auto& /*core*/, U8 a, U8 b, U8 c) {
    constexpr U8 constants{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, 0x80, 0x80};
    return I8(c) < 0 ? pick(constants, c >> 4) : pick_unmasked(a, b, c ^ 15);
}

/// For each address, the selectors with which `shufb` puts a scalar of that size into a quadword.
template <u32 size>
alignas(16) inline constexpr auto insertion_table = [] {
    constexpr u32 scalar = size < 4 ? 4 - size : 0;
    std::array<std::array<u8, 16>, 16 / size> table{};
    for (u32 slot = 0; slot < 16 / size; ++slot)
        for (u32 n = 0; n < 16; ++n)
            table[slot][15 - n] = n / size == slot ? scalar + n % size : 16 + n;
    return table;
}();

template <u32 size>
U8 insertion(u32 address) {
    return load_as<U8>(&insertion_table<size>[address % 16 / size]);
}
inline U8 cbd(U32 a, u32 i) { return insertion<1>(preferred(a) + i); }
inline U8 chd(U32 a, u32 i) { return insertion<2>(preferred(a) + i); }
inline U8 cwd(U32 a, u32 i) { return insertion<4>(preferred(a) + i); }
inline U8 cdd(U32 a, u32 i) { return insertion<8>(preferred(a) + i); }
inline U8 cbx(U32 a, U32 b) { return cbd(a, preferred(b)); }
inline U8 chx(U32 a, U32 b) { return chd(a, preferred(b)); }
inline U8 cwx(U32 a, U32 b) { return cwd(a, preferred(b)); }
inline U8 cdx(U32 a, U32 b) { return cdd(a, preferred(b)); }

inline I32 fsm(U32 a) { return (words(preferred(a)) & U32{1, 2, 4, 8}) != 0; }
inline I16 fsmh(U32 a) { return (halves(preferred(a)) & U16{1, 2, 4, 8, 16, 32, 64, 128}) != 0; }
inline I8 fsmb(U8 a) {
    const U8 spread = __builtin_shufflevector(a, a, 12, 12, 12, 12, 12, 12, 12, 12, 13, 13, 13, 13, 13, 13, 13, 13);
    return (spread & U8{1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128}) != 0;
}
inline I8 fsmbi(u32 i) { return fsmb(words(i)); }
inline U32 gb(U32 a) { return in_preferred(_mm_movemask_ps(F32(a << 31))); }
inline U32 gbh(U16 a) { return in_preferred(top_bits(_mm_packs_epi16(a << 15, U16{}))); }
inline U32 gbb(U16 a) { return in_preferred(top_bits(a << 7)); }
inline U32 orx(U32 a) { return in_preferred(__builtin_reduce_or(a)); }

inline U8 rotqbyi(U8 a, u32 i) { return pick(a, (byte_numbers - bytes(i)) & 15); }
inline U8 shlqbyi(U8 a, u32 i) { return pick(a, byte_numbers - bytes(i & 31)); }
inline U8 rotqmbyi(U8 a, u32 i) { return pick(a, byte_numbers + bytes(0x70 + (-i & 31))); }
inline U8 rotqby(U8 a, U32 b) { return rotate_bytes(a, preferred(b)); }
inline U8 shlqby(U8 a, U32 b) { return shlqbyi(a, preferred(b)); }
inline U8 rotqmby(U8 a, U32 b) { return rotqmbyi(a, preferred(b)); }
inline U8 rotqbybi(U8 a, U32 b) { return rotate_bytes(a, preferred(b) >> 3); }
inline U8 shlqbybi(U8 a, U32 b) { return shlqbyi(a, preferred(b) >> 3); }
inline U8 rotqmbybi(U8 a, U32 b) { return rotqmbyi(a, preferred(b) >> 3); }

/// Shifts each half left, and fills it from the top of the same half of `from`.
inline U64 shift_in(U64 a, U64 from, u64 count) { return a << count | from >> 1 >> (63 - count); }
inline U64 rotqbii(U64 a, u32 i) { return shift_in(a, U64{a[1], a[0]}, i & 7); }
inline U64 shlqbii(U64 a, u32 i) { return shift_in(a, U64{0, a[0]}, i & 7); }
inline U64 rotqmbii(U64 a, u32 i) {
    const u64 count = -i & 7;
    return a >> count | U64{a[1], 0} << 1 << (63 - count);
}
inline U64 rotqbi(U64 a, U32 b) { return rotqbii(a, preferred(b)); }
inline U64 shlqbi(U64 a, U32 b) { return shlqbii(a, preferred(b)); }
inline U64 rotqmbi(U64 a, U32 b) { return rotqmbii(a, preferred(b)); }

} // namespace cellar::spu::meaning
