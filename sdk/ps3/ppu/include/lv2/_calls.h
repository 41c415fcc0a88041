/* How a program reaches lv2, and the rows by which the other headers declare its calls.

   The program is a Linux one, so r0 tells lv2's calls from Linux's; r11 holds the number, r12 the name, and r3 to r10
   the arguments and results. A row is a prototype here. liblv2 reads the same rows again to define the functions. */
#pragma once

#include <ppu-types.h>

enum { __LV2_SYSTEM_CALL = 0x3000, __LV2_FIRMWARE_CALL, __LV2_AWAIT_INTERRUPT, __LV2_START };

static __inline__ u64 __lv2_enter(u64 __kind, u64 __number, const char* __name, u64 __words[8]) {
#define __LV2_IN(n, value) register u64 __r##n __asm__(#n) = (value)
    __LV2_IN(3, __words[0]);
    __LV2_IN(4, __words[1]);
    __LV2_IN(5, __words[2]);
    __LV2_IN(6, __words[3]);
    __LV2_IN(7, __words[4]);
    __LV2_IN(8, __words[5]);
    __LV2_IN(9, __words[6]);
    __LV2_IN(10, __words[7]);
    __LV2_IN(11, __number);
    __LV2_IN(12, (u64)__name);
    __LV2_IN(0, __kind);
#undef __LV2_IN
    __asm__ __volatile__("sc"
                         : "+r"(__r0), "+r"(__r3), "+r"(__r4), "+r"(__r5), "+r"(__r6), "+r"(__r7), "+r"(__r8),
                           "+r"(__r9), "+r"(__r10), "+r"(__r11), "+r"(__r12)
                         :
                         : "ctr", "xer", "cr0", "memory");
    __words[0] = __r3, __words[1] = __r4, __words[2] = __r5, __words[3] = __r6;
    __words[4] = __r7, __words[5] = __r8, __words[6] = __r9, __words[7] = __r10;
    return __words[0];
}

#ifdef __cplusplus
#define __LV2_C extern "C"
#else
#define __LV2_C extern
#endif

#ifndef __LV2_ROW
#define __LV2_ROW(kind, number, type, name, ...) __LV2_C type name(__VA_ARGS__)
#endif
/* A system call, by its name in lv2/syscalls.h. */
#define __LV2_CALL(call, ...) __LV2_ROW(__LV2_SYSTEM_CALL, SYSCALL_##call, s32, __VA_ARGS__)
/* A function of the firmware, by its NID. */
#define __LV2_FIRMWARE(nid, ...) __LV2_ROW(__LV2_FIRMWARE_CALL, nid, __VA_ARGS__)
/* A function that Cellar does not have. It links, and ends the run with its name. */
#define __LV2_ABSENT(...) __LV2_FIRMWARE(0, __VA_ARGS__)
