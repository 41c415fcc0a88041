/* The system menu and its settings. Cellar has none. */
#pragma once

#include <lv2/_calls.h>

/* clang-format off */
enum { SYSUTIL_OK, SYSUTIL_EVENT_SLOT0 = 0, SYSUTIL_EVENT_SLOT1, SYSUTIL_EVENT_SLOT2, SYSUTIL_EVENT_SLOT3 };
enum { SYSUTIL_EXIT_GAME = 0x101, SYSUTIL_DRAW_BEGIN = 0x121, SYSUTIL_DRAW_END, SYSUTIL_MENU_OPEN = 0x131,
       SYSUTIL_MENU_CLOSE };
enum { SYSUTIL_SYSTEMPARAM_ID_LANG = 0x111, SYSUTIL_SYSTEMPARAM_ID_ENTER_BUTTON_ASSIGN, SYSUTIL_SYSTEMPARAM_ID_NICKNAME,
       SYSUTIL_SYSTEMPARAM_ID_DATE_FORMAT, SYSUTIL_SYSTEMPARAM_ID_TIME_FORMAT, SYSUTIL_SYSTEMPARAM_ID_TIMEZONE,
       SYSUTIL_SYSTEMPARAM_ID_SUMMERTIME, SYSUTIL_SYSTEMPARAM_ID_CURRENT_USERNAME = 0x131 };
enum { SYSUTIL_SYSTEMPARAM_NICKNAME_SIZE = 128, SYSUTIL_SYSTEMPARAM_CURRENT_USERNAME_SIZE = 64 };
/* clang-format on */

typedef void (*sysutilCallback)(u64 status, u64 parameter, void* data);

__LV2_ABSENT(s32, sysUtilRegisterCallback, s32 slot, sysutilCallback, void* data);
__LV2_ABSENT(s32, sysUtilUnregisterCallback, s32 slot);
__LV2_ABSENT(s32, sysUtilCheckCallback, void);
__LV2_ABSENT(s32, sysUtilGetSystemParamInt, s32 id, s32* value);
__LV2_ABSENT(s32, sysUtilGetSystemParamString, s32 id, char* text, u32 size);
