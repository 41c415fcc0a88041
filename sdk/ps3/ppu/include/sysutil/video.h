/* Video output. Cellar has none. */
#pragma once

#include <lv2/_calls.h>

/* clang-format off */
enum { VIDEO_PRIMARY, VIDEO_SECONDARY };
enum { VIDEO_STATE_DISABLED, VIDEO_STATE_ENABLED, VIDEO_STATE_BUSY = 3 };
enum { VIDEO_SCANMODE_INTERLACE, VIDEO_SCANMODE_PROGRESSIVE };
enum { VIDEO_BUFFER_FORMAT_XRGB, VIDEO_BUFFER_FORMAT_XBGR, VIDEO_BUFFER_FORMAT_FLOAT };
enum { VIDEO_ASPECT_AUTO, VIDEO_ASPECT_4_3, VIDEO_ASPECT_16_9 };
enum { VIDEO_RESOLUTION_UNDEFINED, VIDEO_RESOLUTION_1080, VIDEO_RESOLUTION_720, VIDEO_RESOLUTION_480 = 4,
       VIDEO_RESOLUTION_576, VIDEO_RESOLUTION_1600x1080 = 10, VIDEO_RESOLUTION_1440x1080, VIDEO_RESOLUTION_1280x1080,
       VIDEO_RESOLUTION_960x1080 };
enum { VIDEO_REFRESH_AUTO, VIDEO_REFRESH_59_94HZ, VIDEO_REFRESH_50HZ, VIDEO_REFRESH_60HZ = 4, VIDEO_REFRESH_30HZ = 8 };
/* clang-format on */

typedef struct _videoresolution {
    u16 width, height;
} videoResolution;

typedef struct _videodisplaymode {
    u8 resolution, scanMode, conversion, aspect, padding[2];
    u16 refreshRates;
} videoDisplayMode;

typedef struct _videostate {
    u8 state, colorSpace, padding[6];
    videoDisplayMode displayMode;
} videoState;

typedef struct _videoconfig {
    u8 resolution, format, aspect, padding[9];
    u32 pitch;
} videoConfiguration;

__LV2_ABSENT(s32, videoGetState, s32 output, s32 device, videoState*);
__LV2_ABSENT(s32, videoGetResolution, s32 id, videoResolution*);
__LV2_ABSENT(s32, videoGetResolutionAvailability, u32 output, u32 id, u32 aspect, u32 option);
__LV2_ABSENT(s32, videoGetNumberOfDevice, u32 output);
__LV2_ABSENT(s32, videoGetConfiguration, u32 output, videoConfiguration*, void* option);
__LV2_ABSENT(s32, videoConfigure, s32 output, videoConfiguration*, void* option, s32 blocking);
