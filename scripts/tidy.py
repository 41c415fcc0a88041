#!/usr/bin/env python3
"""Runs clang-tidy on the given files, except those that passed before with the same contents.

A pass is remembered in the user's cache under a hash of the file, everything it includes, its compiler flags, and
clang-tidy's version and settings. Files for the SPU and the PPE are read as `spu_entry` and `ppe_entry` say. Others
that the build in build/ does not compile by itself are skipped.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cellar-build" / "tidy"
TIDY = ["clang-tidy-19", "--quiet"]
PLUGIN_COMPILER = ["clang++-19", "-std=c++17", "-DNDEBUG", "-isystem", "/usr/lib/llvm-19/include"]
SPU_FOLDERS = [
    ROOT / name
    for name in ("sdk", "examples", "benchmarks", "tests/sdk/programs", "tests/back/programs", "tests/lv2/spe")
]
# The offload runtime's programs are for the host, though the SPU's folders hold them.
HOST_FOLDERS = [ROOT / name for name in ("examples/hello", "examples/jacobi", "examples/md", "benchmarks/offload")]
# These win over the SPU's folders that hold them.
PPE_FOLDERS = [
    *(ROOT / name for name in ("sdk/ppu", "sdk/both", "benchmarks/ppe", "benchmarks/spes/ppe")),
    *(ROOT / "tests" / name for name in ("libspe/ppe", "lv2/ppe", "ppu/programs", "cell_sdk/programs")),
    ROOT / "examples" / "mandelbrot" / "cell.c",
]
# PSL1GHT's code is the PPU's unless it is in a folder named spu.
PS3_FOLDERS = [ROOT / name for name in ("sdk/ps3", "examples/ps3_test", "benchmarks/groups", "tests/ps3_sdk/programs")]


@cache
def tidy_version() -> bytes:
    # Later lines may name the host's CPU, which must not spoil the cache.
    return subprocess.check_output([*TIDY, "--version"]).splitlines()[0]


def scope_plugin() -> Path:
    """Builds tidy-scope.cpp, once for each version of it and of clang-tidy."""
    source = ROOT / "scripts" / "tidy-scope.cpp"
    plugin = PASSED / f"{hashlib.sha256(source.read_bytes() + tidy_version()).hexdigest()}.so"
    if not plugin.exists():
        draft = plugin.with_suffix(f".{os.getpid()}")
        subprocess.run([*PLUGIN_COMPILER, "-shared", "-fPIC", str(source), "-o", str(draft)], check=True)
        draft.rename(plugin)
    return plugin


def spu_entry(file: Path) -> dict[str, str]:
    """clang-tidy has no SPU target. A 32-bit PowerPC with VSX has the same types, and lacks only the builtins."""
    include = BUILD / "spu" / "include"
    builtins = re.findall(r"(?<=\w )__builtin_\w+$", (include / "intrinsics" / "specific.h").read_text(), re.MULTILINE)
    is_c = file.suffix == ".c"
    command = [
        *(["clang-19", "-std=gnu17", "-ffreestanding"] if is_c else ["clang++-19", "-std=gnu++20", "-fno-exceptions"]),
        *["--target=powerpc-elf", "-mvsx", "-mlong-double-64", "-w", "-nostdlibinc"],
        *["-U__PPC__", "-U__powerpc__", "-D__SPU__", *(f"-D{name}=__spu_builtin" for name in builtins)],
        *["-include", str(ROOT / "scripts" / "tidy-spu.h")],
        *([] if is_c else ["-isystem", str(include / "c++")]),
        *["-I", str(ROOT / "sdk" / "spu" / "include"), "-idirafter", str(include), "-c", str(file)],
    ]
    return {"file": str(file), "directory": str(BUILD), "command": shlex.join(command)}


def ppe_entry(file: Path) -> dict[str, str]:
    command = [
        *["clang-19" if file.suffix == ".c" else "clang++-19", "--target=powerpc64-linux-gnu", "-mcpu=970", "-w"],
        *["-D__PPU__", "-I", str(ROOT / "src"), "-idirafter", str(BUILD / "ppu" / "include"), "-c", str(file)],
    ]
    return {"file": str(file), "directory": str(BUILD), "command": shlex.join(command)}


def ps3_entry(file: Path) -> dict[str, str]:
    if file.parent.name == "plugin":
        gcc = subprocess.check_output(["powerpc64-linux-gnu-gcc-12", "-print-file-name=plugin"], text=True).strip()
        command = ["clang++-19", "-std=c++17", "-isystem", f"{gcc}/include", "-c", str(file)]
        return {"file": str(file), "directory": str(BUILD), "command": shlex.join(command)}
    unit = "spu" if "spu" in file.relative_to(ROOT).parts else "ppu"
    entry = spu_entry(file) if unit == "spu" else ppe_entry(file)
    # Clang has no four-byte pointers here.
    entry["command"] += " " + shlex.join(["-Dmode(width)=", "-isystem", str(ROOT / "sdk" / "ps3" / unit / "include")])
    return entry


def tidy_command(entry: dict[str, str], *options: str) -> list[str]:
    return [*TIDY, *options, entry["file"], "--", *shlex.split(entry["command"])[1:]]


def fingerprint(entry: dict[str, str]) -> str:
    # Unlike full preprocessing, this keeps comments and macros, which checks and NOLINT depend on.
    expand = [*shlex.split(entry["command"]), "-E", "-frewrite-includes", "-w", "-o", "-"]
    inputs = entry["command"].encode() + tidy_version()
    for command in expand, tidy_command(entry, "--dump-config"):
        inputs += subprocess.run(command, cwd=entry["directory"], stdout=subprocess.PIPE, check=True).stdout
    return hashlib.sha256(inputs.replace(bytes(ROOT), b"")).hexdigest()


def passes(entry: dict[str, str], plugin: Path) -> bool:
    record = PASSED / fingerprint(entry)
    if record.exists():
        return True
    command = tidy_command(entry, f"--load={plugin}")
    done = subprocess.run(command, cwd=entry["directory"], capture_output=True, text=True, check=False)
    if done.returncode:
        print(done.stdout + done.stderr, flush=True)
        return False
    record.touch()
    return True


def main() -> int:
    wanted = {Path(name).resolve() for name in sys.argv[1:]}
    database = json.loads((BUILD / "compile_commands.json").read_text())
    entries = {entry["file"]: entry for entry in database if Path(entry["file"]).resolve() in wanted}
    wanted -= {Path(file).resolve() for file in entries}
    wanted = {file for file in wanted if not any(map(file.is_relative_to, HOST_FOLDERS))}
    entries |= {str(file): spu_entry(file) for file in wanted if any(map(file.is_relative_to, SPU_FOLDERS))}
    entries |= {str(file): ppe_entry(file) for file in wanted if any(map(file.is_relative_to, PPE_FOLDERS))}
    entries |= {str(file): ps3_entry(file) for file in wanted if any(map(file.is_relative_to, PS3_FOLDERS))}
    for file in wanted & {ROOT / "scripts" / "tidy-scope.cpp"}:
        command = shlex.join([*PLUGIN_COMPILER, "-c", str(file)])
        entries[str(file)] = {"file": str(file), "directory": str(BUILD), "command": command}
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(partial(passes, plugin=scope_plugin()), entries.values()))
    print(f"{sum(results)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
