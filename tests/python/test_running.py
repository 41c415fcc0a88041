"""Runs, arrays and programs through the bindings."""

import array
import ctypes
import gc
import os
import signal
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest

import cellar
from cellar import Elements, Stream, Variable, ppu, spu


def endless(target):
    with Stream(target) as code:
        x = Variable(code, cellar.u32)
        x += 1
        cellar.branch_if(code, 1, code.entry)
    return code


def adding_one(values):
    code = Stream("ppu")
    for value in Elements(code, values):
        value += 1
    return code


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("kind", ["i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"])
def test_arrays_keep_their_values_in_either_byte_order(order, kind):
    values = np.arange(100).astype(order + kind)
    adding_one(values).run()
    np.testing.assert_array_equal(values, np.arange(1, 101))


@pytest.mark.parametrize("view", [lambda a: a.T, lambda a: a[::-2, 1::3], lambda a: a[2], lambda a: a[:0]])
def test_a_view_changes_only_its_own_elements(view):
    values = np.arange(60_000, dtype=np.int32).reshape(6, -1)
    wanted = values.copy()
    view(wanted)[...] += 1
    adding_one(view(values)).run()
    np.testing.assert_array_equal(values, wanted)


RECORD = [("a", "<u2"), ("b", ">f4", (2,)), ("c", [("d", "u1"), ("e", "<i8")], (2,)), ("f", "<c8"), ("g", "S3")]


@pytest.mark.parametrize("dtype", [np.dtype(RECORD), np.dtype(RECORD, align=True), "<c16", "<f2", "<u8", "?"])
def test_programs_see_each_field_big_endian(dtype):
    values = np.frombuffer(np.random.default_rng(0).bytes(5 * np.dtype(dtype).itemsize), dtype)
    seen = cellar.Processor.default().read(values)
    assert seen == (values.byteswap() if values.dtype.names is None else swapped_by_field(values)).tobytes()


def swapped_by_field(values):
    copy = np.frombuffer(
        bytearray(values.data.cast("B") if values.dtype.names is None else values.view("u1")), values.dtype
    )
    for field in copy["a"], copy["c"]["e"], copy["f"]:
        field[...] = field.byteswap()
    return copy.view("u1")


@pytest.mark.parametrize(
    "make",
    [
        lambda: array.array("i", [1, 2]),
        lambda: (ctypes.c_int * 2)(1, 2),
        lambda: bytearray([1, 2]),
        lambda: cellar.Array("h", [1, 2]),
    ],
)
def test_other_buffers_follow_the_host_between_runs(make):
    values = make()
    code = adding_one(values)
    code.run()
    values[0] = 10
    code.run()
    assert list(values) == [11, 4]


def test_writing_a_read_only_array_is_a_fault():
    with pytest.raises(cellar.Fault, match="read-only"):
        adding_one(b"abc").run()


def test_an_array_is_shared_while_the_program_runs():
    flag = cellar.Array("i", 1)
    with Stream("ppu") as code:
        seen = Variable(code, cellar.i32, reg=code.result())
        seen.load(flag)
        cellar.branch_if(code, seen == 0, code.entry)
    run = code.start()
    with pytest.raises(cellar.Error, match="spins in a loop"):
        run.join()
    np.asarray(flag)[0] = 300
    assert run.join().integer == 300


def test_an_array_is_a_sequence():
    values = cellar.Array("H", range(3))
    view = np.asarray(values)
    values.extend(range(3, 5000))
    values[1:3] = 7, 8
    assert (values[:4], values[-1], len(values), view.tolist()) == ([0, 7, 8, 3], 4999, 5000, [0, 1, 2])
    with pytest.raises(IndexError):
        values[5000]
    with pytest.raises(ValueError, match="cannot hold"):
        values.append(-1)


def test_a_buffer_cannot_be_freed_or_moved_under_a_run():
    with Stream() as code:
        spu.rdch(code.result(), spu.INBOUND_MAILBOX)
        spu.transfer(code, spu.GET, 0, code.parameter(0), 16)
        spu.lqa(code.result(), 0)
    values = array.array("i", [5, 6, 7, 8])
    run, alive = code.start(values), weakref.ref(values)
    with pytest.raises(BufferError):
        values.append(9)
    del values, code
    gc.collect()
    run.send(0)
    assert run.join().lanes() == (5, 6, 7, 8)
    del run
    assert alive() is None


@pytest.mark.parametrize(("target", "status"), [("spu", 128 + signal.SIGILL), ("ppu", 128 + signal.SIGSEGV)])
def test_a_fault_raises_and_the_next_run_works(target, status):
    code = Stream(target)
    code.add(spu.bra(0x100) if target == "spu" else ppu.stw(ppu.r[3], 0, 0))
    for attempt in code.run, lambda: cellar.join(code.start_many(3)):
        with pytest.raises(cellar.Fault) as caught:
            attempt()
        assert caught.value.exit_status == status
    code.clear()
    assert code.run().integer == 0


