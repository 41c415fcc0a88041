"""Times PowerPC programs under Cellar and under qemu-ppc64, by turns, as whole processes."""

from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from measure import CELLAR, ROOT, Runner, timed

COMPILE = ["clang-19", "--target=powerpc64-linux-gnu", "--ld-path=/usr/bin/powerpc64-linux-gnu-ld", "-mcpu=970"]
QEMU = ["qemu-ppc64", "-L", "/usr/powerpc64-linux-gnu"]
QEMU_SECONDS = 2.0


def build(source: Path, folder: Path) -> str:
    program = str(folder / source.stem)
    timed([*COMPILE, "-maltivec", "-O2", "-fno-math-errno", str(source), "-lm", "-o", program])
    return program


def compare(program: str) -> tuple[float, float]:
    """How many times as fast as qemu Cellar is, with an empty code cache and with a warm one."""
    each = max(timed([*QEMU, program, "3"]).seconds - timed([*QEMU, program, "1"]).seconds, 0.002) / 2
    repeats = str(max(1, round(QEMU_SECONDS / each)))
    with Runner() as runner:
        pairs = [(timed([*QEMU, program, repeats]), runner.run(Path(program), arguments=[repeats])) for _ in range(3)]
    if any(theirs.output != ours.output for theirs, ours in pairs):
        raise SystemExit(f"{program}: Cellar's output is not qemu's, so the times mean nothing")
    qemu = min(theirs.seconds for theirs, _ in pairs)
    return qemu / pairs[0][1].seconds, qemu / min(ours.seconds for _, ours in pairs[1:])


def report() -> None:
    print(f"{'PPE, x qemu':16}{'cold':>10}{'warm':>10}")
    with TemporaryDirectory(prefix="cellar-bench-") as folder:
        programs = [build(source, Path(folder)) for source in sorted((ROOT / "benchmarks" / "ppe").glob("*.c"))]
        rows = []
        for program in programs:
            rows.append(compare(program))
            print(f"{Path(program).name:16}{rows[-1][0]:10.2f}{rows[-1][1]:10.2f}", flush=True)
        cold, warm = map(geometric_mean, zip(*rows, strict=True))
        print(f"{'geometric mean':16}{cold:10.2f}{warm:10.2f}")
        start = min(timed([str(CELLAR), "run", programs[0], "0"]).seconds for _ in range(10))
        print(f"\nA dynamically linked program that only prints a line takes {start * 1000:.0f} ms.")
