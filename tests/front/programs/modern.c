#include "check.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>

static _Thread_local int own = 3;
static atomic_llong counter;

inline int square(int n) { return n * n; }
extern inline int square(int n);

APART static int last(int rows, int columns, int table[rows][columns]) { return table[rows - 1][columns - 1]; }

int main(void) {
    volatile int size = 3;
    int table[size][size];
    table[2][2] = square(size);
    CHECK(last(size, size, table) == 9);
    CHECK(_Generic(sizeof 0, unsigned long: true, default: false) && alignof(_Complex double) == 8);

    long long expected = 5;
    atomic_fetch_add(&counter, 5);
    CHECK(atomic_compare_exchange_strong(&counter, &expected, 1LL << 40) && counter == 1LL << 40);
    CHECK(__sync_add_and_fetch(&own, 1) == 4 && own == 4);
}
