#include "check.h"

#include <stdarg.h>

typedef struct {
    char text[3];
} Small;
typedef struct {
    int words[9];
} Large;

static void read_mixture(va_list list) {
    CHECK(va_arg(list, int) == -1);
    CHECK(va_arg(list, double) == 2.5);
    CHECK(va_arg(list, long long) == 1LL << 40);
    CHECK(strcmp(va_arg(list, Small).text, "ab") == 0);
    CHECK(va_arg(list, __vector int)[3] == 4);
    CHECK(va_arg(list, int (*)(const char*)) == puts);
}

APART static void mixture(int first, ...) {
    va_list list, copy;
    va_start(list, first);
    va_copy(copy, list);
    read_mixture(list);
    read_mixture(copy);
    va_end(copy);
    va_end(list);
}

/* Each Large takes three registers, so with 0, 1 or 2 words before them, they meet the last register in every way. */
APART static void crossing(int words, ...) {
    va_list list;
    va_start(list, words);
    while (words--)
        CHECK(va_arg(list, int) == words);
    for (int n = 0; n < 25; ++n) {
        const Large large = va_arg(list, Large);
        CHECK(large.words[0] == n && large.words[8] == -n);
    }
    CHECK(va_arg(list, int) == 99);
    va_end(list);
}

typedef struct {
    int words[4001];
} Huge;

APART static int after_the_registers(Huge named, int last, ...) {
    va_list list;
    va_start(list, last);
    const int sum = named.words[4000] + last + va_arg(list, int) + va_arg(list, Huge).words[7];
    va_end(list);
    return sum;
}

#define ONE(n)                                                                                                         \
    (Large) {                                                                                                          \
        {                                                                                                              \
            [0] = n, [8] = -(n)                                                                                        \
        }                                                                                                              \
    }
#define FIVE(n) ONE(n), ONE(n + 1), ONE(n + 2), ONE(n + 3), ONE(n + 4)
#define ALL FIVE(0), FIVE(5), FIVE(10), FIVE(15), FIVE(20), 99

int main(void) {
    mixture(0, (signed char)-1, 2.5f, 1LL << 40, (Small){"ab"}, (__vector int){1, 2, 3, 4}, puts);
    crossing(0, ALL);
    crossing(1, 0, ALL);
    crossing(2, 1, 0, ALL);
    CHECK(after_the_registers((Huge){{[4000] = 100}}, 20, 3, (Huge){{[7] = 4000}}) == 4123);
}
