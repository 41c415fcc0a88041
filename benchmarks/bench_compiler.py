"""Measures Cellar's compiler: the cycles of its code against GCC's, and how long it takes."""

import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from measure import BUILD, ROOT, WORKLOADS, Runner, timed, workload_options

DEMO_SOURCE = ROOT / "examples" / "mandelbrot" / "mandelbrot.c"
# Enough that a workload's loops outweigh its set-up.
REPEATS = 3
HEADING = """\
                                 cycles at -O3                  compile
program          lines           GCC        Cellar     ratio   and link"""


def build(source: Path, elf: Path) -> float:
    """Compiles and links at -O3, and returns the least of a few times in seconds."""
    return min(timed([str(BUILD / "bin" / "spu-gcc"), "-O3", str(source), "-o", str(elf)]).seconds for _ in range(3))


def cycles(theirs: Path, ours: Path) -> tuple[int, int]:
    with Runner() as runner:
        gcc, cellar = (runner.model(elf, workload_options(REPEATS)) for elf in (theirs, ours))
    if gcc.run.output != cellar.run.output:
        sys.exit(f"{theirs}: the checksum differs when Cellar compiles it, so the cycles mean nothing")
    return gcc.cycles, cellar.cycles


def print_row(source: Path, comparison: str, seconds: float) -> None:
    name = "demo" if source == DEMO_SOURCE else source.stem
    print(f"{name:16}{len(source.read_text().splitlines()):6}{comparison:38}{seconds:9.3f} s", flush=True)


def report() -> None:
    print(HEADING)
    ratios = []
    with TemporaryDirectory(prefix="cellar-bench-") as folder:
        elf = Path(folder) / "program.elf"
        print_row(DEMO_SOURCE, "", build(DEMO_SOURCE, elf))
        for source in sorted(WORKLOADS.glob("*.c")):
            seconds = build(source, elf)
            gcc, cellar = cycles(source.with_suffix(".elf"), elf)
            ratios.append(cellar / gcc)
            print_row(source, f"{gcc:14,}{cellar:14,}{ratios[-1]:10.3f}", seconds)
    if ratios:
        print(f"{'geometric mean':50}{geometric_mean(ratios):10.3f}")
    else:
        print(f"There is nothing from GCC to compare with: {WORKLOADS} is absent.")
