// Functions that PSL1GHT's liblv2 has and its headers do not declare.
#pragma once

#include <lv2/_calls.h>

__LV2_FIRMWARE(0x45fe2fce, s32, sysSpuPrintfInitializeEx, int priority, void* server);
__LV2_FIRMWARE(0xdd3b27ac, s32, sysSpuPrintfFinalizeEx, void);
__LV2_FIRMWARE(0xdd0c1e09, s32, sysSpuPrintfAttachGroupEx, sys_spu_group_t group);
__LV2_FIRMWARE(0x5fdfb2fe, s32, sysSpuPrintfDetachGroupEx, sys_spu_group_t group);
__LV2_FIRMWARE(0x1ae10b92, s32, sysSpuPrintfAttachThreadEx, sys_spu_thread_t thread);
__LV2_FIRMWARE(0xb3bbcf2a, s32, sysSpuPrintfDetachThreadEx, sys_spu_thread_t thread);

__LV2_FIRMWARE(0xb2fcf2c8, u32, sysHeapCreateHeap, const char* name, u32, u32, u32);
__LV2_FIRMWARE(0xaede4b03, s32, sysHeapDeleteHeap, u32 heap, u32);
__LV2_FIRMWARE(0x35168520, void*, sysHeapMalloc, u32 heap, u32 size);
__LV2_FIRMWARE(0x44265c08, void*, sysHeapMemalign, u32 heap, u32 alignment, u32 size);
__LV2_FIRMWARE(0x8a561d92, s32, sysHeapFree, u32 heap, void* memory);
__LV2_FIRMWARE(0xbdb18f83, void*, sysMalloc, u32 size);
__LV2_FIRMWARE(0x318f17e1, void*, sysMemalign, u32 alignment, u32 size);
__LV2_FIRMWARE(0xf7f7fb20, s32, sysFree, void* memory);
__LV2_FIRMWARE(0x4f7172c9, s32, sysProcessIsStack, const void* address);
