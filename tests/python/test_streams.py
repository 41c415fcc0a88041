"""Building streams through the bindings, and what bad input raises."""

import traceback

import numpy as np
import pytest

import cellar
from cellar import Loop, Stream, Variable, f32, f64, i8, i16, i32, ppu, select, spu, u16, u32


def test_the_active_stream_takes_each_instruction_once():
    with Stream() as outer:
        with Stream() as inner:
            spu.il(inner.result(), 1)
        outer.add(spu.il(outer.result(), np.int16(40)))
        outer.add(spu.ai(outer.result(), outer.result(), 2, ignore_active=True))
    spu.il(outer.result(), 0)
    assert (len(outer), outer.run().integer, inner.run().integer) == (2, 42, 1)


def test_flags_are_keywords_of_either_case():
    r = ppu.r
    assert repr(ppu.add(r[3], r[4], r[5], rc=1, OE=True)) == "addo. r3,r4,r5"
    assert ppu.add(r[3], r[4], r[5], Rc=1).render() == ppu.add(r[3], r[4], r[5]).render() + 1
    assert repr(spu.lqd) == "lqd(SPU register, -8192 to 8176 by 16, SPU register)"


def test_a_sibling_can_be_added_twice_with_its_labels():
    code = Stream()
    total, piece = Variable(code, i32, 0, reg=code.result()), Stream(code)
    with piece:
        for n in Loop(piece, 1, 4):
            total += n
    code.add(piece)
    code.add(piece)
    assert code.run().integer == 12


@pytest.mark.parametrize("target", ["spu", "ppu"])
def test_expressions_take_numbers_and_lanes_on_either_side(target):
    code = Stream(target)
    x = Variable(code, f32, [1, 2, 3, 4], vector=True, reg=code.result(ppu.v if target == "ppu" else None))
    x.v = cellar.select(x > 2, np.float32(10) - x, -x) * (1, 1, 2, 2)
    assert code.run().lanes(f32) == (-1, -2, 14, 12)


