"""CorePy's import paths, in both dialects."""

import array

import pytest

import cellar
import corepy.arch.ppc.isa as ppc
import corepy.arch.ppc.platform as ppc_env
import corepy.arch.spu.isa as spu
import corepy.arch.spu.platform as spu_env
import corepy.arch.vmx.isa as vmx
from corepy.arch.ppc.lib import iterators as ppc_loops
from corepy.arch.ppc.lib import util as ppc_util
from corepy.arch.ppc.types import ppc_types
from corepy.arch.spu.lib import dma, spu_extended
from corepy.arch.spu.lib import iterators as spu_loops
from corepy.arch.spu.lib import util as spu_util
from corepy.arch.spu.types import spu_types
from corepy.arch.vmx.types import vmx_types
from corepy.lib.extarray import extarray
from corepy.spre import spe


@pytest.mark.parametrize(
    ("instruction", "text"),
    [
        (spu.lqd(3, 4, -2), "lqd $3,-32($4)"),
        (spu.cwd(3, 4, 4), "cwd $3,4($4)"),
        (spu.stqa(3, 0x40), "stqa $3,0x100"),
        (spu.brz(3, 2), "brz $3,0x8"),
        (spu.csflt(3, 4, 155), "csflt $3,$4,0"),
        (spu.wrch(3, 28), "wrch $ch28,$3"),
        (spu.bi(3, 1, 0), "bid $3"),
        (spu.xor(1, 2, 3), "xor $1,$2,$3"),
        (ppc.lwz(3, 4, -8), "lwz r3,-8(r4)"),
        (ppc.addx(3, 4, 5, oe=0, rc=1), "add. r3,r4,r5"),
        (ppc.andi(3, 4, 255), "andi. r3,r4,255"),
        (ppc.fmaddx(1, 2, 3, 4), "fmadd f1,f2,f3,f4"),
        (ppc.cmp_(1, 0, 3, 4), "cmp cr1,0,r3,r4"),
        (ppc.mtspr(9, 3), "mtspr 9,r3"),
        (vmx.vspltw(1, 2, 3), "vspltw v1,v3,2"),
        (vmx.vmaddfp(1, 2, 3, 4), "vmaddfp v1,v2,v4,v3"),
        (vmx.vsldoi(1, 2, 3, 4), "vsldoi v1,v2,v3,4"),
        (vmx.vcmpequwx(1, 2, 3, Rc=1), "vcmpequw. v1,v2,v3"),
    ],
    ids=str,
)
def test_operands_are_as_corepy_writes_them(instruction, text):
    assert repr(instruction) == text


def test_an_spu_result_depends_on_the_dialect(capsys):
    early, late = spu_env.InstructionStream(), spu_env.Program()
    late += late.get_stream()
    for code in early, *late:
        code.add(spu.il(code.gp_return, 5))
        code.add(spu.stop(0x2019))
    assert spu_env.Processor().execute(early) == 0x19
    assert spu_env.Processor().execute(late, stop=True) == (5, 0x2019)
    late.print_code(hex=True)
    assert "il $1,5" in capsys.readouterr().out


def test_a_program_sees_its_streams_change():
    prgm = ppc_env.Program()
    first, second = prgm.get_stream(), prgm.get_stream()
    prgm += first
    prgm += second
    first.add(ppc.b(prgm.get_label("on")))
    second.add(ppc.li(prgm.gp_return, 0))
    second.add(prgm.get_label("on"))
    assert ppc_env.Processor().execute(prgm, params=(7, 0, 0)) == 7
    second.add(ppc.addi(prgm.gp_return, prgm.gp_return, 1))
    assert ppc_env.Processor().execute(prgm, params=(7, 0, 0)) == 8


def test_a_stream_that_has_run_may_stay_active():
    old, new = spu_env.InstructionStream(), spu_env.InstructionStream()
    spu.set_active_code(old)
    reg = new.acquire_register()
    with pytest.raises(cellar.Error, match="another stream"):
        spu.il(reg, 1)
    spu_env.Processor().execute(old)
    assert (new.add(spu.il(reg, 1)), old.size()) == (1, 0)


@pytest.mark.parametrize("length", [4, 5000], ids=["from a pool", "from the heap"])
def test_an_address_from_buffer_info_reaches_its_array(length):
    data = array.array("d", range(length))
    code = ppc_env.InstructionStream()
    x = ppc_types.DoubleFloat(reg=code.fp_return)
    x.load(data.buffer_info()[0] + 24)
    x.v = x * x
    x.store(data.buffer_info()[0])
    assert ppc_env.Processor().execute(code, mode="fp") == data[0] == 9


