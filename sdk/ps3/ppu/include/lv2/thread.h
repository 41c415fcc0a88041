#pragma once

#include <lv2/_calls.h>

__LV2_C void sysThreadExit(u64 result) __attribute__((noreturn));
__LV2_C s32 sysThreadGetId(sys_ppu_thread_t* thread);
/* `once` starts as 0. */
__LV2_C void sysThreadOnce(s32* once, void (*initialize)(void));
