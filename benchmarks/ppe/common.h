// Each program takes a number of repeats, and prints a checksum.
#include <stdio.h>
#include <stdlib.h>

static inline unsigned random_word(void) {
    static unsigned seed = 0x2545f491;
    seed ^= seed << 13;
    seed ^= seed >> 17;
    return seed ^= seed << 5;
}

static unsigned work(void);

int main(int argc, char** argv) {
    unsigned sum = 0;
    for (long n = argc > 1 ? strtol(argv[1], 0, 10) : 1; n > 0; --n)
        sum = sum * 31 + work();
    printf("%08x\n", sum);
    return 0;
}
