#pragma once

#include <errno.h>
#include <lv2/_calls.h>

/* The errno that means the same as one of lv2's codes. */
__LV2_C s32 lv2error(s32 code);
/* Passes a success through; for an error, sets errno and returns -1. */
__LV2_C s32 lv2errno(s32 code);
