"""Compiles source text with Cellar's own compiler."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from cellar._native import Error, Processor, Program

SUFFIXES = {"c": ".c", "c++": ".cpp", "assembly": ".S"}
# A kernel that is only ever called by name needs no `main` of its own.
SPARE_MAIN = "__attribute__((weak)) int main(void) { return 0; }\n"


class CompileError(Error):
    """The message is the compiler's."""


def find_compiler() -> Path:
    """A wheel holds the tools. Otherwise this package is in lib/python, beside bin."""
    package = Path(__file__).resolve().parent
    for top in package / "sdk", package.parent.parent.parent:
        if (compiler := top / "bin" / "cellar-cc").exists():
            return compiler
    raise Error(f"there is no compiler beside {package}. Run `make`, or install the package again")


def compile(source: str, *flags: str, language: str = "c", processor: Processor | None = None) -> Program:
    """Compiles and links for the SPU, with -O2 -g and then the flags, which are those of spu-gcc."""
    if language not in SUFFIXES:
        raise ValueError(f"there is no language {language!r}: use one of {', '.join(SUFFIXES)}")
    with TemporaryDirectory(prefix="cellar-") as name:
        kernel, spare, output = (Path(name, file) for file in ("kernel" + SUFFIXES[language], "main.c", "kernel"))
        kernel.write_text(source, encoding="utf-8")
        spare.write_text(SPARE_MAIN)
        libraries = ["-lstdc++", "-lm"] if language == "c++" else ["-lm"]
        options = ["--target", "spu", "-O2", "-g", "-o", str(output), str(kernel), str(spare), *flags, *libraries]
        done = subprocess.run(
            [find_compiler(), *options], stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False
        )
        if done.returncode or not output.exists():
            raise CompileError(done.stderr.replace(f"{name}/", "").rstrip() or "those flags make no executable")
        return Program(output.read_bytes(), processor)
