"""Builds a C program for the SPU, runs it, and tallies the verdicts on many."""

import argparse
import os
import subprocess
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOST_COMPILER = "clang-19"
SECONDS = 120
# Clang 19 makes errors of these, and GCC 12 warnings.
HOST_LENIENCE = ["-w", "-Wno-implicit-int", "-Wno-implicit-function-declaration", "-Wno-int-conversion"]
HOST_LENIENCE += ["-Wno-incompatible-function-pointer-types", "-Wno-return-mismatch"]


class Kind(Enum):
    PASSED = "passed"
    FAILED = "failed"
    EXCUSED = "failed for a listed reason"
    TOO_LARGE = "too large for local store"
    REJECTED = "rejected by Clang for the host too"
    UNSUITED = "not for this target"


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    text: str = ""
    """The output of a program that passed, or else what went wrong."""


def execute(command: Sequence[str | Path], folder: Path) -> subprocess.CompletedProcess[str]:
    """A command that takes too long has failed."""
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "TMPDIR": str(folder)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, "", f"{command[0]} took over {SECONDS} s")


def build_and_run(build: Path, source: Path, flags: Sequence[str], folder: Path) -> Verdict:
    """Passes if the program exits with status 0. LLVM's verifiers are on."""
    built = execute([build / "bin/spu-gcc", "-w", "-fverify", *flags, source, "-lm", "-o", "test.elf"], folder)
    if built.returncode:
        too_large = "too large for" in built.stderr or "the program leaves only" in built.stderr
        return Verdict(Kind.TOO_LARGE if too_large else Kind.FAILED, built.stderr)
    ran = execute([build / "bin/cellar", "run", "--no-cache", "test.elf"], folder)
    if ran.returncode:
        return Verdict(Kind.FAILED, f"exit status {ran.returncode}\n{ran.stderr}")
    return Verdict(Kind.PASSED, ran.stdout)


def command_line(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=lambda path: Path(path).resolve(), default=ROOT / "build", help="build folder")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="programs at a time")
    parser.add_argument("--verbose", action="store_true", help="print every verdict, not only failures")
    return parser


def report(verdicts: Iterable[tuple[str, Verdict]], verbose: bool) -> int:
    """Prints failures as they come, then the totals. Returns the exit status."""
    totals: Counter[Kind] = Counter()
    for name, verdict in verdicts:
        totals[verdict.kind] += 1
        if verbose or verdict.kind is Kind.FAILED:
            lines = [] if verdict.kind is Kind.PASSED else verdict.text.strip().splitlines()[:6]
            print(f"{name}: {verdict.kind.value}", *lines, sep="\n    ", flush=True)
    print(", ".join(f"{totals[kind]} {kind.value}" for kind in Kind if totals[kind]))
    return 0 if totals[Kind.PASSED] and not totals[Kind.FAILED] else 1
