#pragma once

#include <ppu-types.h>

#define SPURS_ALIGN 128
#define SPURS_SIZE 4096
#define SPURS_SIZE2 8192
#define SPURS_ATTRIBUTE_ALIGN 8
#define SPURS_ATTRIBUTE_SIZE 512
#define SPURS_MAX_SPU 8
#define SPURS_NAME_MAX_LENGTH 15

#define __SPURS_OPAQUE(name, size, alignment)                                                                          \
    typedef struct name {                                                                                              \
        u8 space[size] __attribute__((aligned(alignment)));                                                            \
    } name
__SPURS_OPAQUE(Spurs, SPURS_SIZE, SPURS_ALIGN);
__SPURS_OPAQUE(Spurs2, SPURS_SIZE2, SPURS_ALIGN);
__SPURS_OPAQUE(SpursAttribute, SPURS_ATTRIBUTE_SIZE, SPURS_ATTRIBUTE_ALIGN);

typedef struct SpursInfo {
    int nSpus, spuGroupPriority, ppuThreadPriority;
    bool exitIfNoWork, spurs2;
    void* traceBuffer ATTRIBUTE_PRXPTR;
    u64 traceBufferSize;
    u32 traceMode, spuGroup, spuThreads[SPURS_MAX_SPU];
    sys_ppu_thread_t spursHandlerThread0, spursHandlerThread1;
    char namePrefix[SPURS_NAME_MAX_LENGTH + 1];
    size_t namePrefixLength;
    u32 deadlineMissCounter, deadlineMeetCounter;
} SpursInfo;
