/* Mice. Cellar has none. */
#pragma once

#include <lv2/_calls.h>

#define MAX_MICE 127
#define MOUSE_MAX_DATA_LIST 8

typedef struct _mouse_info {
    u32 max, connected, info;
    u16 vendor_id[MAX_MICE], product_id[MAX_MICE];
    u8 status[MAX_MICE];
} mouseInfo;

typedef struct _mouse_data {
    u8 update, buttons;
    s8 x_axis, y_axis, wheel, tilt;
} mouseData;

typedef struct _mouse_data_list {
    u32 count;
    mouseData list[MOUSE_MAX_DATA_LIST];
} mouseDataList;

__LV2_ABSENT(s32, ioMouseInit, u32 most);
__LV2_ABSENT(s32, ioMouseEnd, void);
__LV2_ABSENT(s32, ioMouseGetInfo, mouseInfo*);
__LV2_ABSENT(s32, ioMouseGetData, u32 port, mouseData*);
__LV2_ABSENT(s32, ioMouseGetDataList, u32 port, mouseDataList*);
__LV2_ABSENT(s32, ioMouseClearBuf, u32 port);
