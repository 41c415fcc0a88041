/* Lightweight mutexes, which live in the program's memory. A timeout is in microseconds, and 0 is none. */
#pragma once

#include <lv2/_calls.h>

#define SYS_LWMUTEX_PROTOCOL_FIFO 1
#define SYS_LWMUTEX_PROTOCOL_PRIO 2
#define SYS_LWMUTEX_PROTOCOL_PRIO_INHERIT 3
#define SYS_LWMUTEX_ATTR_PROTOCOL 2
#define SYS_LWMUTEX_ATTR_RECURSIVE 0x10
#define SYS_LWMUTEX_ATTR_NOT_RECURSIVE 0x20

typedef struct sys_lwmutex {
    u64 lock_var;
    u32 attribute, recursive_count, sleep_queue, _pad;
} sys_lwmutex_t;

typedef struct sys_lwmutex_attr {
    u32 attr_protocol, attr_recursive;
    char name[8];
} sys_lwmutex_attr_t;

__LV2_FIRMWARE(0x2f85c0ef, s32, sysLwMutexCreate, sys_lwmutex_t* mutex, const sys_lwmutex_attr_t* attributes);
__LV2_FIRMWARE(0xc3476d0c, s32, sysLwMutexDestroy, sys_lwmutex_t* mutex);
__LV2_FIRMWARE(0x1573dc3f, s32, sysLwMutexLock, sys_lwmutex_t* mutex, u64 timeout);
__LV2_FIRMWARE(0xaeb78725, s32, sysLwMutexTryLock, sys_lwmutex_t* mutex);
__LV2_FIRMWARE(0x1bc200f4, s32, sysLwMutexUnlock, sys_lwmutex_t* mutex);
