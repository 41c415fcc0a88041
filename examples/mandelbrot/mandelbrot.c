// Draws the Mandelbrot set in a terminal, on one SPE with no PPE.
//
//   cellar run mandelbrot.c             in plain characters
//   cellar run --argp 1 mandelbrot.c    in 24-bit colour
//   cellar run --envp 10 mandelbrot.c   ten times over, for benchmarks
#include "paint.h"

int main(unsigned long long id, unsigned long long in_colour, unsigned long long repeats) {
    (void)id;
    do {
        for (int row = 0; row < row_count; ++row) {
            struct Cell cells[columns];
            paint_row(cells, row);
            print_row(cells, in_colour != 0);
        }
    } while (repeats-- > 1);
    return ferror(stdout) != 0;
}
