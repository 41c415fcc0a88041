#pragma once

#include <lv2/systime.h>
#include <ppu-lv2.h>

__LV2_ROW(__LV2_SYSTEM_CALL, SYSCALL_TIME_GET_TIMEBASE_FREQUENCY, u64, sysGetTimebaseFrequency, void);
__LV2_CALL(TIME_GET_CURRENT_TIME, sysGetCurrentTime, u64* seconds, u64* nanoseconds);
__LV2_CALL(TIME_SET_CURRENT_TIME, sysSetCurrentTime, u64 seconds, u64 nanoseconds);
__LV2_CALL(TIMER_SLEEP, sysSleep, u32 seconds);
__LV2_CALL(TIMER_USLEEP, sysUsleep, u32 microseconds);
