/* C calls assembly: where arguments go, and where results are looked for. */
#include "registers.h"

static void scalars(void) {
    const long long wide = 0x0102030405060708;
    const double real = 0.1;
    const float single = 1.5f;
    const __vector int vector = {1, 2, 3, 4};
    const __int128 widest = (__int128)wide << 64 | 9;
    EXCHANGE(void, signed char, unsigned short, int, long long, float, double, __vector int, void*, __int128)
    (-2, 0xfffe, -3, wide, single, real, vector, seen, widest);
    CHECK(seen[0].words[0] == -2u && seen[1].words[0] == 0xfffe && seen[2].words[0] == -3u);
    CHECK(SAME_BYTES(&seen[3], wide) && SAME_BYTES(&seen[4], single) && SAME_BYTES(&seen[5], real));
    CHECK(SAME_BYTES(&seen[6], vector) && seen[7].words[0] == (unsigned)seen && SAME_BYTES(&seen[8], widest));
}

static void structs(void) {
    Bytes1 one;
    Bytes3 three;
    Bytes20 twenty;
    struct Nothing {
    } nothing;
    const _Complex float pair = {1, 2};
    fill(&one, sizeof one), fill(&three, sizeof three), fill(&twenty, sizeof twenty);
    EXCHANGE(void, Bytes1, Bytes3, Bytes20, struct Nothing, _Complex float, int)(one, three, twenty, nothing, pair, 7);
    CHECK(SAME_BYTES(&seen[0], one) && SAME_BYTES(&seen[1], three) && SAME_BYTES(&seen[2], twenty));
    CHECK(SAME_BYTES(&seen[4], pair) && seen[5].words[0] == 7);
}

typedef int Three __attribute__((ext_vector_type(3)));

static void other_vectors(void) {
    const int __attribute__((vector_size(8))) two = {1, 2};
    const Three three = {3, 4, 5};
    const int __attribute__((vector_size(32))) eight = {0, 0, 0, 0, 0, 0, 0, 6};
    EXCHANGE(void, __typeof__(two), Three, __typeof__(eight))(two, three, eight);
    CHECK(SAME_BYTES(&seen[0], two) && seen[1].words[2] == 5 && SAME_BYTES(&seen[2], eight));
}

static void the_stack(void) {
    static Bytes1120 most;
    Bytes20 twenty;
    fill(&most, sizeof most), fill(&twenty, sizeof twenty);
    EXCHANGE(void, Bytes1120, Bytes20, int, char)(most, twenty, 5, 6);
    CHECK(SAME_BYTES(&seen[0], most) && SAME_BYTES(&seen[70], twenty));
    CHECK(seen[72].words[0] == 5 && seen[73].bytes[3] == 6);

    /* A struct is never split, and what follows it does not go back to the last register. */
    EXCHANGE(void, Bytes1120, int, Bytes20, int)(most, 4, twenty, 5);
    CHECK(seen[70].words[0] == 4 && SAME_BYTES(&seen[72], twenty) && seen[74].words[0] == 5);
}

static void larger_than_all_registers(void) {
    static Bytes1168 large;
    fill(&large, sizeof large);
    EXCHANGE(void, int, Bytes1168)(4, large);
    CHECK(seen[0].words[0] == 4 && memcmp(&seen[72], &large, 8 * sizeof(Slot)) == 0);
}

static void variadic(void) {
    const double promoted = 1.5;
    Bytes20 twenty;
    fill(&twenty, sizeof twenty);
    EXCHANGE(void, int, ...)(1, 1.5f, twenty, (char)200);
    CHECK(SAME_BYTES(&seen[1], promoted) && SAME_BYTES(&seen[2], twenty) && seen[4].words[0] == 200);
}

#define CHECK_RESULT(Type)                                                                                             \
    do {                                                                                                               \
        const Type result = EXCHANGE(Type, void)();                                                                    \
        CHECK(SAME_BYTES(given, result));                                                                              \
    } while (0)

static void results(void) {
    fill(given, sizeof given);
    CHECK_RESULT(int);
    CHECK_RESULT(long long);
    CHECK_RESULT(__vector short);
    CHECK_RESULT(_Complex double);
    CHECK_RESULT(Bytes1);
    CHECK_RESULT(Bytes20);
    CHECK_RESULT(Bytes1152);
    /* Anything larger comes back through a pointer, which is the first argument. */
    EXCHANGE(Bytes1168, int)(42);
    CHECK(seen[1].words[0] == 42);
}

int main(void) {
    scalars();
    structs();
    other_vectors();
    the_stack();
    larger_than_all_registers();
    variadic();
    results();
}
