"""Measures how a PPE program and its SPEs work together: the mailbox's delay, scaling, and a thread group's start."""

from os import environ
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import BUILD, CELLAR, ROOT, timed

SOURCES = ROOT / "benchmarks" / "spes"
TRIPS = 200_000
STEPS = 800_000_000
# One SPE then works for about 0.4 ms a round, and each of eight for 50 microseconds.
ROUNDS = 2000
TRIES = 5


class Driver:
    """Builds the two programs in a folder, which also holds their code cache."""

    def __init__(self, folder: Path) -> None:
        self._driver, self._worker = str(folder / "driver"), str(folder / "worker")
        self._environment = {**environ, "XDG_CACHE_HOME": str(folder)}
        timed([str(BUILD / "bin" / "spu-gcc"), "-O3", str(SOURCES / "spe" / "worker.c"), "-o", self._worker])
        timed([str(BUILD / "bin" / "ppu-gcc"), "-O2", str(SOURCES / "ppe" / "driver.c"), "-lspe2", "-o", self._driver])

    def seconds(self, *arguments: str | int, threads: int = 2) -> float:
        """The least of a few times, as the program itself takes them."""
        command = [str(CELLAR), "run", "--threads", str(threads), self._driver, self._worker, *map(str, arguments)]
        return min(float(timed(command, self._environment).output) for _ in range(TRIES))


def group_microseconds(folder: Path) -> list[float]:
    """To start and join six threads, and with their creation too. The first run fills the code cache."""
    tools, sources = BUILD / "ps3dev", ROOT / "benchmarks" / "groups"
    worker, driver = str(folder / "thread.elf"), str(folder / "groups")
    timed([str(tools / "spu" / "bin" / "spu-gcc"), "-O2", str(sources / "spu" / "sum.c"), "-lsputhread", "-o", worker])
    timed([str(tools / "ppu" / "bin" / "ppu-gcc"), "-O2", str(sources / "driver.c"), "-o", driver])
    runs = [timed([str(CELLAR), "run", driver], {**environ, "XDG_CACHE_HOME": str(folder)}) for _ in range(TRIES)]
    return [min(map(float, column)) for column in zip(*(run.output.split() for run in runs), strict=True)]


def report() -> None:
    with TemporaryDirectory(prefix="cellar-bench-") as folder:
        driver = Driver(Path(folder))
        print(f"{'Mailbox round trip, microseconds':36}{'two cores':>10}{'one core':>10}")
        for way, name in ("calls", "by libspe2's functions"), ("mapped", "through the mapped area"):
            times = (driver.seconds(way, TRIPS, threads=threads) / TRIPS * 1e6 for threads in (2, 1))
            print(f"  {name:34}{''.join(f'{time:10.2f}' for time in times)}", flush=True)

        one, two = (driver.seconds("work", spes, 1, STEPS) for spes in (1, 2))
        print(f"Two SPEs on two cores do {one / two:.2f} times the work of one.", flush=True)
        two, eight = (driver.seconds("work", spes, ROUNDS, STEPS // ROUNDS) for spes in (2, 8))
        print(
            f"With a barrier every {two / ROUNDS * 1e6:.0f} microseconds, "
            f"eight SPEs on two cores lose {1 - two / eight:.0%} against two."
        )
        again, afresh = group_microseconds(Path(folder))
        print(f"A PS3 group of six starts and is joined in {again:.0f} microseconds, or {afresh:.0f} if it is made anew.")


if __name__ == "__main__":
    report()
