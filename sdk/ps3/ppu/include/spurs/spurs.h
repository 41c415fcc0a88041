/* The firmware's scheduler of SPU tasks. Cellar has none. */
#pragma once

#include <lv2/_calls.h>
#include <spurs/types.h>

__LV2_ABSENT(s32, spursAttributeInitialize, SpursAttribute*, u8 spus, s32 spu_priority, s32 ppu_priority,
             bool exit_if_idle);
__LV2_ABSENT(s32, spursAttributeSetNamePrefix, SpursAttribute*, const char* name, size_t size);
__LV2_ABSENT(s32, spursAttributeSetSpuThreadGroupType, SpursAttribute*, int type);
__LV2_ABSENT(s32, spursAttributeSetMemoryContainerForSpuThread, SpursAttribute*, sys_mem_container_t);
__LV2_ABSENT(s32, spursAttributeEnableSpuPrintfIfAvailable, SpursAttribute*);
__LV2_ABSENT(s32, spursInitialize, Spurs*, unsigned spus, int spu_priority, int ppu_priority, bool exit_if_idle);
__LV2_ABSENT(s32, spursInitializeWithAttribute, Spurs*, const SpursAttribute*);
__LV2_ABSENT(s32, spursInitializeWithAttribute2, Spurs2*, const SpursAttribute*);
__LV2_ABSENT(s32, spursFinalize, Spurs*);
__LV2_ABSENT(s32, spursWakeUp, Spurs*);
__LV2_ABSENT(s32, spursGetInfo, Spurs*, SpursInfo*);
__LV2_ABSENT(s32, spursGetNumSpuThread, Spurs*, unsigned* count);
__LV2_ABSENT(s32, spursGetSpuThreadId, Spurs*, sys_spu_thread_t*, unsigned* count);
__LV2_ABSENT(s32, spursGetSpuThreadGroupId, Spurs*, sys_spu_group_t*);
__LV2_ABSENT(s32, spursSetMaxContention, Spurs*, unsigned workload, unsigned most);
__LV2_ABSENT(s32, spursSetPriorities, Spurs*, unsigned workload, const u8* priorities);
