"""Typed variables for the SPU."""

import cellar
from corepy.spre.variables import typed

Bits = typed("Bits", "SPU", cellar.bits)
Byte = typed("Byte", "SPU", cellar.u8)
SignedByte = typed("SignedByte", "SPU", cellar.i8)
Halfword = typed("Halfword", "SPU", cellar.u16)
SignedHalfword = typed("SignedHalfword", "SPU", cellar.i16)
Word = typed("Word", "SPU", cellar.u32)
SignedWord = typed("SignedWord", "SPU", cellar.i32)
SingleFloat = typed("SingleFloat", "SPU", cellar.f32)
DoubleFloat = typed("DoubleFloat", "SPU", cellar.f64)

CLASSES = {
    each.lane: each
    for each in (Bits, Byte, SignedByte, Halfword, SignedHalfword, Word, SignedWord, SingleFloat, DoubleFloat)
}
