"""Shows the Mandelbrot example, a whole Cell program, and how its speed compares with a real SPE's."""

import os
import sys

from measure import MANDELBROT, Runner

WHOLE = MANDELBROT.with_name("cell")


def main() -> None:
    in_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    arguments = ["colour"] * in_colour
    with Runner() as runner:
        first = runner.run(WHOLE, arguments=arguments)
        sys.stdout.buffer.write(first.output)
        print("\nA PowerPC program shared these rows among eight SPEs. Counting their cycles...", flush=True)
        later = min((runner.run(WHOLE, arguments=arguments) for _ in range(3)), key=lambda run: run.seconds)
        model = runner.model(MANDELBROT, ["--argp", str(int(in_colour))])

    print(f"{model.instructions:,} instructions in {model.cycles:,} cycles\n")
    print(f"{'One real 3.2 GHz SPE, by the cycle model':42}{model.spe_seconds * 1000:6.0f} ms")
    for name, run in ("Cellar, compiling as it runs", first), ("Cellar, from its code cache", later):
        print(f"{name:42}{run.seconds * 1000:6.0f} ms   {model.spe_seconds / run.seconds:.1f} real SPEs' worth")


if __name__ == "__main__":
    main()