@pytest.mark.parametrize("mode", [ppc_loops.CTR, ppc_loops.DEC, ppc_loops.INC])
def test_nested_loops_in_each_mode(mode):
    code = ppc_env.InstructionStream()
    ppc.set_active_code(code)
    total = ppc_types.UnsignedWord(0)
    for i in ppc_loops.syn_range(code, 1, 4):
        for _ in ppc_loops.syn_iter(code, 10, mode=mode):
            total.v = total + i
    ppc_util.return_var(total)
    with pytest.raises(cellar.Error, match="u32 and i32"):
        total + ppc_types.SignedWord.cast(total)
    proc = ppc_env.Processor()
    run = proc.execute(code, mode="async")
    proc.suspend(run)
    proc.resume(run)
    assert proc.join(run) == 60


def test_vectors_zip_over_several_threads():
    xs, ys = extarray("h", range(80)), array.array("h", bytes(160))
    code = ppc_loops.ParallelInstructionStream()
    three = vmx_types.SignedHalfword(3, code)
    both = (ppc_loops.vector_iter(code, xs), ppc_loops.vector_iter(code, ys, store_only=True))
    for x, y in ppc_loops.parallel(ppc_loops.zip_iter(code, *both)):
        y.v = x * three
    ppc_env.Processor().execute(code, n_spus=3)
    assert list(ys) == list(range(0, 240, 3))


@pytest.mark.parametrize("buffer_mode", ["single", "double"])
def test_a_stream_buffer_over_several_spes(buffer_mode):
    data = extarray("I", range(1000))
    code = spu_env.ParallelInstructionStream()
    code.raw_data_size = 90
    for buffer in spu_loops.parallel(
        spu_loops.stream_buffer(code, data.buffer_info()[0], 4000, 256, 0, buffer_mode, True)
    ):
        for x in spu_loops.spu_vec_iter(code, spu_loops.memory_desc("I", 0, 256 / 4), addr_reg=buffer):
            x.v = x + 1000
    code.add(spu.a(code.gp_return, code.r_offset, code.r_size))
    assert spu_env.Processor().execute(code, n_spus=3) == [3, 33, 63]
    assert list(data) == list(range(1000, 2000))


def test_a_memory_descriptor_moves_more_than_one_dma_can():
    source, data = (array.array("I", range(9000)), spu_env.aligned_memory(9000, typecode="I"))
    data.copy_to(source.buffer_info()[0], 9000)
    code, whole = spu_env.InstructionStream(), spu_loops.memory_desc("I")
    whole.from_array(data)
    whole.get(code, 0x100)
    for x in spu_loops.spu_vec_iter(code, spu_loops.memory_desc("I", 0x100, 9000)):
        x.v = x << 1
    whole.put(code, 0x100)
    spu_env.Processor().execute(code)
    data.copy_from(source.buffer_info()[0], 9000)
    assert list(source) == list(range(0, 18000, 2))


def test_one_spe_writes_to_anothers_mailbox():
    sender, receiver = spu_env.InstructionStream(), spu_env.InstructionStream()
    dma.spu_write_out_intr_mbox(receiver, dma.spu_read_in_mbox(receiver))
    word = spu_types.Word(0, sender)
    spu_util.set_slot_value(sender, word, 3, dma.spu_read_signal1(sender))
    word.store(0)
    spu_env.copy_param(sender, word, spu_env.spu_param_9)
    dma.mem_write_in_mbox(sender, word, 12, 4)
    dma.mem_complete(sender, 4)
    proc = spu_env.Processor()
    second = proc.execute(receiver, async_=True)
    first = proc.execute(sender, async_=True, params=spu_env.ExecParams(p9=second.spups))
    spu_env.spu_exec.write_signal(first, 1, 0xBEEF)
    assert spu_env.spu_exec.read_out_ibox(second) == 0xBEEF
    assert proc.join(first) == proc.join(second) == 0


def test_extended_instructions_and_their_expressions():
    class Triple(spe.ExtendedInstruction):
        isa_module = spu

        def block(self, d, a):
            spu_extended.mpy_immediate(d, a, 3)

    code = spu_env.InstructionStream()
    x = spu_types.SignedWord(array.array("i", [7, 0, 0, 0]), reg=code.gp_return)
    code.add(Triple(x, x))
    code.add(spu_extended.sf_immediate(x, x, 100_000))
    x.v = Triple.ex(spu_extended.shr.ex(x, 4)) + 1
    assert spu_env.Processor().execute(code) == ((100_000 - 21) >> 4) * 3 + 1


def test_a_native_program_runs_on_from_its_ready_stop():
    source = "#include <spu_intrinsics.h>\nint main(long long id) { spu_stop(0xD); return id; }"
    program = spu_env.NativeInstructionStream(cellar.compile(source).elf())
    assert spu_env.Processor().execute(program, params=spu_env.ExecParams(p1=17)) == 17


def test_an_extarray_can_be_read_as_another_type():
    data = extarray("f", [1.0])
    data.change_type("H")
    data.fromstring(b"\x01\x02")
    data.byteswap()
    assert list(data) == [0x803F, 0, 0x0201]
