#!/usr/bin/env python3
"""Compiles and runs GCC's gcc.c-torture/execute, from Debian's gcc-12-source.

Each test must pass, unless Clang rejects it for the host too, it does not fit, its own directives rule it out, or
torture_excuses.txt gives a reason.
"""

import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import directives
from harness import HOST_COMPILER, HOST_LENIENCE, Kind, Verdict, build_and_run, command_line, execute, report

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cellar-build"


def unpack() -> Path:
    """The folder of tests, in the user's cache."""
    archive = next(Path("/usr/src/gcc-12").glob("gcc-12*.tar.xz"), None)
    if not archive:
        sys.exit("gcc-12-source is not installed: run scripts/install-packages")
    kept = CACHE / f"torture-{archive.name.removesuffix('.tar.xz')}"
    if not kept.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=CACHE) as work:
            wanted = ["--strip-components=4", "--wildcards", "*/gcc/testsuite/gcc.c-torture/execute"]
            subprocess.run(["tar", "-xf", archive, "-C", work, *wanted], check=True)
            # Another run may have got there first.
            with suppress(OSError):
                Path(work, "execute").rename(kept)
    return kept


def read_excuses() -> dict[str, str]:
    """From each test, alone or with a level, to its reason."""
    excuses: dict[str, str] = {}
    reason = ""
    for line in Path(__file__).with_name("torture_excuses.txt").read_text().splitlines():
        if line.startswith(" "):
            excuses |= dict.fromkeys(line.split(), reason)
        elif not line.startswith("#"):
            reason = line
    return excuses


def judge(build: Path, source: Path, level: str, excuse: str | None) -> Verdict:
    wishes = directives.read(source.read_text(errors="replace"), level)
    if wishes.obstacle:
        return Verdict(Kind.UNSUITED, wishes.obstacle)
    if wishes.stack_size > directives.STACK_SIZE:
        return Verdict(Kind.TOO_LARGE, f"it needs {wishes.stack_size} bytes of stack")
    with TemporaryDirectory(prefix="cellar-torture-") as name:
        verdict = build_and_run(build, source, wishes.flags, Path(name))
        if verdict.kind is Kind.PASSED and excuse:
            return Verdict(Kind.FAILED, "it passes; take it out of torture_excuses.txt")
        if verdict.kind is not Kind.FAILED:
            return verdict
        if excuse:
            return Verdict(Kind.EXCUSED, excuse)
        language = [flag for flag in wishes.flags if flag.startswith(("-std=", "-D"))]
        host = execute([HOST_COMPILER, *HOST_LENIENCE, *language, "-S", "-emit-llvm", source], Path(name))
        return replace(verdict, kind=Kind.REJECTED) if host.returncode else verdict


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("names", nargs="*", metavar="TEST", help="such as pr12345; by default all")
    parser.add_argument("--levels", default="0,2", help="what follows -O, with commas between; by default 0,2")
    parser.add_argument("--sample", type=int, metavar="N", help="only N tests, chosen by --seed")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    folder, excuses = unpack(), read_excuses()
    every = sorted(path.stem for path in folder.glob("*.c"))
    if unknown := {*options.names, *(name.split(":")[0] for name in excuses)} - set(every):
        sys.exit(f"{folder} has no test named {', '.join(sorted(unknown))}")
    names = options.names or every
    if options.sample:
        names = random.Random(options.seed).sample(names, min(options.sample, len(names)))

    def run(name: str, level: str) -> tuple[str, Verdict]:
        excuse = excuses.get(name) or excuses.get(f"{name}:{'-O0' if level == '0' else 'optimised'}")
        return f"{name} -O{level}", judge(options.build, folder / f"{name}.c", f"-O{level}", excuse)

    with ThreadPoolExecutor(options.jobs) as pool:
        runs = [(name, level) for name in names for level in options.levels.split(",")]
        return report(pool.map(lambda pair: run(*pair), runs), options.verbose)


if __name__ == "__main__":
    sys.exit(main())
