/* lv2's semaphores, in the place of System V's. */
#pragma once

#include <ppu-lv2.h>

#define SYS_SEM_ATTR_PROTOCOL 2
#define SYS_SEM_ATTR_PSHARED 0x200

typedef struct sys_sem_attr {
    u32 attr_protocol, attr_pshared;
    u64 key;
    s32 flags;
    u32 pad;
    char name[8];
} sys_sem_attr_t;

__LV2_CALL(SEMAPHORE_CREATE, sysSemCreate, sys_sem_t* semaphore, const sys_sem_attr_t* attributes, s32 count, s32 most);
__LV2_CALL(SEMAPHORE_DESTROY, sysSemDestroy, sys_sem_t semaphore);
__LV2_CALL(SEMAPHORE_WAIT, sysSemWait, sys_sem_t semaphore, u64 timeout);
__LV2_CALL(SEMAPHORE_TRYWAIT, sysSemTryWait, sys_sem_t semaphore);
__LV2_CALL(SEMAPHORE_POST, sysSemPost, sys_sem_t semaphore, s32 count);
__LV2_CALL(SEMAPHORE_GET_VALUE, sysSemGetValue, sys_sem_t semaphore, s32* count);
