/* Conditions for lightweight mutexes. */
#pragma once

#include <lv2/mutex.h>

typedef struct sys_lwcond {
    sys_lwmutex_t* lwmutex ATTRIBUTE_PRXPTR;
    u32 lwcond_queue;
} sys_lwcond_t;

typedef struct sys_lwcond_attr {
    char name[8];
} sys_lwcond_attr_t;

__LV2_FIRMWARE(0xda0eb71a, s32, sysLwCondCreate, sys_lwcond_t* condition, sys_lwmutex_t* mutex,
               const sys_lwcond_attr_t* attributes);
__LV2_FIRMWARE(0x1c9a942c, s32, sysLwCondDestroy, sys_lwcond_t* condition);
__LV2_FIRMWARE(0x2a6d9d51, s32, sysLwCondWait, sys_lwcond_t* condition, u64 timeout);
__LV2_FIRMWARE(0xef87a695, s32, sysLwCondSignal, sys_lwcond_t* condition);
__LV2_FIRMWARE(0x52aadadf, s32, sysLwCondSignalTo, sys_lwcond_t* condition, sys_ppu_thread_t thread);
__LV2_FIRMWARE(0xe9a1bd84, s32, sysLwCondSignalAll, sys_lwcond_t* condition);
