/* A heap in memory that the program provides. Threads may share one. */
#pragma once

#include <lv2/_calls.h>

#define CPU_ALIGNMENT 8

typedef struct _heap_block_t heap_block;
typedef struct _heap_cntrl_t {
    s32 lock;
    uintptr_t heap_begin, heap_end;
    heap_block* first_free;
} heap_cntrl;

/* Returns how many of the bytes the heap can use, or 0 if they are too few. */
__LV2_C uintptr_t heapInit(heap_cntrl* heap, void* memory, uintptr_t size);
__LV2_C void* heapAllocate(heap_cntrl* heap, uintptr_t size);
__LV2_C void* heapAllocateAligned(heap_cntrl* heap, uintptr_t size, uintptr_t alignment);
__LV2_C bool heapFree(heap_cntrl* heap, void* memory);
