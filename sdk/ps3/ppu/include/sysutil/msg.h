/* Dialogs. Cellar has none. */
#pragma once

#include <lv2/_calls.h>

/* clang-format off */
enum { MSG_PROGRESSBAR_INDEX0, MSG_PROGRESSBAR_INDEX1 };
typedef enum { MSG_DIALOG_ERROR, MSG_DIALOG_NORMAL, MSG_DIALOG_MUTE_ON, MSG_DIALOG_BKG_INVISIBLE = 4,
               MSG_DIALOG_BTN_TYPE_YESNO = 0x10, MSG_DIALOG_BTN_TYPE_OK = 0x20, MSG_DIALOG_DISABLE_CANCEL_ON = 0x80,
               MSG_DIALOG_DEFAULT_CURSOR_NO = 0x100, MSG_DIALOG_SINGLE_PROGRESSBAR = 0x1000,
               MSG_DIALOG_DOUBLE_PROGRESSBAR = 0x2000 } msgType;
typedef enum { MSG_DIALOG_BTN_NONE = -1, MSG_DIALOG_BTN_INVALID, MSG_DIALOG_BTN_OK, MSG_DIALOG_BTN_YES = 1,
               MSG_DIALOG_BTN_NO, MSG_DIALOG_BTN_ESCAPE } msgButton;
/* clang-format on */

typedef void (*msgDialogCallback)(msgButton, void* data);

__LV2_ABSENT(s32, msgDialogOpen, msgType, const char* text, msgDialogCallback, void* data, void*);
__LV2_ABSENT(s32, msgDialogOpen2, msgType, const char* text, msgDialogCallback, void* data, void*);
__LV2_ABSENT(s32, msgDialogOpenErrorCode, u32 code, msgDialogCallback, void* data, void*);
__LV2_ABSENT(s32, msgDialogClose, f32 milliseconds);
__LV2_ABSENT(s32, msgDialogAbort, void);
__LV2_ABSENT(s32, msgDialogProgressBarSetMsg, u32 bar, const char* text);
__LV2_ABSENT(s32, msgDialogProgressBarInc, u32 bar, u32 percent);
__LV2_ABSENT(s32, msgDialogProgressBarReset, u32 bar);
