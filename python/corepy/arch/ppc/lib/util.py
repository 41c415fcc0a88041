"""Small helpers for the PowerPC."""

from collections.abc import Callable

import cellar


def load_word(code: cellar.Stream, r_target: object, word: object) -> None:
    """The word may be an array, or an address in one."""
    reg = cellar.ppu.r[r_target] if isinstance(r_target, int) else r_target
    cellar.assign(code, cellar.Value(reg, cellar.bits), word)


def load_vector(code: cellar.Stream, v_target: object, addr: object) -> None:
    cellar.Variable(code, cellar.bits, vector=True, reg=v_target).load(addr)


def return_var(var: cellar.Variable) -> None:
    cellar.Variable(
        var.stream, var.type, vector=var.reg.bank is cellar.ppu.v, reg=var.stream.result(var.reg.bank)
    ).v = var


def RunTest(test: Callable[..., object], *operands: object) -> None:
    test(*operands)
    print(test.__name__, *operands, "passed")
