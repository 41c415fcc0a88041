/* Keyboards. Cellar has none. */
#pragma once

#include <lv2/_calls.h>

#define MAX_KEYBOARDS 127
#define MAX_KB_PORT_NUM 7
#define MAX_KEYCODES 62
#define KB_RAWDAT 0x8000U
#define KB_KEYPAD 0x4000U

typedef enum { KB_RMODE_INPUTCHAR, KB_RMODE_PACKET } KbRmode;
typedef enum { KB_CODETYPE_RAW, KB_CODETYPE_ASCII } KbCodeType;
typedef enum { KB_MAPPING_101, KB_MAPPING_106, KB_MAPPING_106_KANA } KbMapping;

typedef struct KbLed {
    union {
        u32 leds;
        struct {
            u32 reserved : 27, kana : 1, compose : 1, scroll_lock : 1, caps_lock : 1, num_lock : 1;
        } _KbLedS;
    } _KbLedU;
} KbLed;

typedef struct KbMkey {
    union {
        u32 mkeys;
        struct {
            u32 reserved : 24, r_win : 1, r_alt : 1, r_shift : 1, r_ctrl : 1, l_win : 1, l_alt : 1, l_shift : 1,
                l_ctrl : 1;
        } _KbMkeyS;
    } _KbMkeyU;
} KbMkey;

typedef struct KbData {
    KbLed led;
    KbMkey mkey;
    s32 nb_keycode;
    u16 keycode[MAX_KEYCODES];
} KbData;

typedef struct KbInfo {
    u32 max, connected, info;
    u8 status[MAX_KEYBOARDS];
} KbInfo;

typedef struct KbConfig {
    u32 mapping, rmode, codetype;
} KbConfig;

__LV2_ABSENT(s32, ioKbInit, u32 most);
__LV2_ABSENT(s32, ioKbEnd, void);
__LV2_ABSENT(s32, ioKbGetInfo, KbInfo*);
__LV2_ABSENT(s32, ioKbGetConfiguration, u32 port, KbConfig*);
__LV2_ABSENT(s32, ioKbRead, u32 port, KbData*);
__LV2_ABSENT(s32, ioKbClearBuf, u32 port);
__LV2_ABSENT(s32, ioKbSetReadMode, u32 port, KbRmode);
__LV2_ABSENT(s32, ioKbSetCodeType, u32 port, KbCodeType);
__LV2_ABSENT(s32, ioKbSetLEDStatus, u32 port, KbLed);
__LV2_ABSENT(u16, ioKbCnvRawCode, KbMapping, KbMkey, KbLed, u16 code);
