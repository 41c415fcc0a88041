"""Runs `cellar` or its compiler as a whole process and measures it."""

import re
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import environ
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CELLAR = BUILD / "bin" / "cellar"
MANDELBROT = BUILD / "examples" / "mandelbrot" / "mandelbrot.elf"
WORKLOADS = ROOT.parent / "shared" / "spu-workloads"
SPE_HERTZ = 3.2e9


@dataclass(frozen=True)
class Run:
    seconds: float
    output: bytes
    errors: str


@dataclass(frozen=True)
class Model:
    """What the cycle model says about a program, and the run that said it."""

    instructions: int
    cycles: int
    run: Run

    @property
    def spe_seconds(self) -> float:
        return self.cycles / SPE_HERTZ


def timed(command: Sequence[str], environment: Mapping[str, str] = environ) -> Run:
    start = time.perf_counter()
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    run = Run(time.perf_counter() - start, done.stdout, done.stderr.decode(errors="replace"))
    if done.returncode:
        sys.exit(f"{run.errors}`{' '.join(command)}` ended with status {done.returncode}")
    return run


def workload_options(repeats: int) -> list[str]:
    return ["--memory", "16M", "--envp", str(repeats)]


class Runner:
    """Runs programs with a code cache of its own, which starts empty."""

    def __enter__(self) -> "Runner":
        self._cache = TemporaryDirectory(prefix="cellar-bench-")
        return self

    def __exit__(self, *_: object) -> None:
        self._cache.cleanup()

    def run(
        self, elf: Path, options: Sequence[str] = (), wrapper: Sequence[str] = (), arguments: Sequence[str] = ()
    ) -> Run:
        command = [*wrapper, str(CELLAR), "run", *options, str(elf), *arguments]
        return timed(command, {**environ, "XDG_CACHE_HOME": self._cache.name})

    def best(self, elf: Path, options: Sequence[str] = (), tries: int = 3) -> Run:
        """The fastest of a few runs, which is the one that other work disturbed least."""
        return min((self.run(elf, options) for _ in range(tries)), key=lambda run: run.seconds)

    def model(self, elf: Path, options: Sequence[str] = ()) -> Model:
        run = self.run(elf, [*options, "--cycles"])
        counts = dict(re.findall(r"^(instructions|cycles): (\d+)$", run.errors, re.MULTILINE))
        return Model(int(counts["instructions"]), int(counts["cycles"]), run)

    def peak_megabytes(self, elf: Path, options: Sequence[str] = ()) -> float:
        # A direct child's peak would start from Python's own, which it inherits.
        run = self.run(elf, options, wrapper=["time", "--format", r"\n%M"])
        return int(run.errors.split()[-1]) * 1024 / 1e6
