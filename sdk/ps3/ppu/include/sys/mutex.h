/* The kernel's mutexes. A timeout is in microseconds, and 0 is none. */
#pragma once

#include <lv2/mutex.h>
#include <ppu-lv2.h>

#define SYS_MUTEX_PROTOCOL_FIFO 1
#define SYS_MUTEX_PROTOCOL_PRIO 2
#define SYS_MUTEX_PROTOCOL_PRIO_INHERIT 3
#define SYS_MUTEX_ATTR_RECURSIVE 0x10
#define SYS_MUTEX_ATTR_NOT_RECURSIVE 0x20
#define SYS_MUTEX_ATTR_NOT_PSHARED 0x200
#define SYS_MUTEX_ATTR_ADAPTIVE 0x1000
#define SYS_MUTEX_ATTR_NOT_ADAPTIVE 0x2000
/* Its name in earlier releases of PSL1GHT. */
#define SYS_MUTEX_ATTR_PSHARED SYS_MUTEX_ATTR_NOT_PSHARED

typedef struct sys_mutex_attr {
    u32 attr_protocol, attr_recursive, attr_pshared, attr_adaptive;
    u64 key;
    s32 flags;
    u32 _pad;
    char name[8];
} sys_mutex_attr_t;

#define sysMutexAttrInitialize(x)                                                                                      \
    ((void)(__builtin_memset(&(x), 0, sizeof(x)), (x).attr_protocol = SYS_MUTEX_PROTOCOL_PRIO,                         \
            (x).attr_recursive = SYS_MUTEX_ATTR_NOT_RECURSIVE, (x).attr_pshared = SYS_MUTEX_ATTR_NOT_PSHARED,          \
            (x).attr_adaptive = SYS_MUTEX_ATTR_NOT_ADAPTIVE))

__LV2_CALL(MUTEX_CREATE, sysMutexCreate, sys_mutex_t* mutex, const sys_mutex_attr_t* attributes);
__LV2_CALL(MUTEX_DESTROY, sysMutexDestroy, sys_mutex_t mutex);
__LV2_CALL(MUTEX_LOCK, sysMutexLock, sys_mutex_t mutex, u64 timeout);
__LV2_CALL(MUTEX_TRYLOCK, sysMutexTryLock, sys_mutex_t mutex);
__LV2_CALL(MUTEX_UNLOCK, sysMutexUnlock, sys_mutex_t mutex);
