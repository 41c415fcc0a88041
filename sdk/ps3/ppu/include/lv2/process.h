#pragma once

#include <lv2/_calls.h>

__LV2_C void sysProcessExit(int status) __attribute__((noreturn));
__LV2_FIRMWARE(0x67f9fedb, void, sysProcessExitSpawn2, const char* path, const char** argv, const char** envp,
               void* data, size_t size, int priority, u64 flags);
