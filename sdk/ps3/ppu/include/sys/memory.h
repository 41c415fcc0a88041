/* Pages, containers of them, and ranges of addresses to map them in. */
#pragma once

#include <lv2/memory.h>
#include <ppu-lv2.h>

#define SYS_MEMORY_PAGE_SIZE_64K 0x200ULL
#define SYS_MEMORY_PAGE_SIZE_1M 0x400ULL
#define SYS_MEMORY_PROT_READ_WRITE 0x40000ULL
#define SYS_MEMORY_PROT_READ_ONLY 0x80000ULL
#define SYS_MEMORY_ACCESS_RIGHT_RAW_SPU 1ULL
#define SYS_MEMORY_ACCESS_RIGHT_SPU_THR 2ULL
#define SYS_MEMORY_ACCESS_RIGHT_HANDLER 4ULL
#define SYS_MEMORY_ACCESS_RIGHT_PPU_THR 8ULL
#define SYS_MEMORY_ACCESS_RIGHT_ANY 0xfULL
#define SYS_MEMORY_ACCESS_RIGHT_NONE 0xf0ULL

__LV2_CALL(MEMORY_ALLOCATE, sysMemoryAllocate, size_t size, u64 flags, sys_mem_addr_t* address);
__LV2_CALL(MEMORY_FREE, sysMemoryFree, sys_mem_addr_t address);
__LV2_CALL(MEMORY_CONTAINER_CREATE, sysMemContainerCreate, sys_mem_container_t* container, size_t size);
__LV2_CALL(MEMORY_CONTAINER_DESTROY, sysMemContainerDestroy, sys_mem_container_t container);
__LV2_CALL(MEMORY_ALLOCATE_FROM_CONTAINER, sysMemAllocateFromContainer, size_t size, sys_mem_container_t container,
           u64 flags, sys_mem_addr_t* address);
__LV2_CALL(MMAPPER_ALLOCATE_ADDRESS, sysMMapperAllocateAddress, size_t size, u64 flags, size_t alignment,
           sys_mem_addr_t* range);
__LV2_CALL(MMAPPER_FREE_ADDRESS, sysMMapperFreeAddress, sys_mem_addr_t range);
__LV2_CALL(MMAPPER_SEARCH_AND_MAP, sysMMapperSearchAndMap, sys_mem_addr_t range, sys_mem_id_t memory, u64 flags,
           sys_mem_addr_t* address);
