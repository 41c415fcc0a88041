"""Measures Cellar's speed against a real 3.2 GHz SPE, its start-up time and its memory; then the rest.

Each program gets 16 MiB of main memory at argp and a repeat count in envp. Times are of the whole process, and the
real SPE's time is the cycle model's count. Run it through `make bench ARGS=...`.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import bench_compiler
import bench_offload
import bench_ppe
import bench_spes
from measure import BUILD, MANDELBROT, WORKLOADS, Runner, workload_options

TRIVIAL = BUILD / "benchmarks" / "trivial.elf"
HEADING = """\
                            JIT, x real SPE     M instructions/s       JIT, peak MB
program          repeats      cold      warm    interp    cycles        1x       10x"""


class Figures(NamedTuple):
    cold_ratio: float
    warm_ratio: float
    interpreter_rate: float
    model_rate: float
    megabytes: float
    megabytes_at_ten_times: float


def repeats_for(elf: Path, instructions: float) -> int:
    with Runner() as runner:
        return max(1, round(instructions / max(1, runner.model(elf, workload_options(1)).instructions)))


def measure(elf: Path, repeats: int) -> Figures:
    with Runner() as runner:
        cold = runner.run(elf, workload_options(repeats))
        warm = runner.best(elf, workload_options(repeats))
        interpreted = runner.run(elf, [*workload_options(repeats), "--engine", "interp"])
        model = runner.model(elf, workload_options(repeats))
        if any(run.output != interpreted.output for run in (cold, warm, model.run)):
            sys.exit(f"{elf}: the output differs between ways of running it, so the times mean nothing")
        return Figures(
            model.spe_seconds / cold.seconds,
            model.spe_seconds / warm.seconds,
            model.instructions / interpreted.seconds / 1e6,
            model.instructions / model.run.seconds / 1e6,
            runner.peak_megabytes(elf, workload_options(repeats)),
            runner.peak_megabytes(elf, workload_options(repeats * 10)),
        )


def print_row(name: str, repeats: str, figures: Figures) -> None:
    cells = (f"{value:10.{decimals}f}" for value, decimals in zip(figures, (2, 2, 0, 0, 1, 1), strict=True))
    print(f"{name:16}{repeats:>8}{''.join(cells)}", flush=True)


def report(elves: list[Path], instructions: float) -> None:
    print(HEADING)
    rows = []
    for elf in elves:
        repeats = repeats_for(elf, instructions)
        rows.append(measure(elf, repeats))
        print_row("demo" if elf == MANDELBROT else elf.stem, str(repeats), rows[-1])
    if len(rows) > 1:
        print_row("geometric mean", "", Figures(*map(geometric_mean, zip(*rows, strict=True))))

    with Runner() as runner:
        milliseconds = runner.best(TRIVIAL, tries=20).seconds * 1000
        print(f"\nA trivial program takes {milliseconds:.1f} ms and {runner.peak_megabytes(TRIVIAL):.1f} MB.")


def report_streams() -> None:
    """In a process of its own, which finds the built packages."""
    script = Path(__file__).with_name("bench_synth.py")
    sys.stdout.flush()
    subprocess.run([sys.executable, script], env=os.environ | {"PYTHONPATH": str(BUILD / "lib/python")}, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("elf", nargs="*", type=Path, help="default: the demo and any ../shared/spu-workloads/*.elf")
    parser.add_argument("--instructions", type=float, default=1e9, help="about how many to run (default: 1e9)")
    parser.add_argument("--compiler", action="store_true", help="measure only the compiler")
    parser.add_argument("--spes", action="store_true", help="measure only a PPE program with its SPEs")
    parser.add_argument("--ppe", action="store_true", help="measure only the PPE, beside qemu")
    parser.add_argument("--offload", action="store_true", help="measure only the offload runtime and cellar-md")
    parser.add_argument("--streams", action="store_true", help="measure only code that is built at run time")
    arguments = parser.parse_args()
    if arguments.streams:
        report_streams()
        return
    if arguments.offload:
        bench_offload.report()
        return
    if arguments.spes or arguments.ppe:
        (bench_spes if arguments.spes else bench_ppe).report()
        return
    if arguments.compiler and arguments.elf:
        parser.error("--compiler takes no programs")

    if not arguments.compiler:
        report(arguments.elf or [MANDELBROT, *sorted(WORKLOADS.glob("*.elf"))], arguments.instructions)
        print()
    if not arguments.elf:
        bench_compiler.report()
    if not arguments.elf and not arguments.compiler:
        for part in bench_ppe, bench_spes, bench_offload:
            print()
            part.report()
        print()
        report_streams()


if __name__ == "__main__":
    main()