@pytest.mark.parametrize("target", ["spu", "ppu"])
@pytest.mark.parametrize(
    ("kind", "dtype", "expression"),
    [
        (f32, "f4", lambda x, where: where(x > 2, 1, 0)),
        (f32, "f4", lambda x, where: x * (where(x > 2, -1, 1) * 3)),
        (f32, "f4", lambda x, where: where(x > 1, where(x > 2, 5, 0.5), 7)),
        (i8, "i1", lambda x, where: where(x > 2, -1, 1)),
        (i16, "i2", lambda x, where: where((x > 2) & (x < 6), 1, 0)),
        (i16, "i2", lambda x, where: where(where(x > 2, -1, 1) < 0, x, 9)),
        (u16, "u2", lambda x, where: (x > 2) & 1),
        (u16, "u2", lambda x, where: 1 << x),
        (i32, "i4", lambda x, where: -64 >> x),
    ],
)
def test_numbers_take_their_type_from_what_they_meet(target, kind, dtype, expression):
    lanes = np.arange(16 // np.dtype(dtype).itemsize, dtype=dtype)
    code = Stream(target)
    x = Variable(code, kind, lanes.tolist(), vector=True, reg=code.result(ppu.v if target == "ppu" else None))
    x.v = expression(x, select)
    assert list(code.run().lanes(kind)) == expression(lanes, np.where).tolist()


def test_a_scalar_float_is_selected_from_numbers():
    code = Stream("ppu")
    x = Variable(code, f64, 3, reg=code.result(ppu.f))
    x.v = x + select(x > 1, 0.1, 0)
    assert code.run().real == 3.1


@pytest.mark.parametrize("target", ["spu", "ppu"])
def test_a_loop_reads_its_bounds_once_and_with_their_type(target):
    code = Stream(target)
    trips, stop = Variable(code, i32, 0, reg=code.result()), Variable(code, u32, 0x8000_0002)
    for _ in Loop(code, Variable(code, u32, 0x7FFF_FFFE), stop):
        trips += 1
        stop -= 1
    assert code.run().integer == 4


def test_zipped_blocks_give_their_tags_back():
    values, code = np.zeros(64, np.int32), Stream()
    trips = Variable(code, i32, 0, reg=code.result())
    for _ in range(20):
        for _ in cellar.Zip(cellar.Blocks(code, values, block=64), cellar.Blocks(code, values, block=64)):
            trips += 1
    assert code.run().integer == 80


def test_scheduling_keeps_the_order_within_a_quadword():
    with Stream(schedule=True) as code:
        x = Variable(code, u32, 7)
        x.v = x * x * x
        spu.stqa(x, 0x100)
        spu.lqa(code.result(), 0x104)
    assert code.run().integer == 343


def released(code):
    code.release(reg := code.acquire())
    return reg


MISTAKES = {
    "cannot be 512": lambda code, x: spu.ai(x, x, 512),
    "by 16": lambda code, x: spu.lqd(x, 8, x),
    "does not fit in 64 bits": lambda code, x: spu.ai(x, x, 1 << 70),
    "cannot be 3": lambda code, x: spu.a(x, x, 3),
    "general register r3": lambda code, x: spu.a(x, x, ppu.r[3]),
    "has been released": lambda code, x: spu.a(x, x, released(code)),
    "released. Release it after": lambda code, x: code.release(released(code)),
    "different streams": lambda code, x: spu.a(x, x, Stream().acquire()),
    "no flag 'colour'": lambda code, x: spu.a(x, x, x, colour=1),
    "takes 3 operands, not 2": lambda code, x: spu.a(x, x),
    "not str": lambda code, x: spu.a(x, x, "r3"),
    "not float": lambda code, x: spu.ai(x, x, 0.5),
    "or a variable, not str": lambda code, x: x + "1",
    "Assign it to a variable": lambda code, x: spu.a(x, x, x + 1),
    "u32 and f32": lambda code, x: x + cellar.Value(x, f32),
    "cannot assign f32 to u32": lambda code, x: setattr(x, "v", cellar.Value(x, f32)),
    "cannot shift u16 by u32": lambda code, x: cellar.Value(x, u16) << x,
    "40000 is not a value of type i16": lambda code, x: cellar.Value(x, i16) < 40000,
    "rest of the last vector": lambda code, x: cellar.Blocks(code, np.zeros(8, np.int32), 20, stores=True),
    "4 lanes, not 3": lambda code, x: setattr(x, "v", [1, 2, 3]),
    "does not fit in 32 bits": lambda code, x: setattr(x, "v", 1 << 40),
    "until the program runs": lambda code, x: bool(x > 1),
    "too large": lambda code, x: sum([x] * 1000),
    "no SPU register is left": lambda code, x: [code.acquire() for _ in range(128)],
    "cannot step by 0": lambda code, x: Loop(code, 0, 5, 0),
    "only by DMA": lambda code, x: cellar.Elements(code, np.zeros(4, np.int32)),
    "has 8 elements, not 9": lambda code, x: cellar.Elements(Stream("ppu"), np.zeros(8, np.int32), 9),
    "cannot be 24 bytes": lambda code, x: cellar.Blocks(code, 0x1000, 96, block=24),
    "no DMA tag 32": lambda code, x: spu.dma(code, spu.GET, 0, 0x1000, 16, 32),
    "format 'O'": lambda code, x: code.address(np.array([None])),
    "no target": lambda code, x: Stream("x86"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_raises_at_its_line_and_adds_nothing(message):
    with Stream() as code, pytest.raises((cellar.Error, TypeError), match=message) as caught:
        MISTAKES[message](code, Variable(code, u32))
    assert traceback.extract_tb(caught.tb)[-1].lineno == MISTAKES[message].__code__.co_firstlineno
    assert len(code) == 0


def test_an_unbound_label_says_where_it_was_made():
    code = Stream()
    code.add(spu.br(code.label("nowhere")))
    with pytest.raises(cellar.Error, match=r"'nowhere', made at .*test_streams.py:\d+, is used but never bound"):
        code.run()


def test_break_is_reported():
    code = Stream()
    for _ in Loop(code, 3):
        break
    with pytest.raises(cellar.Error, match="still open"):
        code.run()
