"""Shows the Mandelbrot example and how its speed compares with a real SPE's."""

import os
import sys

from measure import MANDELBROT, Runner


def main() -> None:
    in_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    options = ["--argp", str(int(in_colour))]
    with Runner() as runner:
        first = runner.run(MANDELBROT, options)
        sys.stdout.buffer.write(first.output)
        print("\nAn SPU program drew this. Counting its cycles...", flush=True)
        later = runner.best(MANDELBROT, options)
        model = runner.model(MANDELBROT, options)

    print(f"{model.instructions:,} instructions in {model.cycles:,} cycles\n")
    print(f"{'A real 3.2 GHz SPE, by the cycle model':40}{model.spe_seconds * 1000:6.0f} ms")
    for name, run in ("Cellar, compiling as it runs", first), ("Cellar, from its code cache", later):
        print(f"{name:40}{run.seconds * 1000:6.0f} ms   {model.spe_seconds / run.seconds:.1f}x a real SPE")


if __name__ == "__main__":
    main()
