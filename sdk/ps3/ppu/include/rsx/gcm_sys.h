/* Graphics, as far as a program needs to show a frame that it has drawn itself. Cellar has none. */
#pragma once

#include <lv2/_calls.h>

/* clang-format off */
enum { GCM_FALSE, GCM_TRUE, GCM_MAX_MRT_COUNT = 4 };
enum { GCM_FLIP_HSYNC = 1, GCM_FLIP_VSYNC, GCM_FLIP_HSYNC_AND_BREAK_EVERYTHING };
enum { GCM_LOCATION_RSX, GCM_LOCATION_CELL };
enum { GCM_SURFACE_R5G5B5 = 3, GCM_SURFACE_X8R8G8B8 = 5, GCM_SURFACE_A8R8G8B8 = 8, GCM_SURFACE_A8B8G8R8 = 16 };
enum { GCM_SURFACE_ZETA_Z16 = 1, GCM_SURFACE_ZETA_Z24S8, GCM_SURFACE_TYPE_LINEAR = 1, GCM_SURFACE_TYPE_SWIZZLE };
enum { GCM_SURFACE_TARGET_NONE, GCM_SURFACE_TARGET_0, GCM_SURFACE_TARGET_1, GCM_SURFACE_CENTER_1 = 0 };
enum { GCM_CLEAR_Z = 1, GCM_CLEAR_S, GCM_CLEAR_R = 0x10, GCM_CLEAR_G = 0x20, GCM_CLEAR_B = 0x40, GCM_CLEAR_A = 0x80,
       GCM_CLEAR_M = 0xf3 };
enum { GCM_COLOR_MASK_B = 1, GCM_COLOR_MASK_G = 1 << 8, GCM_COLOR_MASK_R = 1 << 16, GCM_COLOR_MASK_A = 1 << 24 };
enum { GCM_NEVER = 0x200, GCM_LESS, GCM_EQUAL, GCM_LEQUAL, GCM_GREATER, GCM_NOTEQUAL, GCM_GEQUAL, GCM_ALWAYS };
enum { GCM_ZERO, GCM_ONE, GCM_SRC_ALPHA = 0x302, GCM_ONE_MINUS_SRC_ALPHA, GCM_FUNC_ADD = 0x8006 };
enum { GCM_TRANSFER_LOCAL_TO_LOCAL, GCM_TRANSFER_MAIN_TO_LOCAL, GCM_TRANSFER_LOCAL_TO_MAIN, GCM_TRANSFER_MAIN_TO_MAIN };
enum { GCM_TRANSFER_SURFACE, GCM_TRANSFER_SWIZZLE, GCM_TRANSFER_ORIGIN_CENTER = 1, GCM_TRANSFER_ORIGIN_CORNER };
enum { GCM_TRANSFER_CONVERSION_DITHER, GCM_TRANSFER_CONVERSION_TRUNCATE };
enum { GCM_TRANSFER_OPERATION_SRCCOPY_AND, GCM_TRANSFER_OPERATION_BLEND_AND = 2, GCM_TRANSFER_OPERATION_SRCCOPY };
enum { GCM_TRANSFER_INTERPOLATOR_NEAREST, GCM_TRANSFER_INTERPOLATOR_LINEAR };
enum { GCM_TRANSFER_SCALE_FORMAT_A8R8G8B8 = 3, GCM_TRANSFER_SCALE_FORMAT_X8R8G8B8, GCM_TRANSFER_SCALE_FORMAT_R5G6B5 = 7,
       GCM_TRANSFER_SURFACE_FORMAT_R5G6B5 = 4, GCM_TRANSFER_SURFACE_FORMAT_A8R8G8B8 = 10 };
/* The names in earlier releases of PSL1GHT. */
enum { GCM_TF_COLOR_R5G5B5 = 3, GCM_TF_COLOR_X8R8G8B8 = 5, GCM_TF_COLOR_A8R8G8B8 = 8, GCM_TF_ZETA_Z16 = 1,
       GCM_TF_ZETA_Z24S8, GCM_TF_TYPE_LINEAR = 1, GCM_TF_TARGET_0 = 1, GCM_TF_CENTER_1 = 0 };
