/* The process, and the parameters that it starts with. */
#pragma once

#include <lv2/process.h>
#include <lv2/syscalls.h>
#include <ppu-lv2.h>

#define SYS_PROCESS_SPAWN_MAGIC 0x13bcc5f6
#define SYS_PROCESS_SPAWN_VERSION_1 1
#define SYS_PROCESS_SPAWN_VERSION_084 0x8400
#define SYS_PROCESS_SPAWN_VERSION_090 0x9000
#define SYS_PROCESS_SPAWN_VERSION_330 0x330000
#define SYS_PROCESS_SPAWN_VERSION_INVALID 0xffffffff
#define SYS_PROCESS_SPAWN_FW_VERSION_192 0x192001
#define SYS_PROCESS_SPAWN_FW_VERSION_330 0x330000
#define SYS_PROCESS_SPAWN_FW_VERSION_UNKNOWN 0xffffffff
#define SYS_PROCESS_SPAWN_MALLOC_PAGE_SIZE_NONE 0
#define SYS_PROCESS_SPAWN_MALLOC_PAGE_SIZE_64K 0x10000
#define SYS_PROCESS_SPAWN_MALLOC_PAGE_SIZE_1M 0x100000
#define SYS_PROCESS_SPAWN_PPC_SEG_DEFAULT 0
#define SYS_PROCESS_SPAWN_PPC_SEG_OVLM 1
#define SYS_PROCESS_SPAWN_PPC_SEG_PRX 2
#define SYS_PROCESS_SPAWN_STACK_SIZE_32K 0x10
#define SYS_PROCESS_SPAWN_STACK_SIZE_64K 0x20
#define SYS_PROCESS_SPAWN_STACK_SIZE_96K 0x30
#define SYS_PROCESS_SPAWN_STACK_SIZE_128K 0x40
#define SYS_PROCESS_SPAWN_STACK_SIZE_256K 0x50
#define SYS_PROCESS_SPAWN_STACK_SIZE_512K 0x60
#define SYS_PROCESS_SPAWN_STACK_SIZE_1M 0x70

#define SYS_OBJECT_MEM 0x08
#define SYS_OBJECT_INTR_TAG 0x0a
#define SYS_OBJECT_INTR_SERVICE_HANDLE 0x0b
#define SYS_OBJECT_EVENT_PORT 0x0e
#define SYS_OBJECT_TIMER 0x11
#define SYS_OBJECT_TRACE 0x21
#define SYS_OBJECT_SPUIMAGE 0x22
#define SYS_OBJECT_PRX 0x23
#define SYS_OBJECT_SPUPORT 0x24
#define SYS_OBJECT_FS_FD 0x73
#define SYS_OBJECT_MUTEX 0x85
#define SYS_OBJECT_COND 0x86
#define SYS_OBJECT_RWLOCK 0x88
#define SYS_OBJECT_EVENT_QUEUE 0x8d
#define SYS_OBJECT_LWMUTEX 0x95
#define SYS_OBJECT_SEMAPHORE 0x96
#define SYS_OBJECT_LWCOND 0x97
#define SYS_OBJECT_EVENT_FLAG 0x98

typedef struct _sys_process_param {
    u32 size, magic, version, sdk_version;
    s32 prio;
    u32 stacksize, malloc_pagesize, ppc_seg;
} sys_process_param_t;

#define __LV2_PROCESS(priority, stack, segment)                                                                        \
    sys_process_param_t __sys_process_param = {sizeof(sys_process_param_t),                                            \
                                               SYS_PROCESS_SPAWN_MAGIC,                                                \
                                               SYS_PROCESS_SPAWN_VERSION_090,                                          \
                                               SYS_PROCESS_SPAWN_FW_VERSION_192,                                       \
                                               priority,                                                               \
                                               stack,                                                                  \
                                               SYS_PROCESS_SPAWN_MALLOC_PAGE_SIZE_1M,                                  \
                                               SYS_PROCESS_SPAWN_PPC_SEG_##segment};
#define SYS_PROCESS_PARAM(priority, stack) __LV2_PROCESS(priority, stack, DEFAULT)
#define SYS_PROCESS_PARAM_OVLM(priority, stack) __LV2_PROCESS(priority, stack, OVLM)
#define SYS_PROCESS_PARAM_FIXED(priority, stack) __LV2_PROCESS(priority, stack, PRX)

__LV2_CALL(PROCESS_GETPID, sysProcessGetPid, void);
__LV2_CALL(PROCESS_GETPPID, sysProcessGetPpid, void);
__LV2_CALL(PROCESS_GET_PPU_GUID, sysProcessGetPpuGuid, void);
__LV2_CALL(PROCESS_IS_SPU_LOCK_LINE_RESERVATION_ADDRESS, sysProcessIsSpuLockLinkReservation, u32 address, u64 flags);
__LV2_CALL(PROCESS_GET_NUMBER_OF_OBJECT, sysProcessGetNumberOfObject, u32 kind, size_t* count);
