#!/usr/bin/env python3
"""Checks random vector code and loops against the host, and random single-precision code against itself at -O0."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import HOST_COMPILER, Kind, Verdict, build_and_run, command_line, execute, report
from kernels import write_program

LEVELS = ["-O3", "-O2", "-O3", "-Os", "-O3", "-O1", "-O0"]
EXACT = "-ffp-contract=off"


def judge(build: Path, seed: int, level: str, folder: Path) -> Verdict:
    singles = seed % 5 == 0
    source = folder / "kernels.c"
    source.write_text(write_program(seed, singles))
    if singles:
        expected = build_and_run(build, source, ["-O0", EXACT], folder).text
    else:
        expected = execute([HOST_COMPILER, "-w", EXACT, source, "-o", "host"], folder).stderr
        expected = expected or execute(["./host"], folder).stdout
    verdict = build_and_run(build, source, [level, EXACT], folder)
    if verdict.kind is not Kind.PASSED or verdict.text == expected:
        return verdict
    pairs = enumerate(zip(verdict.text.splitlines(), expected.splitlines(), strict=False))
    return Verdict(Kind.FAILED, "\n".join(f"kernel{n}: {got}, not {want}" for n, (got, want) in pairs if got != want))


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("--count", type=int, default=500, help="programs to compare; by default 500")
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--print", action="store_true", help="only print the first seed's program")
    options = parser.parse_args()
    if options.print:
        print(write_program(options.seed, options.seed % 5 == 0))
        return 0

    def run(seed: int) -> tuple[str, Verdict]:
        level = LEVELS[seed % len(LEVELS)]
        with TemporaryDirectory(prefix="cellar-kernels-") as folder:
            return f"seed {seed} {level}", judge(options.build, seed, level, Path(folder))

    with ThreadPoolExecutor(options.jobs) as pool:
        return report(pool.map(run, range(options.seed, options.seed + options.count)), options.verbose)


if __name__ == "__main__":
    sys.exit(main())