/* clang-format on */

typedef struct _gcmCtxData gcmContextData;
typedef s32 (*gcmContextCallback)(gcmContextData*, u32 count);
struct _gcmCtxData {
    u32 *begin ATTRIBUTE_PRXPTR, *end ATTRIBUTE_PRXPTR, *current ATTRIBUTE_PRXPTR;
    gcmContextCallback callback ATTRIBUTE_PRXPTR;
};

typedef struct _gcmCtrlRegister {
    vu32 put, get, ref;
} gcmControlRegister;

typedef struct _gcmCfg {
    void *localAddress ATTRIBUTE_PRXPTR, *ioAddress ATTRIBUTE_PRXPTR;
    u32 localSize, ioSize, memoryFreq, coreFreq;
} gcmConfiguration;

typedef struct _gcmSurface {
    u8 type, antiAlias, colorFormat, colorTarget, colorLocation[GCM_MAX_MRT_COUNT];
    u32 colorOffset[GCM_MAX_MRT_COUNT], colorPitch[GCM_MAX_MRT_COUNT];
    u8 depthFormat, depthLocation, _pad[2];
    u32 depthOffset, depthPitch;
    u16 width, height, x, y;
} gcmSurface;

typedef struct _gcmTransferScale {
    u32 conversion, format, operation;
    s16 clipX, clipY;
    u16 clipW, clipH;
    s16 outX, outY;
    u16 outW, outH;
    s32 ratioX, ratioY;
    u16 inW, inH, pitch;
    u8 origin, interp;
    u32 offset;
    u16 inX, inY;
} gcmTransferScale;

typedef struct _gcmTransferSurface {
    u32 format;
    u16 pitch;
    u8 _pad0[2];
    u32 offset;
} gcmTransferSurface;

__LV2_ABSENT(s32, gcmInitBody, gcmContextData**, u32 command_size, u32 io_size, const void* io);
__LV2_ABSENT(s32, gcmGetConfiguration, gcmConfiguration*);
__LV2_ABSENT(gcmControlRegister*, gcmGetControlRegister, void);
__LV2_ABSENT(u32*, gcmGetLabelAddress, u8 label);
__LV2_ABSENT(s32, gcmAddressToOffset, const void*, u32* offset);
__LV2_ABSENT(s32, gcmIoOffsetToAddress, u32 offset, void**);
__LV2_ABSENT(s32, gcmMapMainMemory, const void*, u32 size, u32* offset);
__LV2_ABSENT(s32, gcmUnmapIoAddress, u32 offset);
__LV2_ABSENT(u32, gcmGetTiledPitchSize, u32 size);
__LV2_ABSENT(s32, gcmSetDisplayBuffer, u8 buffer, u32 offset, u32 pitch, u32 width, u32 height);
__LV2_ABSENT(s32, gcmSetFlip, gcmContextData*, u8 buffer);
__LV2_ABSENT(u32, gcmSetPrepareFlip, gcmContextData*, u8 buffer);
__LV2_ABSENT(s32, gcmSetFlipImmediate, u8 buffer);
__LV2_ABSENT(void, gcmSetWaitFlip, gcmContextData*);
__LV2_ABSENT(void, gcmSetFlipMode, u32 mode);
__LV2_ABSENT(u32, gcmGetFlipStatus, void);
__LV2_ABSENT(void, gcmResetFlipStatus, void);
__LV2_ABSENT(s64, gcmGetLastFlipTime, void);
__LV2_ABSENT(u64, gcmGetVBlankCount, void);
__LV2_ABSENT(void, gcmSetFlipHandler, void (*)(u32 head));
__LV2_ABSENT(void, gcmSetVBlankHandler, void (*)(u32 head));
