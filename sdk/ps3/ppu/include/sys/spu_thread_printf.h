/* For a program that serves spu_printf itself. `arguments` is the event's data_3. */
#pragma once

#include <lv2/_calls.h>

__LV2_C s32 spu_thread_printf(sys_spu_thread_t thread, u32 arguments);
__LV2_C s32 spu_thread_sprintf(char* text, sys_spu_thread_t thread, u32 arguments);
