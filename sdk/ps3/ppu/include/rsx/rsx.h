#pragma once

#include <rsx/commands.h>
#include <rsx/mm.h>

__LV2_ABSENT(s32, rsxInit, gcmContextData**, u32 command_size, u32 io_size, const void* io);
/* In earlier releases of PSL1GHT it has no first parameter, and returns the context. */
#define __RSX_FIFTH(a, b, c, d, chosen, ...) chosen
#define __RSX_EARLIER_INIT(...) ((gcmContextData*)(s64)(rsxInit)(NULL, __VA_ARGS__))
#define rsxInit(...) __RSX_FIFTH(__VA_ARGS__, (rsxInit), __RSX_EARLIER_INIT, )(__VA_ARGS__)
__LV2_ABSENT(s32, rsxAddressToOffset, const void*, u32* offset);

static __inline__ s32 rsxGetFixedSint32(f32 __value) { return (s32)(__value * (1 << 20)); }
static __inline__ u16 rsxGetFixedUint16(f32 __value) { return (u16)(__value * 16); }
static __inline__ u32 rsxAlign(u32 __step, u32 __value) {
    return __step ? (__value + __step - 1) / __step * __step : __value;
}
