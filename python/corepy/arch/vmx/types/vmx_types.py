"""Typed variables for vector registers: the SPU's types, but for doubles."""

from corepy.arch.spu.types import spu_types
from corepy.spre.variables import typed

CLASSES = {lane: typed(each.__name__, "PPU", lane, vector=True) for lane, each in [*spu_types.CLASSES.items()][:-1]}
Bits, Byte, SignedByte, Halfword, SignedHalfword, Word, SignedWord, SingleFloat = CLASSES.values()
BitType = Bits
