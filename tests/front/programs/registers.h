/* The assembly in registers.S, which knows the calling convention and nothing of the compiler. */
#include "check.h"

/* $3 to $74, then the first arguments on the stack. */
enum { register_count = 72, slot_count = 80 };
typedef union {
    __vector unsigned whole;
    unsigned words[4];
    unsigned char bytes[16];
} Slot;

#ifdef __cplusplus
extern "C" {
#endif
extern Slot given[slot_count], seen[slot_count];

/* Copies its arguments to `seen`, and returns `given` in the registers. */
void exchange(void);
/* Calls a function with `given`, and copies its result to `seen`. Returns whether $1 and $80 to $127 were kept. */
int call(void (*function)(void));
#ifdef __cplusplus
}
#endif

#define EXCHANGE(Result, ...) ((Result(*)(__VA_ARGS__))exchange)
#define CALL(function) CHECK(call((void (*)(void))function))
#define BYTES(size)                                                                                                    \
    typedef struct {                                                                                                   \
        unsigned char bytes[size];                                                                                     \
    } Bytes##size

BYTES(1);
BYTES(3);
BYTES(20);
BYTES(1120); /* 70 quadwords */
BYTES(1152); /* 72 */
BYTES(1168); /* 73 */

/* No two words are alike. */
static void fill(void* object, unsigned size) {
    static unsigned state;
    for (unsigned n = 0; n < size; ++n)
        ((unsigned char*)object)[n] = (state = state * 1664525 + 1013904223) >> 24;
}
