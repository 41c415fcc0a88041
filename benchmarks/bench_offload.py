"""Measures the offload runtime and cellar-md, each beside its rival.

Build the target offload_benchmarks first. A part whose rival is not installed is left out, and says so.
"""

import argparse
import math
import random
import re
from array import array
from collections.abc import Callable, Sequence
from os import environ
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import BUILD, timed

PROGRAMS = BUILD / "benchmarks" / "offload"
MD = BUILD / "bin" / "cellar-md"
TWO_RANKS = ["mpirun", "-n", "2"]
COULOMB = 332.0637


def output(*command: object) -> str:
    as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    return timed([str(word) for word in command], {**environ, **as_root}).output.decode()


def figures(*command: object) -> dict[str, float]:
    return {name: float(value) for name, value in map(str.split, output(*command).splitlines())}


def built(name: str, needs: str) -> bool:
    if not (PROGRAMS / name).exists():
        print(f"Left out: {name}, which needs {needs}.")
    return (PROGRAMS / name).exists()


def actors() -> None:
    if built("flow_graph", "oneTBB"):
        print(f"{'nanoseconds':36}{'Cellar':>12}{'oneTBB':>12}{'times as fast':>15}")
        for threads in 1, 2:
            ours, theirs = figures(PROGRAMS / "actors", threads), figures(PROGRAMS / "flow_graph", threads)
            for name, time in theirs.items():
                print(f"{f'{name}, {threads} thread(s)':36}{ours[name]:12.1f}{time:12.1f}{time / ours[name]:15.2f}")
    cores, many = figures(PROGRAMS / "actors", "cores"), figures(PROGRAMS / "actors", "many")
    print(f"A hop between cores: {cores['hop']:.0f} ns, {cores['hop'] / cores['bare']:.2f} bare hand-offs.")
    print(f"Ten million elements: {many['creation']:.0f} ns and {many['bytes']:.0f} bytes each.")


def ranks() -> None:
    if built("ranks", "MPI"):
        times = figures(*TWO_RANKS, PROGRAMS / "ranks")
        for name, bare in ("small", "bare-small"), ("large-vector", "bare-large"), ("large-buffer", "bare-large"):
            print(f"Between ranks, {name}: {times[name]:.0f} ns, {times[name] / times[bare]:.2f} times bare MPI.")


def rate_in(text: str) -> float:
    return float(re.findall(r"([\d.]+) G pairs/s", text)[-1])


def md_rate(particles: int, steps: int, threads: int = 1, launcher: Sequence[str] = ()) -> float:
    """Of the best step, as the baseline's is."""
    options = ["--particles", particles, "--steps", steps, "--threads", threads, "--energy-every", 0]
    return rate_in(output(*launcher, MD, *options))


def md() -> None:
    baseline, one = rate_in(output(PROGRAMS / "md_baseline")), md_rate(92160, 3)
    print(f"92,160 particles: {one:.2f} G pairs/s, {one / baseline:.2f} times the baseline's {baseline:.2f}.")
    others = {"two threads": md_rate(92160, 3, 2), "50,021": md_rate(50021, 3), "1,000": md_rate(1000, 1000)}
    if built("ranks", "MPI"):
        others["two ranks"] = md_rate(92160, 3, launcher=TWO_RANKS)
    for name, rate in others.items():
        print(f"  {name}: {rate:.2f} G pairs/s, {rate / one:.2f} times that.")


def large() -> None:
    """Only the initial forces, which take as long as a step."""
    row = output(MD, "--particles", 500_000, "--steps", 0, "--threads", 1, "--energy-every", 0).splitlines()[-1]
    print(f"500,000 particles: {row.split()[2]} G pairs/s.")


def force_error(found: dict[int, str], places: Sequence[Sequence[float]], charges: Sequence[float]) -> float:
    """The RMS error of some particles' forces, over their RMS size."""
    error = size = 0.0
    for n, line in found.items():
        scales = [q / r**3 if (r := math.dist(p, places[n])) else 0 for p, q in zip(places, charges, strict=True)]
        for axis, value in enumerate(map(float, line.split())):
            pulls = (scale * (places[n][axis] - p[axis]) for p, scale in zip(places, scales, strict=True))
            exact = COULOMB * charges[n] * math.fsum(pulls)
            error, size = error + (value - exact) ** 2, size + exact**2
    return math.sqrt(error / size)


def errors() -> None:
    """For charges anywhere in a box, so that some are very close."""
    for count, samples in (1000, 1000), (50021, 100), (92160, 100), (500_000, 10):
        generator = random.Random(count)
        half = 50 * (count / 92160) ** (1 / 3)
        places = [tuple(round(generator.uniform(-half, half), 3) for _ in "xyz") for _ in range(count)]
        charges = [round(generator.uniform(-1, 1), 4) for _ in range(count)]
        with TemporaryDirectory() as folder:
            pqr, out = Path(folder, "box.pqr"), Path(folder, "forces")
            atoms = zip(places, charges, strict=True)
            pqr.write_text("".join(f"ATOM 1 C X 1 {x} {y} {z} {q} 1\n" for (x, y, z), q in atoms))
            output(MD, pqr, "--steps", 0, "--energy-every", 0, "--forces", out)
            lines = out.read_text().splitlines()
        found = {n: lines[n] for n in generator.sample(range(count), samples)}
        singles = [tuple(array("f", place)) for place in places]
        print(
            f"RMS force error of {samples} of {count:,} particles: {force_error(found, singles, charges):.1e};",
            f"with the rounding of their coordinates, {force_error(found, places, charges):.1e}.",
            flush=True,
        )


PARTS: dict[str, Callable[[], None]] = {part.__name__: part for part in (actors, ranks, md, large, errors)}


def report(parts: Sequence[str] = ()) -> None:
    for name in parts or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    report(parser.parse_args().part)
