#pragma once

#include <lv2/_calls.h>

#define RANDOM_NUMBER_MAX_SIZE 4096

__LV2_FIRMWARE(0x71a8472a, u32, sysGetRandomNumber, void* bytes, u64 size);
