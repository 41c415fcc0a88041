#!/usr/bin/env python3
"""Checks that csmith's random programs print the same checksum on the SPU as on the host.

The seed also picks the level of optimisation. A seed is passed over if its program is too large, runs for long, or
uses a misaligned pointer, which csmith allows itself and the SPU does not. There are no unions, because csmith reads
every member of one, and the result depends on the byte order.
"""

import itertools
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import HOST_COMPILER, HOST_LENIENCE, Kind, Verdict, build_and_run, command_line, execute, report

LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os"]
HEADERS = "-I/usr/include/csmith"


def without_longs(program: str) -> str:
    """Drops the L of 1L and 1UL, which gives those constants the width that they have where `long` has 32 bits."""
    return re.sub(r"\b((?:0x[0-9A-F]+|[0-9]+)U?)L\b", r"\1", program)


def prepare(command: list[str], folder: Path) -> str:
    done = execute(command, folder)
    if done.returncode:
        sys.exit(f"{done.stderr}`{' '.join(command)}` failed")
    return done.stdout


def judge(build: Path, seed: int, level: str, folder: Path) -> Verdict:
    (folder / "platform.info").write_text("integer size = 4\npointer size = 4\n")
    program = prepare(["csmith", "--seed", str(seed), "--no-argc", "--no-unions"], folder)
    (folder / "spu.c").write_text(program)
    (folder / "host.c").write_text(without_longs(program))
    checks = ["-fsanitize=alignment", "-fsanitize-trap=alignment"]
    prepare([HOST_COMPILER, *HOST_LENIENCE, "-funsigned-char", *checks, HEADERS, "host.c", "-o", "host"], folder)
    # A limit on processor time does not depend on the load.
    host = execute(["sh", "-c", "ulimit -c 0; ulimit -t 1; exec ./host"], folder)
    if host.returncode:
        return Verdict(Kind.UNSUITED, f"on the host it ends with status {host.returncode}")
    verdict = build_and_run(build, folder / "spu.c", [level, HEADERS], folder)
    if verdict.kind is Kind.PASSED and verdict.text != host.stdout:
        return Verdict(Kind.FAILED, f"SPU: {verdict.text}host: {host.stdout}")
    return verdict


def until(
    count: int, first: int, jobs: int, run: Callable[[int], tuple[str, Verdict]]
) -> Iterator[tuple[str, Verdict]]:
    """Runs seeds in order until `count` programs have been compared."""
    seeds = itertools.count(first)
    with ThreadPoolExecutor(jobs) as pool:
        while count > 0:
            for name, verdict in pool.map(run, itertools.islice(seeds, count)):
                count -= verdict.kind in (Kind.PASSED, Kind.FAILED)
                yield name, verdict


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("--count", type=int, default=1000, help="programs to compare; by default 1000")
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="copy each program that fails to FOLDER/SEED")
    options = parser.parse_args()
    if not shutil.which("csmith"):
        sys.exit("csmith is not installed: run scripts/install-packages")

    def run(seed: int) -> tuple[str, Verdict]:
        level = LEVELS[seed % len(LEVELS)]
        with TemporaryDirectory(prefix="cellar-csmith-") as folder:
            verdict = judge(options.build, seed, level, Path(folder))
            if verdict.kind is Kind.FAILED and options.keep:
                shutil.copytree(folder, options.keep / str(seed), dirs_exist_ok=True)
        return f"seed {seed} {level}", verdict

    return report(until(options.count, options.seed, options.jobs, run), options.verbose)


if __name__ == "__main__":
    sys.exit(main())
