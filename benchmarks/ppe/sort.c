// Integers, with calls through a pointer: the C library's qsort and bsearch.
#include "common.h"

enum { count = 200000 };

static int order(const void* a, const void* b) {
    const unsigned x = *(const unsigned*)a, y = *(const unsigned*)b;
    return (x > y) - (x < y);
}

static unsigned work(void) {
    static unsigned keys[count];
    for (int n = 0; n < count; ++n)
        keys[n] = random_word() >> 12;
    qsort(keys, count, sizeof *keys, order);
    unsigned found = 0;
    for (unsigned key = 0; key < count; ++key)
        found += bsearch(&key, keys, count, sizeof *keys, order) != 0;
    return found + keys[count / 2];
}
