"""Instructions that the SPU lacks, and immediate forms for any word."""

import operator
from collections.abc import Callable
from types import ModuleType
from typing import Any, ClassVar

import cellar
from corepy.arch.spu import isa
from corepy.spre.variables import ExtendedInstruction


class SPUExt(ExtendedInstruction):
    isa_module: ClassVar[ModuleType] = isa


def _extended(name: str, lane: cellar.Type, compute: Callable[[Any, Any], object]) -> type[SPUExt]:
    def block(self: SPUExt, d: object, a: object, b: object) -> None:
        second = b if isinstance(b, int) else cellar.Value(b, lane)
        cellar.assign(self.get_active_code(), cellar.Value(d, cellar.bits), compute(cellar.Value(a, lane), second))

    return type(name, (SPUExt,), {"block": block})


def _through_register(mnemonic: cellar.Mnemonic) -> type[SPUExt]:
    def block(self: SPUExt, d: object, a: object, value: int) -> None:
        held = cellar.Variable(self.get_active_code(), cellar.bits, value)
        mnemonic(d, a, held)
        held.release()

    return type(f"{mnemonic.name}_immediate", (SPUExt,), {"block": block})


shr = _extended("shr", cellar.u32, operator.rshift)
cneq = _extended("cneq", cellar.i32, operator.ne)
cge = cgei = _extended("cge", cellar.i32, operator.ge)
lt = lti = _extended("lt", cellar.i32, operator.lt)
sub = subi = _extended("sub", cellar.i32, operator.sub)

a_immediate = add_immediate = _extended("a_immediate", cellar.i32, operator.add)
ah_immediate = _extended("ah_immediate", cellar.i16, operator.add)
sf_immediate = _extended("sf_immediate", cellar.i32, lambda a, b: b - a)
sfh_immediate = _extended("sfh_immediate", cellar.i16, lambda a, b: b - a)
and_immediate = _extended("and_immediate", cellar.i32, operator.and_)
or_immediate = _extended("or_immediate", cellar.i32, operator.or_)
xor_immediate = _extended("xor_immediate", cellar.i32, operator.xor)
ceq_immediate, ceqh_immediate, ceqb_immediate = (
    _extended("ceq_immediate", lane, operator.eq) for lane in (cellar.i32, cellar.i16, cellar.i8)
)
(cgt_immediate, cgth_immediate, cgtb_immediate, clgt_immediate, clgth_immediate, clgtb_immediate) = (
    _extended("cgt_immediate", lane, operator.gt)
    for lane in (cellar.i32, cellar.i16, cellar.i8, cellar.u32, cellar.u16, cellar.u8)
)
mpy_immediate, mpyu_immediate, heq_immediate, hgt_immediate, hlgt_immediate = map(
    _through_register, (isa.mpy, isa.mpyu, isa.heq, isa.hgt, isa.hlgt)
)
