#pragma once

#include <lv2/_calls.h>

__LV2_FIRMWARE(0xb257540b, s32, sysMMapperAllocateMemory, size_t size, u64 flags, sys_mem_id_t* memory);
__LV2_FIRMWARE(0x70258515, s32, sysMMapperAllocateMemoryFromContainer, size_t size, sys_mem_container_t container,
               u64 flags, sys_mem_id_t* memory);
__LV2_FIRMWARE(0x409ad939, s32, sysMMapperFreeMemory, sys_mem_id_t memory);
__LV2_FIRMWARE(0xdc578057, s32, sysMMapperMapMemory, sys_mem_addr_t address, sys_mem_id_t memory, u64 flags);
__LV2_FIRMWARE(0x4643ba6e, s32, sysMMapperUnmapMemory, sys_mem_addr_t address, sys_mem_id_t* memory);
