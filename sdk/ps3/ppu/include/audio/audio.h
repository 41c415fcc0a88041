/* Sound. Cellar has none. */
#pragma once

#include <sys/event_queue.h>

#define AUDIO_BLOCK_SAMPLES 256
#define AUDIO_BLOCK_8 8
#define AUDIO_BLOCK_16 16
#define AUDIO_BLOCK_32 32
#define AUDIO_PORT_2CH 2
#define AUDIO_PORT_8CH 8
#define AUDIO_PORT_INITLEVEL 0x1000
#define AUDIO_STATUS_READY 1
#define AUDIO_STATUS_RUN 2
#define AUDIO_STATUS_CLOSE 0x1010

typedef struct _audio_port_param {
    u64 numChannels, numBlocks, attrib;
    f32 level;
} audioPortParam;

typedef struct _audio_port_config {
    u32 readIndex, status;
    u64 channelCount, numBlocks;
    u32 portSize, audioDataStart;
} audioPortConfig;

__LV2_ABSENT(s32, audioInit, void);
__LV2_ABSENT(s32, audioQuit, void);
__LV2_ABSENT(s32, audioPortOpen, audioPortParam*, u32* port);
__LV2_ABSENT(s32, audioPortStart, u32 port);
__LV2_ABSENT(s32, audioPortStop, u32 port);
__LV2_ABSENT(s32, audioPortClose, u32 port);
__LV2_ABSENT(s32, audioGetPortConfig, u32 port, audioPortConfig*);
__LV2_ABSENT(s32, audioCreateNotifyEventQueue, sys_event_queue_t*, sys_ipc_key_t*);
__LV2_ABSENT(s32, audioSetNotifyEventQueue, sys_ipc_key_t);
__LV2_ABSENT(s32, audioRemoveNotifyEventQueue, sys_ipc_key_t);
