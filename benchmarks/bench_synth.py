"""Measures how quickly streams are built and started, and a hot loop beside the same code under `cellar run`."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measure import BUILD, Runner, timed

import cellar
import corepy.arch.ppc.platform as ppc_env
import corepy.arch.spu.isa as corepy_spu
import corepy.arch.spu.platform as spu_env
from cellar import ppu, spu

GROUPS = 10_000
TRIPS = 300_000_000
CALLS = 2000


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def emit_actively() -> int:
    with cellar.Stream() as code:
        x, y, z, top = code.acquire(), code.acquire(), code.acquire(), code.entry
        for n in range(GROUPS // 2):
            spu.ai(x, x, n & 255)
            spu.lqd(y, 32, x)
            spu.fma(z, x, y, z)
            spu.a(y, y, z)
            spu.brz(y, top)
    return len(code.words())


def emit_explicitly() -> int:
    code = spu_env.InstructionStream()
    x, y, z = code.acquire_registers(3)
    top = code.lbl_body
    for n in range(GROUPS // 2):
        code.add(corepy_spu.ai(x, x, n & 255))
        code.add(corepy_spu.lqd(y, x, 2))
        code.add(corepy_spu.fma(z, x, y, z))
        code.add(corepy_spu.a(y, y, z))
        code.add(corepy_spu.brz(y, top))
    return len(code.words())


def report_emitting() -> None:
    rates = [float(rate) / 1e6 for rate in timed([str(BUILD / "benchmarks/synth/synth_emit")]).output.split()]
    active, explicit = (
        emit() / median(seconds(emit) for _ in range(30)) / 1e6 for emit in (emit_actively, emit_explicitly)
    )
    print(
        "M instructions/s: C++ {:.0f} (SPU; {:.0f} the first time), {:.0f} (PPU; {:.0f} the first time)".format(*rates)
    )
    print(f"                  Python {active:.1f} (active stream), {explicit:.1f} (CorePy's code.add)")


def report_tiny_runs() -> None:
    for env, load in (spu_env, spu.il), (ppc_env, ppu.li):
        code, proc = env.InstructionStream(), env.Processor()
        code.add(load(code.result(), 42))

        def afresh(target: str = code.target, load: cellar.Mnemonic = load) -> int:
            new = cellar.Stream(target)
            new.add(load(new.result(), 42))
            return new.run().integer

        ways = ((lambda code=code: code.run().integer), (lambda code=code, proc=proc: proc.execute(code)), afresh)
        assert all(way() == 42 for way in ways)
        run, execute, new = (median(seconds(way) for _ in range(CALLS)) * 1e6 for way in ways)
        print(f"A tiny {code.target} stream, microseconds: ", end="")
        print(f"{run:.1f} (run), {execute:.1f} (execute), {new:.1f} (built anew)")


def hot_loop(target: str, processor: cellar.Processor) -> cellar.Stream:
    code = cellar.Stream(target, processor=processor)
    x = cellar.Variable(code, cellar.u32, 1)
    for i in cellar.Loop(code, TRIPS, type=cellar.u32):
        x.v = (x ^ (x >> 3)) + i
    cellar.assign(code, code.result(), x & 0 if target == "PPU" else x)
    return code


def report_hot_loops() -> None:
    for target in "SPU", "PPU":
        with TemporaryDirectory(prefix="cellar-bench-") as folder, Runner() as runner:
            code = hot_loop(target, cellar.Processor(f"--cache-folder {folder}"))
            code.save(elf := Path(folder, "loop"))
            pairs = [(seconds(code.run), runner.run(elf).seconds) for _ in range(4)]
            ours, theirs = (min(times) for times in zip(*pairs[1:], strict=True))
            print(f"A hot {target} loop, seconds: {pairs[0][0]:.3f} cold, {ours:.3f} warm; ", end="")
            print(f"under `cellar run` {pairs[0][1]:.3f} cold, {theirs:.3f} warm")


def report() -> None:
    report_emitting()
    report_tiny_runs()
    report_hot_loops()


if __name__ == "__main__":
    report()
