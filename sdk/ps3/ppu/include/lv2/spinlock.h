#pragma once

#include <lv2/_calls.h>

__LV2_FIRMWARE(0x8c2bb498, void, sysSpinlockInitialize, s32* lock);
__LV2_FIRMWARE(0xa285139d, void, sysSpinlockLock, s32* lock);
__LV2_FIRMWARE(0x722a0254, s32, sysSpinlockTryLock, s32* lock);
__LV2_FIRMWARE(0x5267cb35, void, sysSpinlockUnlock, s32* lock);
