"""Small helpers for the SPU."""

from collections.abc import Sequence

import cellar


def load_word(code: cellar.Stream, r_target: object, word: object, clear: bool = False, zero: bool = True) -> None:
    """Fills all four words or, with `clear`, only the first. The word may be an array, or an address in one."""
    reg = cellar.spu.r[r_target] if isinstance(r_target, int) else r_target
    cellar.assign(code, cellar.Value(reg, cellar.bits), [word, 0, 0, 0] if clear else word)


def load_float(code: cellar.Stream, reg: object, val: float) -> None:
    load_word(code, reg, float(val))


def vector_from_array(code: cellar.Stream, r_target: object, a: Sequence[object]) -> None:
    load_word(code, r_target, [a[n] for n in range(4)])


def set_slot_value(code: cellar.Stream, reg: object, slot: int, value: object) -> None:
    """Replaces one word with a number, or with the first word of a register."""
    if slot not in range(4):
        raise ValueError(f"there is no slot {slot}: they are numbered 0 to 3")
    if isinstance(value, cellar.Register | cellar.Value):
        value = cellar.spu.rotqbyi.ex(value, -4 * slot % 16)
    target = cellar.Value(reg, cellar.bits)
    cellar.assign(code, target, cellar.select(cellar.spu.fsmbi.ex(0xF000 >> 4 * slot), value, target))


def get_param_reg(code: cellar.Stream, param: object, acquired: dict[object, bool], copy: bool = True) -> object:
    """A register that holds the parameter, for put_param_reg to release if it is a new one."""
    fresh = copy or not isinstance(param, cellar.Register | cellar.Variable)
    reg = cellar.Variable(code, cellar.bits, param).reg if fresh else param
    acquired[reg] = fresh
    return reg


def put_param_reg(code: cellar.Stream, reg: object, acquired: dict[object, bool]) -> None:
    if acquired[reg]:
        code.release(reg)
