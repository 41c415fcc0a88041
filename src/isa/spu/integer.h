// Meanings of the instructions that work on integer elements.
#pragma once

#include "isa/spu/state.h"

namespace cellar::spu::meaning {

inline U32 il(u32 i) { return words(i); }
inline U32 ila(u32 i) { return words(i); }
inline U16 ilh(u32 i) { return halves(i); }
inline U32 ilhu(u32 i) { return words(i << 16); }
inline U32 iohl(U32 t, u32 i) { return t | i; }

inline U32 a(U32 a, U32 b) { return a + b; }
inline U16 ah(U16 a, U16 b) { return a + b; }
inline U32 ai(U32 a, u32 i) { return a + i; }
inline U16 ahi(U16 a, u32 i) { return a + halves(i); }
inline U32 sf(U32 a, U32 b) { return b - a; }
inline U16 sfh(U16 a, U16 b) { return b - a; }
inline U32 sfi(U32 a, u32 i) { return i - a; }
inline U16 sfhi(U16 a, u32 i) { return halves(i) - a; }
inline U32 cg(U32 a, U32 b) { return U32(a + b < a) & 1; }
inline U32 bg(U32 a, U32 b) { return U32(b >= a) & 1; }
inline U32 addx(U32 a, U32 b, U32 t) { return a + b + (t & 1); }
inline U32 sfx(U32 a, U32 b, U32 t) { return b + ~a + (t & 1); }
inline U32 cgx(U32 a, U32 b, U32 t) { return cg(a, b) | cg(a + b, t & 1); }
inline U32 bgx(U32 a, U32 b, U32 t) { return cgx(~a, b, t); }

inline I16 xsbh(U16 a) { return I16(a << 8) >> 8; }
inline I32 xshw(U32 a) { return I32(a << 16) >> 16; }
inline I64 xswd(U64 a) { return I64(a << 32) >> 32; }

inline U32 mpy(U32 a, U32 b) { return xshw(a) * xshw(b); }
inline U32 mpyu(U32 a, U32 b) { return (a & 0xffff) * (b & 0xffff); }
inline U32 mpyi(U32 a, u32 i) { return mpy(a, words(i)); }
inline U32 mpyui(U32 a, u32 i) { return mpyu(a, words(i)); }
inline U32 mpya(U32 a, U32 b, U32 c) { return mpy(a, b) + c; }
inline U32 mpyh(U32 a, U32 b) { return (a & 0xffff0000) * b; }
inline I32 mpys(U32 a, U32 b) { return I32(mpy(a, b)) >> 16; }
inline U32 mpyhh(I32 a, I32 b) { return (a >> 16) * (b >> 16); }
inline U32 mpyhhu(U32 a, U32 b) { return (a >> 16) * (b >> 16); }
inline U32 mpyhha(U32 a, U32 b, U32 t) { return mpyhh(a, b) + t; }
inline U32 mpyhhau(U32 a, U32 b, U32 t) { return mpyhhu(a, b) + t; }

inline U32 clz(U32 a) {
#ifdef __AVX512CD__
    return _mm_lzcnt_epi32(a);
#else
    const auto count = [a](int lane) -> u32 { return std::countl_zero(a[lane]); };
    return U32{count(0), count(1), count(2), count(3)};
#endif
}
inline U8 cntb(U8 a) {
    constexpr U8 in_nibble{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return pick(in_nibble, a & 15) + pick(in_nibble, a >> 4);
}
inline U8 avgb(U8 a, U8 b) { return _mm_avg_epu8(a, b); }
inline U8 absdb(U8 a, U8 b) { return __builtin_elementwise_max(a, b) - __builtin_elementwise_min(a, b); }
inline U32 sumb(U8 a, U8 b) {
    const auto in_words = [](U8 x) -> U32 { return _mm_madd_epi16(_mm_maddubs_epi16(x, bytes(1)), halves(1)); };
    return in_words(b) << 16 | in_words(a);
}

inline U32 and_(U32 a, U32 b) { return a & b; }
inline U32 andc(U32 a, U32 b) { return a & ~b; }
inline U32 nand(U32 a, U32 b) { return ~(a & b); }
inline U32 or_(U32 a, U32 b) { return a | b; }
inline U32 orc(U32 a, U32 b) { return a | ~b; }
inline U32 nor(U32 a, U32 b) { return ~(a | b); }
inline U32 xor_(U32 a, U32 b) { return a ^ b; }
inline U32 eqv(U32 a, U32 b) { return ~(a ^ b); }
inline U32 andbi(U32 a, u32 i) { return a & U32(bytes(i)); }
inline U32 andhi(U32 a, u32 i) { return a & U32(halves(i)); }
inline U32 andi(U32 a, u32 i) { return a & i; }
inline U32 orbi(U32 a, u32 i) { return a | U32(bytes(i)); }
inline U32 orhi(U32 a, u32 i) { return a | U32(halves(i)); }
inline U32 ori(U32 a, u32 i) { return a | i; }
inline U32 xorbi(U32 a, u32 i) { return a ^ U32(bytes(i)); }
inline U32 xorhi(U32 a, u32 i) { return a ^ U32(halves(i)); }
inline U32 xori(U32 a, u32 i) { return a ^ i; }
inline U32 selb(U32 a, U32 b, U32 c) { return (a & ~c) | (b & c); }

// A count has one bit more than an element needs, so that a shift can empty it. There is no shift right: "rotate and
// mask" takes the count negated.
inline U32 shl(U32 a, U32 b) { return _mm_sllv_epi32(a, b & 63); }
inline U16 shlh(U16 a, U16 b) { return (b & 16) != 0 ? U16{} : a << (b & 15); }
inline U32 rot(U32 a, U32 b) { return a << (b & 31) | a >> (-b & 31); }
inline U16 roth(U16 a, U16 b) { return a << (b & 15) | a >> (-b & 15); }
inline U32 rotm(U32 a, U32 b) { return _mm_srlv_epi32(a, -b & 63); }
inline U16 rothm(U16 a, U16 b) { return (-b & 16) != 0 ? U16{} : a >> (-b & 15); }
inline I32 rotma(I32 a, U32 b) { return _mm_srav_epi32(a, -b & 63); }
inline I16 rotmah(I16 a, U16 b) { return a >> I16(__builtin_elementwise_min(-b & 31, halves(15))); }
inline U32 shli(U32 a, u32 i) { return shl(a, words(i)); }
inline U16 shlhi(U16 a, u32 i) { return shlh(a, halves(i)); }
inline U32 roti(U32 a, u32 i) { return rot(a, words(i)); }
inline U16 rothi(U16 a, u32 i) { return roth(a, halves(i)); }
inline U32 rotmi(U32 a, u32 i) { return rotm(a, words(i)); }
inline U16 rothmi(U16 a, u32 i) { return rothm(a, halves(i)); }
inline I32 rotmai(I32 a, u32 i) { return rotma(a, words(i)); }
inline I16 rotmahi(I16 a, u32 i) { return rotmah(a, halves(i)); }

inline I32 ceq(U32 a, U32 b) { return a == b; }
inline I16 ceqh(U16 a, U16 b) { return a == b; }
inline I8 ceqb(U8 a, U8 b) { return a == b; }
inline I32 cgt(I32 a, I32 b) { return a > b; }
inline I16 cgth(I16 a, I16 b) { return a > b; }
inline I8 cgtb(I8 a, I8 b) { return a > b; }
inline I32 clgt(U32 a, U32 b) { return a > b; }
inline I16 clgth(U16 a, U16 b) { return a > b; }
inline I8 clgtb(U8 a, U8 b) { return a > b; }
inline I32 ceqi(U32 a, u32 i) { return ceq(a, words(i)); }
inline I16 ceqhi(U16 a, u32 i) { return ceqh(a, halves(i)); }
inline I8 ceqbi(U8 a, u32 i) { return ceqb(a, bytes(i)); }
inline I32 cgti(I32 a, u32 i) { return cgt(a, words(i)); }
inline I16 cgthi(I16 a, u32 i) { return cgth(a, halves(i)); }
inline I8 cgtbi(I8 a, u32 i) { return cgtb(a, bytes(i)); }
inline I32 clgti(U32 a, u32 i) { return clgt(a, words(i)); }
inline I16 clgthi(U16 a, u32 i) { return clgth(a, halves(i)); }
inline I8 clgtbi(U8 a, u32 i) { return clgtb(a, bytes(i)); }

} // namespace cellar::spu::meaning
