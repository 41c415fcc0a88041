/* For programs that make system calls by number. A call declares p1 to p8, which hold r3 to r10 afterwards. */
#pragma once

#include <lv2/_calls.h>

#define LV2_INLINE static __inline__
#define LV2_SYSCALL LV2_INLINE s32

#define __LV2_BY_NUMBER(number, a, b, c, d, e, f, g, h, ...)                                                           \
    u64 __words[8] = {(u64)(a), (u64)(b), (u64)(c), (u64)(d), (u64)(e), (u64)(f), (u64)(g), (u64)(h)};                 \
    __attribute__((unused)) u64 p1 = __lv2_enter(__LV2_SYSTEM_CALL, number, __func__, __words), p2 = __words[1],       \
                                p3 = __words[2], p4 = __words[3], p5 = __words[4], p6 = __words[5], p7 = __words[6],   \
                                p8 = __words[7]
#define lv2syscall8(...) __LV2_BY_NUMBER(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define lv2syscall7 lv2syscall8
#define lv2syscall6 lv2syscall8
#define lv2syscall5 lv2syscall8
#define lv2syscall4 lv2syscall8
#define lv2syscall3 lv2syscall8
#define lv2syscall2 lv2syscall8
#define lv2syscall1 lv2syscall8
#define lv2syscall0 lv2syscall8

#define return_to_user_prog(type) return (type)p1
#define register_passing_1(type) ((type)p2)
#define register_passing_2(type) ((type)p3)
#define register_passing_3(type) ((type)p4)
#define register_passing_4(type) ((type)p5)
#define register_passing_5(type) ((type)p6)
#define register_passing_6(type) ((type)p7)
#define register_passing_7(type) ((type)p8)
#define REG_PASS_SYS_EVENT_QUEUE_RECEIVE event->source = p2, event->data_1 = p3, event->data_2 = p4, event->data_3 = p5
