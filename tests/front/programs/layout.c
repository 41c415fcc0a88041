/* Sizes, alignments and bit-fields. */
#include "check.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#define SHAPE(Type, size, alignment) CHECK(sizeof(Type) == size && __alignof__(Type) == alignment)

struct Mixed {
    char first;
    long long wide;
    short half;
    __vector float vector;
};
struct Fields {
    unsigned first : 4;
    int second : 12;
    unsigned straddler : 20;
    char : 0;
    unsigned char last : 1;
};
struct Gap {
    char first;
    int : 0;
    char second;
};
struct Wide {
    char first;
    long long bits : 40;
};
struct __attribute__((packed)) Packed {
    char first;
    int word;
    unsigned bits : 12;
};
struct Roomy {
    char first;
} __attribute__((aligned));
enum Colour { red };

/* GCC's code loads a whole object with one instruction, and so counts on this. */
char first_byte = 1, second_byte = 2, no_value;

int main(void) {
    static const struct Fields fields = {0xa, -2, 0x12345, 1};
    static const struct Packed packed = {1, 0x02030405, 0x678};
    static char line[3] __attribute__((aligned(128)));
    char local_line[3] __attribute__((aligned(128)));
    volatile uintptr_t addresses[] = {(uintptr_t)&first_byte | (uintptr_t)&second_byte | (uintptr_t)&no_value,
                                      (uintptr_t)line | (uintptr_t)local_line};
    CHECK(addresses[0] % 16 == 0 && addresses[1] % 128 == 0);

    SHAPE(long, 4, 4), SHAPE(void*, 4, 4), SHAPE(wchar_t, 4, 4), SHAPE(enum Colour, 4, 4);
    SHAPE(long long, 8, 8), SHAPE(double, 8, 8), SHAPE(long double, 8, 8), SHAPE(__int128, 16, 16);
    SHAPE(va_list, 32, 16), SHAPE(struct Roomy, 16, 16);
    SHAPE(struct Mixed, 48, 16), SHAPE(struct Fields, 8, 4), SHAPE(struct Gap, 5, 1), SHAPE(struct Wide, 8, 8);
    SHAPE(struct Packed, 7, 1);
    CHECK(offsetof(struct Mixed, wide) == 8 && offsetof(struct Mixed, vector) == 32);
    CHECK((char)-1 == 255 && fields.second == -2);
    CHECK(SAME_BYTES("\xaf\xfe\0\0\x12\x34\x50\x80", fields));
    CHECK(SAME_BYTES("\1\2\3\4\5\x67\x80", packed));
}
