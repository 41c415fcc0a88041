// The port's string functions work a quadword at a time, so each is tried at every alignment.
#include "check.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum { size = 112 };

static char from[size] __attribute__((aligned(16))), to[size] __attribute__((aligned(16)));

static char letter(int n) { return 'A' + n % 53; }

static void fill(void) {
    for (int n = 0; n < size; ++n) {
        ((volatile char*)from)[n] = letter(n);
        ((volatile char*)to)[n] = '.';
    }
}

/// `to` has the letters from `source` onwards at `target`, then some zeros, and is otherwise untouched.
static int copied(int target, int source, int length, int zeros) {
    for (int n = 0; n < size; ++n) {
        const int place = n - target;
        if (to[n] != (place < 0 || place >= length + zeros ? '.' : place < length ? letter(source + place) : 0))
            return 0;
    }
    return 1;
}

static void try_at(int target, int source, int length) {
    char *const out = to + target, *const in = from + source;
    fill();
    CHECK(memcpy(out, in, length) == out && copied(target, source, length, 0));
    CHECK(memcmp(out, in, length) == 0 && memcmp(out, in, length + 1) < 0 && memcmp(in, out, length + 1) > 0);
    CHECK(memset(out, 0, length) == out && copied(target, source, 0, length));

    memmove(from + target, in, length);
    for (int n = 0; n < size; ++n)
        CHECK(from[n] == letter(n >= target && n < target + length ? n - target + source : n));

    fill();
    in[length] = 0;
    CHECK(strlen(in) == (size_t)length && strchr(in, 0) == in + length && !strchr(in, '.'));
    CHECK(strcpy(out, in) == out && copied(target, source, length, 1));
    CHECK(strcmp(out, in) == 0 && strncmp(out, in, length + 3) == 0);
    CHECK(strncpy(out, in, length + 5) == out && copied(target, source, length, 5));
    if (length) {
        CHECK(strrchr(in, *in) == in && strchr(in, in[length - 1]) == in + length - 1);
        out[length - 1] = 0;
        CHECK(strcmp(out, in) < 0 && strncmp(out, in, length - 1) == 0);
        CHECK(strcat(out, in + length - 1) == out && copied(target, source, length, 5));
    }
}

static void parse(void) {
    char* end;
    CHECK(strtol(HIDDEN(" -0x1fz"), &end, 0) == -31 && *end == 'z');
    CHECK(strtoull(HIDDEN("18446744073709551615"), NULL, 10) == ULLONG_MAX);
    CHECK(strtol(HIDDEN("99999999999"), NULL, 10) == LONG_MAX && errno == ERANGE);
    CHECK(strtod(HIDDEN("0.1"), NULL) == 0.1 &&
          strtod(HIDDEN("1.7976931348623157e308"), NULL) == 1.7976931348623157e308);
    CHECK(isinf(strtod(HIDDEN("inf"), NULL)) && strtof(HIDDEN("2.5"), NULL) == 2.5F);

    char words[] = "one, two";
    CHECK(strcmp(strtok(words, ", "), "one") == 0 && strcmp(strtok(NULL, ", "), "two") == 0 && !strtok(NULL, ", "));
    CHECK(strspn(HIDDEN("aabc"), "ab") == 3 && strcspn(HIDDEN("aabc"), "cb") == 2 && strstr(HIDDEN("aabc"), "bc"));
    CHECK(toupper(HIDDEN('a')) == 'A' && isdigit(HIDDEN('7')) && !isalpha(HIDDEN(EOF)));
    CHECK(strcmp(strerror(ENOENT), "No such file or directory") == 0);
}

int main(void) {
    for (int target = 0; target < 18; ++target)
        for (int source = 0; source < 18; ++source)
            for (int length = (target + source) % 7; length < 52; length += 7)
                try_at(target, source, HIDDEN(length));
    parse();
    puts("passed");
}