@pytest.mark.parametrize("target", ["spu", "ppu"])
def test_ctrl_c_stops_an_endless_program(target):
    # The timer's thread can run only if the program's has let go of the interpreter.
    background = endless(target).start()
    for wait in endless(target).run, background.join:
        timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
        timer.start()
        with pytest.raises(KeyboardInterrupt):
            wait(timeout=60)
        timer.join()
    assert background.cancelled


def test_a_timeout_or_a_limit_ends_the_wait():
    with pytest.raises(TimeoutError):
        endless("spu").time(timeout=0.02)
    code = Stream("ppu", processor=cellar.Processor("--limit 1000"))
    code.add(ppu.bdnz(code.entry))
    with pytest.raises(cellar.Error, match="limit of 1000"):
        code.run()


def test_another_thread_may_end_a_wait():
    with Stream() as code:
        spu.rdch(code.result(), spu.INBOUND_MAILBOX)
    run = code.start()
    timer = threading.Timer(0.05, run.send, [9])
    timer.start()
    assert run.join().integer == 9
    timer.join()


def test_python_exits_while_a_program_runs():
    script = "from test_running import *; runs = [endless(t).start(bytearray(9)) for t in ('spu', 'ppu')]"
    done = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


SOURCE = r"""
#include <spu_mfcio.h>
#include <stdio.h>
short table[3];
int main(unsigned long long id) {
    printf("%llx\n", id);
    spu_stop(0x123);
    table[2] = table[0] + table[1] + spu_read_in_mbox();
    return 3;
}
"""


def test_a_program_is_driven_through_its_stops_and_symbols(tmp_path, capfd):
    (tmp_path / "program").write_bytes(cellar.compile(SOURCE).elf())
    run = cellar.Program(tmp_path / "program").run(0x1234_0000_5678, mailbox=[300])
    assert (run.stop_code, run.exit_status, capfd.readouterr().out) == (0x123, None, "123400005678\n")
    table = np.array([1, 20, 0], np.int16)
    run.write("table", table)
    run.resume()
    run.join().read("table", table)
    assert (table[2], run.exit_status) == (321, 3)
    with pytest.raises(cellar.Error, match="no symbol 'chair'"):
        run.read("chair", table)


def test_each_language_compiles_or_says_why_not():
    twice = cellar.compile(
        '#include <vector>\nextern "C" int f(int n) { return std::vector<int>(n * K).size(); }', "-DK=2", language="c++"
    )
    assert twice.call("f", 21).integer == 42
    assert cellar.compile(".globl f\nf: ai $3, $3, 1; bi $0", language="assembly").call("f", 41).integer == 42
    with pytest.raises(cellar.Error, match="no function 'g'"):
        twice.call("g")
    with pytest.raises(cellar.Error, match="does not fit in local store"):
        twice.call("f", bytes(1 << 18))
    with pytest.raises(cellar.CompileError, match=r"kernel.c:1:\d+: error"):
        cellar.compile("int f(void) { return x; }")


def test_a_function_that_does_not_return_is_a_fault():
    kernel = cellar.compile("""
        #include <stdlib.h>
        int leave(int status) { exit(status); }
        int halt(void) { __asm__ volatile("stop 7"); return 1; }
    """)
    for call in ("leave", 0), ("leave", 3), ("halt",):
        with pytest.raises(cellar.Fault, match=f"{call[0]} did not return"):
            kernel.call(*call)


def test_ctypes_structures_keep_their_padding():
    class Inner(ctypes.Structure):
        _fields_ = (("c", ctypes.c_byte), ("d", ctypes.c_double), ("h", ctypes.c_short))

    class Outer(ctypes.Structure):
        _fields_ = (("c", ctypes.c_byte), ("inner", Inner * 2), ("i", ctypes.c_int))

    class Either(ctypes.Union):
        _fields_ = (("c", ctypes.c_byte), ("i", ctypes.c_int))

    values = (Outer * 2).from_buffer_copy(np.random.default_rng(0).bytes(2 * ctypes.sizeof(Outer)))
    read = cellar.Processor.default().read
    assert read(values) == read(np.frombuffer(values, np.dtype(Outer)))
    with pytest.raises(cellar.Error, match="do not match their format"):
        read((Either * 2)())


def test_an_array_cannot_be_resized_by_force_under_a_run():
    values = np.zeros(1000)
    run = endless("spu").start(values)
    with pytest.raises(ValueError, match="cannot resize"):
        values.resize(1, refcheck=False)
    run.cancel()


def test_the_rest_of_an_arrays_last_vector_starts_as_zero():
    values, code = np.ones(5, np.int32), Stream()
    total = Variable(code, cellar.i32, 0, reg=code.result())
    blocks = cellar.Blocks(code, values, stores=True)
    for block in blocks:
        for x in Elements(code, block, blocks.size / 4, cellar.i32):
            total += x
            x += 1
    assert [sum(code.run().lanes()) for _ in range(2)] == [5, 10]


def test_a_child_of_fork_gets_a_processor_of_its_own():
    before = Stream()
    before.start().join()
    if (child := os.fork()) == 0:
        status = 1
        try:
            signal.alarm(20)
            Stream().start().join()
            with pytest.raises(cellar.Error, match="before fork"):
                before.start()
            status = 0
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0
