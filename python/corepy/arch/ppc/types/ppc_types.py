"""Typed variables for the PowerPC."""

import cellar
from corepy.spre.variables import typed

Bits = typed("Bits", "PPU", cellar.bits)
UnsignedWord = typed("UnsignedWord", "PPU", cellar.u32)
SignedWord = typed("SignedWord", "PPU", cellar.i32)
SingleFloat = typed("SingleFloat", "PPU", cellar.f32)
DoubleFloat = typed("DoubleFloat", "PPU", cellar.f64)

CLASSES = {each.lane: each for each in (Bits, UnsignedWord, SignedWord, SingleFloat, DoubleFloat)}

fmadd, fmsub, fsqrt = cellar.fmadd, cellar.fmsub, cellar.sqrt


def fnmadd(a: object, b: object, c: object) -> cellar.Value:
    return -fmadd(a, b, c)


def fnmsub(a: object, b: object, c: object) -> cellar.Value:
    return -fmsub(a, b, c)
