/* PPU threads. Priorities run from 0, the highest, to 3071. */
#pragma once

#include <lv2/thread.h>
#include <ppu-lv2.h>

#define THREAD_JOINABLE 1
#define THREAD_INTERRUPT 2

typedef struct _sys_ppu_thread_stack_t {
    void* addr;
    u32 size;
} sys_ppu_thread_stack_t;

__LV2_C s32 sysThreadCreate(sys_ppu_thread_t* thread, void (*entry)(void*), void* argument, s32 priority,
                            u64 stack_size, u64 flags, const char* name);
__LV2_C s32 sysThreadJoin(sys_ppu_thread_t thread, u64* result);
__LV2_C s32 sysThreadDetach(sys_ppu_thread_t thread);
__LV2_C s32 sysThreadJoinState(s32* joinable);
__LV2_C s32 sysThreadYield(void);
__LV2_C s32 sysThreadSetPriority(sys_ppu_thread_t thread, s32 priority);
__LV2_C s32 sysThreadGetPriority(sys_ppu_thread_t thread, s32* priority);
__LV2_C s32 sysThreadRename(sys_ppu_thread_t thread, const char* name);
__LV2_C s32 sysThreadGetStackInformation(sys_ppu_thread_stack_t* stack);
__LV2_CALL(PPU_THREAD_RECOVER_PAGE_FAULT, sysThreadRecoverPageFault, sys_ppu_thread_t thread);
