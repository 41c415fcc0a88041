/* Conditions for the kernel's mutexes. */
#pragma once

#include <lv2/cond.h>
#include <ppu-lv2.h>

#define SYS_COND_ATTR_PSHARED 0x200

typedef struct sys_cond_attr {
    u32 attr_pshared;
    s32 flags;
    u64 key;
    char name[8];
} sys_cond_attr_t;

#define sysCondAttrInitialize(x)                                                                                       \
    ((void)(__builtin_memset(&(x), 0, sizeof(x)), (x).attr_pshared = SYS_COND_ATTR_PSHARED))

__LV2_CALL(COND_CREATE, sysCondCreate, sys_cond_t* condition, sys_mutex_t mutex, const sys_cond_attr_t* attributes);
__LV2_CALL(COND_DESTROY, sysCondDestroy, sys_cond_t condition);
__LV2_CALL(COND_WAIT, sysCondWait, sys_cond_t condition, u64 timeout);
__LV2_CALL(COND_SIGNAL, sysCondSignal, sys_cond_t condition);
__LV2_CALL(COND_SIGNAL_ALL, sysCondBroadcast, sys_cond_t condition);
