#!/usr/bin/env python3
"""Runs clang-tidy on the given files, except those that passed before with the same contents.

A pass is remembered in the user's cache under a hash of the file, everything it includes, its compiler flags, and
clang-tidy's version and settings. Files that the build in build/ does not compile by itself are skipped.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cellar-build" / "tidy"
TIDY = ["clang-tidy-19", "--quiet", "-p", str(BUILD)]


@cache
def tidy_version() -> bytes:
    # Later lines may name the host's CPU, which must not spoil the cache.
    return subprocess.check_output([*TIDY, "--version"]).splitlines()[0]


def fingerprint(entry: dict[str, str]) -> str:
    # Unlike full preprocessing, this keeps comments and macros, which checks and NOLINT depend on.
    expand = [*shlex.split(entry["command"]), "-E", "-frewrite-includes", "-w", "-o", "-"]
    inputs = entry["command"].encode() + tidy_version()
    for command in expand, [*TIDY, "--dump-config", entry["file"]]:
        inputs += subprocess.run(command, cwd=entry["directory"], stdout=subprocess.PIPE, check=True).stdout
    return hashlib.sha256(inputs.replace(bytes(ROOT), b"")).hexdigest()


def passes(entry: dict[str, str]) -> bool:
    record = PASSED / fingerprint(entry)
    if record.exists():
        return True
    done = subprocess.run([*TIDY, entry["file"]], capture_output=True, text=True, check=False)
    if done.returncode:
        print(done.stdout + done.stderr, flush=True)
        return False
    record.touch()
    return True


def main() -> int:
    wanted = {Path(name).resolve() for name in sys.argv[1:]}
    database = json.loads((BUILD / "compile_commands.json").read_text())
    entries = {entry["file"]: entry for entry in database if Path(entry["file"]).resolve() in wanted}
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(passes, entries.values()))
    print(f"{sum(results)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
