// Integers, with recursion and branches: counts the placings of twelve queens.
#include "common.h"

static volatile int side = 12;

static unsigned place(unsigned all, unsigned columns, unsigned left, unsigned right) {
    unsigned count = columns == all;
    for (unsigned free = all & ~(columns | left | right); free; free &= free - 1) {
        const unsigned bit = free & -free;
        count += place(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
    return count;
}

static unsigned work(void) { return place((1U << side) - 1, 0, 0, 0); }
