#include "check.h"

register int reserved __asm__("$100");

__asm__(".text; .balign 8; twice: a $3, $3, $3; bi $lr");
int twice(int);

__attribute__((naked)) APART static int plus_one(int word) { __asm__("ai $3, $3, 1; bi $lr"); }

static void operands(void) {
    static __vector int stored = {1, 2, 3, 4};
    int sum = 1;
    __vector int loaded;
    double real;
    __asm__("ai %0, %0, %1" : "+r"(sum) : "K"(-512));
    __asm__("lqd %0, %1" : "=r"(loaded) : "m"(*(volatile __vector int*)&stored));
    __asm__("dfa %[sum], %[term], %[term]" : [sum] "=r"(real) : [term] "r"(1.25));
    CHECK(sum == -511 && loaded[3] == 4 && real == 2.5);
}

static void named_registers(void) {
    register int input __asm__("$20") = 5;
    register int output __asm__("21");
    __asm__("ai $21, $20, 1; il $22, 0" : "=r"(output) : "r"(input) : "22", "hbr");
    CHECK(output == 6);

    int read;
    reserved = 42;
    __asm__ volatile("ori %0, $100, 0" : "=r"(read));
    CHECK(read == 42);
}

/* The second word of the stack pointer is the room that is left. */
APART static unsigned room_below(int depth) {
    register __vector unsigned stack __asm__("1");
    volatile char padding[256];
    padding[0] = 0;
    CHECK((unsigned)padding >= stack[0] && (unsigned)padding < stack[0] + 2048);
    return (depth ? room_below(depth - 1) : stack[1]) + padding[0];
}

int main(void) {
    operands();
    named_registers();
    CHECK(twice(plus_one(3)) == 8);
    CHECK(room_below(0) - room_below(4) >= 1024 && room_below(0) < 256 * 1024);
}
