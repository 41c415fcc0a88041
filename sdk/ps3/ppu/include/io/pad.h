/* Controllers. Cellar has none. */
#pragma once

#include <lv2/_calls.h>

#define MAX_PADS 127
#define MAX_PAD_CODES 64
#define MAX_PORT_NUM 7
#define MAX_PAD_CAPABILITY_INFO 32
#define MAX_PAD_ACTUATOR 2

/* clang-format off */
enum { PAD_OK, PAD_TYPE_STANDARD = 0, PAD_TYPE_REMOTE = 4, PAD_TYPE_LDD };
enum { PAD_PRESS_MODE_OFF, PAD_PRESS_MODE_ON, PAD_SENSOR_MODE_OFF = 0, PAD_SENSOR_MODE_ON };
enum { PAD_SETTINGS_PRESS_OFF, PAD_SETTINGS_SENSOR_OFF = 0, PAD_SETTINGS_PRESS_ON = 2, PAD_SETTINGS_SENSOR_ON = 4 };
enum { PAD_CTRL_SELECT = 1, PAD_CTRL_L3 = 2, PAD_CTRL_R3 = 4, PAD_CTRL_START = 8, PAD_CTRL_UP = 16, PAD_CTRL_RIGHT = 32,
       PAD_CTRL_DOWN = 64, PAD_CTRL_LEFT = 128, PAD_CTRL_L2 = 1, PAD_CTRL_R2 = 2, PAD_CTRL_L1 = 4, PAD_CTRL_R1 = 8,
       PAD_CTRL_TRIANGLE = 16, PAD_CTRL_CIRCLE = 32, PAD_CTRL_CROSS = 64, PAD_CTRL_SQUARE = 128 };
enum { PAD_BUTTON_OFFSET_DIGITAL1 = 2, PAD_BUTTON_OFFSET_DIGITAL2, PAD_BUTTON_OFFSET_ANALOG_RIGHT_X,
       PAD_BUTTON_OFFSET_ANALOG_RIGHT_Y, PAD_BUTTON_OFFSET_ANALOG_LEFT_X, PAD_BUTTON_OFFSET_ANALOG_LEFT_Y };
/* clang-format on */

typedef struct _pad_info {
    u32 max, connected, info;
    u16 vendor_id[MAX_PADS], product_id[MAX_PADS];
    u8 status[MAX_PADS];
} padInfo;

typedef struct _pad_info2 {
    u32 max, connected, info;
    u32 port_status[MAX_PORT_NUM], port_setting[MAX_PORT_NUM], device_capability[MAX_PORT_NUM],
        device_type[MAX_PORT_NUM];
} padInfo2;

typedef struct _pad_data {
    s32 len;
    __extension__ union {
        u16 button[MAX_PAD_CODES];
        struct {
            u16 zeroes, : 8, seven : 4, halflen : 4;
            u16 : 8, BTN_LEFT : 1, BTN_DOWN : 1, BTN_RIGHT : 1, BTN_UP : 1, BTN_START : 1, BTN_R3 : 1, BTN_L3 : 1,
                BTN_SELECT : 1;
            u16 : 8, BTN_SQUARE : 1, BTN_CROSS : 1, BTN_CIRCLE : 1, BTN_TRIANGLE : 1, BTN_R1 : 1, BTN_L1 : 1,
                BTN_R2 : 1, BTN_L2 : 1;
            u16 ANA_R_H, ANA_R_V, ANA_L_H, ANA_L_V, PRE_RIGHT, PRE_LEFT, PRE_UP, PRE_DOWN;
            u16 PRE_TRIANGLE, PRE_CIRCLE, PRE_CROSS, PRE_SQUARE, PRE_L1, PRE_R1, PRE_L2, PRE_R2;
            u16 SENSOR_X, SENSOR_Y, SENSOR_Z, SENSOR_G, BTN_BDLEN, BTN_BDCODE;
        };
    };
} padData;

typedef struct _pad_act_param {
    u8 small_motor, large_motor, reserved[6];
} padActParam;

__LV2_ABSENT(s32, ioPadInit, u32 most);
__LV2_ABSENT(s32, ioPadEnd, void);
__LV2_ABSENT(s32, ioPadGetInfo, padInfo*);
__LV2_ABSENT(s32, ioPadGetInfo2, padInfo2*);
__LV2_ABSENT(s32, ioPadGetData, u32 port, padData*);
__LV2_ABSENT(s32, ioPadGetDataExtra, u32 port, u32* type, padData*);
__LV2_ABSENT(s32, ioPadClearBuf, u32 port);
__LV2_ABSENT(s32, ioPadSetPortSetting, u32 port, u32 setting);
__LV2_ABSENT(s32, ioPadSetPressMode, u32 port, u32 mode);
__LV2_ABSENT(s32, ioPadSetSensorMode, u32 port, u32 mode);
__LV2_ABSENT(u32, ioPadSetActDirect, u32 port, padActParam*);
