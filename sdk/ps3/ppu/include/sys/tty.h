#pragma once

#include <ppu-lv2.h>

__LV2_CALL(TTY_READ, sysTtyRead, s32 channel, void* bytes, u32 size, u32* done);
__LV2_CALL(TTY_WRITE, sysTtyWrite, s32 channel, const void* bytes, u32 size, u32* done);
