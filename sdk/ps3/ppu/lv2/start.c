// Runs before any constructor. The compiler's specs link it into every program.
#include <lv2/process.h>
#include <stdio.h>

static void start(void) {
    __lv2_enter(__LV2_START, 0, "start", (u64[8]){0});
    // A console's output is a terminal, so lines appear in order with those of spu_printf.
    setvbuf(stdout, NULL, _IOLBF, 0);
}

__attribute__((section(".preinit_array"))) void (*__lv2_start)(void) = start;

void sysProcessExit(int status) { exit(status); }
