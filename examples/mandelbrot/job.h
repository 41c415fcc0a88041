// The picture, as both processors see it.
#pragma once

#include <stdio.h>

enum { columns = 80, row_count = 30 };

struct Colour {
    unsigned red, green, blue;
};

struct Cell {
    struct Colour upper, lower;
};

struct Job {
    /// The first row that no SPE has taken.
    int next_row;
    struct Cell picture[row_count][columns] __attribute__((aligned(128)));
};

/// In colour, a cell is an upper half block, whose foreground and background make two square pixels. Otherwise it is a
/// character as dense as the cell is bright.
static inline void draw(struct Colour upper, struct Colour lower, int in_colour) {
    if (in_colour) {
        printf("\033[38;2;%u;%u;%u;48;2;%u;%u;%um▀", upper.red, upper.green, upper.blue, lower.red, lower.green,
               lower.blue);
    } else {
        const unsigned brightness = upper.red + upper.green + upper.blue + lower.red + lower.green + lower.blue;
        putchar("  .:-=+*%##@@@@@"[brightness / 96]);
    }
}

static inline void print_row(const struct Cell* row, int in_colour) {
    for (int column = 0; column < columns; ++column)
        draw(row[column].upper, row[column].lower, in_colour);
    puts(in_colour ? "\033[0m" : "");
}
