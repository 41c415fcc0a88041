/* Video memory. Cellar has none. */
#pragma once

#include <lv2/_calls.h>

__LV2_ABSENT(s32, rsxHeapInit, void);
__LV2_ABSENT(void*, rsxMalloc, u32 size);
__LV2_ABSENT(void*, rsxMemalign, u32 alignment, u32 size);
__LV2_ABSENT(void, rsxFree, void*);
