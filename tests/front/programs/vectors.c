/* The vector extensions, in C and in C++. */
#include "check.h"

/* clang-format off */
#define HAS(v, a, b, c, d) ((v)[0] == (a) && (v)[1] == (b) && (v)[2] == (c) && (v)[3] == (d))

typedef float Generic __attribute__((vector_size(16)));
static const vector int braces = {1, 2, 3, 4}, compound = (vector int){5, 6}, listed = (vector int)(1, 2, 3, 4);
static const vector float splat = (vector float)(0.5f);
static const vector unsigned char bytes = (vector unsigned char)((vector unsigned){0x01020304, 0, 0, 5});

/* Only before a type is `vector` a keyword, and AltiVec's other words never are. */
static int names(int vector, int pixel) { return vector + pixel; }

/* A load ignores the low four bits of its address, and programs count on that. */
APART static vector unsigned char unaligned(const unsigned char* address) {
    const vector signed char* blocks = (const vector signed char*)address;
    const int shift = (unsigned)address & 15;
    return (vector unsigned char)(__builtin_si_shlqby(blocks[0], __builtin_si_from_int(shift)) |
                                  __builtin_si_rotqmby(blocks[1], __builtin_si_from_int(shift - 16)));
}

#ifdef __cplusplus
template <class Vector> Vector counted() { return (Vector)(1, 2, 3, 4); }
template <class Vector> int* third(Vector& all) { return &all[2]; }
struct Wrapper {
    operator vector int() const { return listed; }
};
static int kind(vector int) { return 1; }
static int kind(vector unsigned) { return 2; }

static void classes() {
    vector int all = counted<vector int>();
    *third(all) = 9;
    CHECK(HAS(all, 1, 2, 9, 4));
    Wrapper wrapper;
    CHECK(HAS((vector int)(wrapper), 1, 2, 3, 4));
    typedef vector unsigned Bits;
    CHECK(Bits(splat)[0] == 0x3f000000 && kind(all) == 1 && kind(Bits()) == 2);
}
#endif

int main(void) {
    static const unsigned char text[48] __attribute__((aligned(16))) = "0123456789abcdefghijklmnopqrstuvwxyz";
    volatile int seven = 7;
    vector int v = (vector int)(seven);
    vector unsigned other_sign = v;
    Generic generic = splat;
    vector double doubles = {1.5, 2.5};
    vector unsigned long long wide = (vector unsigned long long)(1ULL << 40);

    CHECK(HAS(braces, 1, 2, 3, 4) && HAS(compound, 5, 6, 0, 0) && HAS(listed, 1, 2, 3, 4));
    CHECK(HAS(generic, 0.5f, 0.5f, 0.5f, 0.5f) && HAS(bytes, 1, 2, 3, 4) && bytes[15] == 5);
    CHECK(HAS(other_sign, 7, 7, 7, 7) && HAS((vector int)(seven, 1, seven + 1, 2), 7, 1, 8, 2));
    CHECK(((vector unsigned)(splat))[2] == 0x3f000000);
    CHECK(HAS((vector int)((unsigned __int128)seven << 32), 0, 0, 7, 0));
    CHECK((doubles * doubles)[1] == 6.25 && (wide + wide)[1] == 1ULL << 41);
    CHECK(HAS(v * braces - 1, 6, 13, 20, 27) && HAS(braces + 5 < v, -1, 0, 0, 0));
    (&v[1])[1] = 0;
    CHECK(HAS(v, 7, 7, 0, 7) && names(1, 2) == 3);

    CHECK(__builtin_si_to_int(__builtin_si_ai(__builtin_si_from_int(seven), -9)) == -2);
    CHECK(__builtin_si_to_uchar(bytes) == 4 && __builtin_si_to_short(bytes) == 0x0304);
    CHECK(__builtin_si_to_double(__builtin_si_from_double(0.1)) == 0.1);
    CHECK(__builtin_si_to_ptr(__builtin_si_from_ptr(text)) == text);
    CHECK(unaligned(text + seven)[0] == '7' && unaligned(text + seven)[15] == 'm');
#ifdef __cplusplus
    classes();
#endif
    return 0;
}
