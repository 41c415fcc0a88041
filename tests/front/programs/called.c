/* Assembly calls C: where arguments are looked for, where results go, and what is kept. */
#include "registers.h"

#include <stdarg.h>

static long long scalars(int word, long long wide, float single, double real, __vector int vector, short half) {
    CHECK(SAME_BYTES(&given[0], word) && SAME_BYTES(&given[1], wide) && SAME_BYTES(&given[2], single));
    CHECK(SAME_BYTES(&given[3], real) && SAME_BYTES(&given[4], vector) && half == -5);
    return wide;
}

static Bytes20 structs(Bytes1 one, Bytes3 three, Bytes20 twenty) {
    CHECK(SAME_BYTES(&given[0], one) && SAME_BYTES(&given[1], three));
    return twenty;
}

static void the_stack(Bytes1120 most, int word, Bytes20 twenty, int last) {
    CHECK(SAME_BYTES(&given[0], most) && SAME_BYTES(&given[70], word));
    CHECK(SAME_BYTES(&given[72], twenty) && SAME_BYTES(&given[74], last));
}

static void variadic(int first, ...) {
    va_list list;
    va_start(list, first);
    for (int n = 1; n < slot_count; ++n)
        CHECK(va_arg(list, unsigned) == given[n].words[0]);
    va_end(list);
}

static Bytes1152 largest(Bytes1152 all) { return all; }

static Bytes1168 too_large(int mark) {
    Bytes1168 result = {{mark}};
    return result;
}

static signed char narrow(int word) { return word; }

/* Each frame starts with the address of its caller's, which holds the return address in its second quadword. */
APART static void walk(void) {
    const Slot* stack;
    __asm__ volatile("ori %0, $sp, 0" : "=r"(stack));
    const Slot* callers = (const Slot*)stack->words[0];
    CHECK((unsigned)stack % 16 == 0 && callers > stack);
    CHECK(callers[1].words[0] == (unsigned)__builtin_return_address(0));
}

static void grows_its_frame(int size) {
    volatile char room[size];
    room[0] = 1;
    walk();
    CHECK(room[0] == 1);
}

int main(void) {
    static Bytes1168 memory __attribute__((aligned(16)));
    fill(given, sizeof given);
    given[5].words[0] = -5;
    CALL(scalars);
    CHECK(memcmp(&seen[0], &given[1], 8) == 0);
    CALL(structs);
    CHECK(memcmp(&seen[0], &given[2], 20) == 0);
    CALL(the_stack);
    CALL(variadic);
    CALL(largest);
    CHECK(memcmp(seen, given, sizeof(Bytes1152)) == 0);

    given[0].words[0] = (unsigned)&memory;
    given[1].words[0] = 77;
    CALL(too_large);
    CHECK(memory.bytes[0] == 77);
    given[0].words[0] = 0x1fe;
    CALL(narrow);
    CHECK(seen[0].words[0] == -2u);
    CALL(grows_its_frame);
}
