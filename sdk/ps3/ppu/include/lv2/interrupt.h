#pragma once

#include <lv2/_calls.h>

__LV2_FIRMWARE(0x4a071d98, s32, sysInterruptThreadDisestablish, sys_interrupt_thread_handle_t handle);
