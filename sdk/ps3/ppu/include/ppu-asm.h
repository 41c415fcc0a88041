/* Registers in memory, the time base, and byte order. */
#pragma once

#include <ppu-types.h>
#if __has_include(<ppu_intrinsics.h>)
#include <ppu_intrinsics.h>
#endif

#define PPU_ALIGNMENT 8

#define __get_addr32(address) ((u32)(u64)(address))
/* Cellar's firmware calls no function of the program, so no narrow descriptor lies behind the wide one. */
#define __get_opd32(function) ((u64)(function))
#define __build_opd32(wide, narrow) __narrow_descriptor((const opd64*)(wide), (opd32*)(narrow))

static __inline__ u32 __narrow_descriptor(const opd64* __wide, opd32* __narrow) {
    __narrow->func = __get_addr32(__wide->func);
    __narrow->rtoc = __get_addr32(__wide->rtoc);
    return __get_addr32(__narrow);
}

#define __PPU_ACCESS(bits)                                                                                             \
    static __inline__ u##bits __ordered_read##bits(u64 __address) {                                                    \
        u##bits __value = *(vu##bits*)__address;                                                                       \
        __asm__ __volatile__("sync" ::: "memory");                                                                     \
        return __value;                                                                                                \
    }                                                                                                                  \
    static __inline__ void __ordered_write##bits(u64 __address, u##bits __value) {                                     \
        __asm__ __volatile__("" ::: "memory");                                                                         \
        *(vu##bits*)__address = __value;                                                                               \
        __asm__ __volatile__("eieio" ::: "memory");                                                                    \
    }
__PPU_ACCESS(8)
__PPU_ACCESS(16)
__PPU_ACCESS(32)
__PPU_ACCESS(64)

#define __read8(address) __ordered_read8((u64)(address))
#define __read16(address) __ordered_read16((u64)(address))
#define __read32(address) __ordered_read32((u64)(address))
#define __read64(address) __ordered_read64((u64)(address))
#define __write8(address, value) __ordered_write8((u64)(address), value)
#define __write16(address, value) __ordered_write16((u64)(address), value)
#define __write32(address, value) __ordered_write32((u64)(address), value)
#define __write64(address, value) __ordered_write64((u64)(address), value)

#define __gettime() ((unsigned long long)__builtin_ppc_get_timebase())

static __inline__ u16 bswap16(u16 __value) { return __builtin_bswap16(__value); }
static __inline__ u32 bswap32(u32 __value) { return __builtin_bswap32(__value); }
static __inline__ unsigned long long bswap64(u64 __value) { return __builtin_bswap64(__value); }
