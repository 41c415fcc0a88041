// A program ends by printing "passed", unless a check stops it first.
#pragma once

#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void check(int holds, int line) {
    if (!holds) {
        fprintf(stderr, "the check on line %d failed\n", line);
        _Exit(1);
    }
}

#define CHECK(...) check(!!(__VA_ARGS__), __LINE__)

/// The same value, but unknown to the optimiser, so that the library does the work.
#define HIDDEN(value)                                                                                                  \
    __extension__({                                                                                                    \
        __typeof__(1 ? (value) : 0) volatile hidden = value;                                                           \
        hidden;                                                                                                        \
    })
