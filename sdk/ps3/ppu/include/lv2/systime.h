#pragma once

#include <lv2/_calls.h>

/* In microseconds. */
__LV2_FIRMWARE(0x8461e528, s64, sysGetSystemTime, void);
