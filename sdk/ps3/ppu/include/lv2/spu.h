/* SPU images, and the server of spu_printf. */
#pragma once

#include <lv2/_calls.h>

#define SPU_SEGMENT_TYPE_COPY 1
#define SPU_SEGMENT_TYPE_FILL 2
#define SPU_SEGMENT_TYPE_INFO 4
#define SPU_IMAGE_TYPE_USER 0
#define SPU_IMAGE_TYPE_KERNEL 1
#define SPU_IMAGE_PROTECT 0
#define SPU_IMAGE_DIRECT 1

typedef struct _sys_spu_segment {
    u32 type, lsStart, size;
    /* lv2's union has a 64-bit member, which makes a segment 24 bytes. */
    __extension__ union {
        u32 paStart, value;
        u64 _pad;
    };
} sysSpuSegment;

typedef struct _sys_spu_image {
    u32 type, entryPoint, segments, segmentCount;
} sysSpuImage;

__LV2_FIRMWARE(0xebe5f72f, s32, sysSpuImageImport, sysSpuImage* image, const void* elf, u32 type);
__LV2_FIRMWARE(0xe0da8efd, s32, sysSpuImageClose, sysSpuImage* image);
__LV2_CALL(SPU_IMAGE_OPEN, sysSpuImageOpenELF, sysSpuImage* image, const char* path);
__LV2_FIRMWARE(0x1ed454ce, s32, sysSpuElfGetInformation, const void* elf, u32* entry, u32* segment_count);
__LV2_FIRMWARE(0xdb6b3250, s32, sysSpuElfGetSegments, const void* elf, sysSpuSegment* segments, u32 count);
__LV2_FIRMWARE(0x893305fa, s32, sysSpuRawLoad, sys_raw_spu_t spu, const char* path, u32* entry);
__LV2_FIRMWARE(0xb995662e, s32, sysSpuRawImageLoad, sys_raw_spu_t spu, const sysSpuImage* image);

/* Without a `server`, Cellar prints. A server is a thread's function; its argument points to the queue to serve. */
__LV2_C s32 sysSpuPrintfInitialize(int priority, void (*server)(void*));
__LV2_C s32 sysSpuPrintfFinalize(void);
__LV2_C s32 sysSpuPrintfAttachGroup(sys_spu_group_t group);
__LV2_C s32 sysSpuPrintfDetachGroup(sys_spu_group_t group);
__LV2_C s32 sysSpuPrintfAttachThread(sys_spu_thread_t thread);
__LV2_C s32 sysSpuPrintfDetachThread(sys_spu_thread_t thread);
