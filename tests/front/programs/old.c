/* What GCC 4.1 took with a warning at most. old_other.c is the rest of the program. */
#include "check.h"

/* clang-format off */
int in_both_files;
static count;

inline int only_inline_here(int n) { return n + 1; }
inline int inline_in_both(int n) { return n + 2; }

scale(n, factor) char n; float factor; { return n * factor; }
static int no_result(void) { ++count; return; }
static void stray_result(void) { return ++count; }
static int one_argument(int n) { return n; }
APART int same(int first, int second) { return first == second; }
extern inline int nowhere_else(int n) { while (n % 7) n += count; return n; }

typedef union { unsigned long long whole; unsigned halves[2]; } Address;

main(unsigned long long id, Address argp, Address envp) {
    int address = &count;
    int never_set, copy;
    int* pointer = address;
    int (*loose)(char*) = one_argument;

    defined_later(5);
    no_result();
    stray_result();
    CHECK(*pointer == 7 && loose(3) == 3 && scale(4, 1.5) == 6);
    in_both_files = 10;
    CHECK(from_the_other_file() == 10 + 1 + 2 && inline_in_both(0) == 2);
    CHECK(id == 0 && argp.whole == 0 && envp.halves[1] == 0);
    copy = never_set;
    CHECK(same(copy, never_set));
#ifdef __OPTIMIZE__
    CHECK(nowhere_else(14) == 14);
#endif
    CHECK(!__builtin_isinff(1.0f) && __builtin_finitel(1.0L));
    switch (count) { default: }
}

void defined_later(int n) { count = n; }
