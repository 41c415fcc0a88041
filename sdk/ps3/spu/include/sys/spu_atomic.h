/* Atomic operations on 32 and 64 bits of main memory. `line` is 128 aligned bytes to work in. */
#pragma once

#include <spu_intrinsics.h>
#include <spu_mfcio.h>
#include <stdint.h>

/* Returns the old value. Stores `result`, unless `wanted` is false. */
#define __SPU_UPDATE(T, name, bits, wanted, result, ...)                                                               \
    static __inline__ T name##bits(T* line, uint64_t ea, ##__VA_ARGS__) {                                              \
        T old;                                                                                                         \
        do                                                                                                             \
            old = spu_atomic_lock_line##bits(line, ea);                                                                \
        while ((wanted) && spu_atomic_store_conditional##bits(line, ea, result));                                      \
        return old;                                                                                                    \
    }

#define __SPU_ATOMICS(T, bits)                                                                                         \
    static __inline__ T spu_atomic_lock_line##bits(T* line, uint64_t ea) {                                             \
        mfc_getllar(line, ea & ~127ULL, 0, 0);                                                                         \
        mfc_read_atomic_status();                                                                                      \
        spu_dsync();                                                                                                   \
        return ((volatile T*)line)[(ea & 127) / sizeof(T)];                                                            \
    }                                                                                                                  \
    /* Returns nonzero if the reservation was lost. */                                                                 \
    static __inline__ int spu_atomic_store_conditional##bits(T* line, uint64_t ea, T value) {                          \
        ((volatile T*)line)[(ea & 127) / sizeof(T)] = value;                                                           \
        spu_dsync();                                                                                                   \
        mfc_putllc(line, ea & ~127ULL, 0, 0);                                                                          \
        return mfc_read_atomic_status();                                                                               \
    }                                                                                                                  \
    __SPU_UPDATE(T, spu_atomic_nop, bits, 1, old)                                                                      \
    __SPU_UPDATE(T, spu_atomic_incr, bits, 1, old + 1)                                                                 \
    __SPU_UPDATE(T, spu_atomic_decr, bits, 1, old - 1)                                                                 \
    __SPU_UPDATE(T, spu_atomic_test_and_decr, bits, old != 0, old - 1)                                                 \
    __SPU_UPDATE(T, spu_atomic_add, bits, 1, old + value, T value)                                                     \
    __SPU_UPDATE(T, spu_atomic_sub, bits, 1, old - value, T value)                                                     \
    __SPU_UPDATE(T, spu_atomic_or, bits, 1, old | value, T value)                                                      \
    __SPU_UPDATE(T, spu_atomic_and, bits, 1, (old & value), T value)                                                   \
    __SPU_UPDATE(T, spu_atomic_store, bits, 1, value, T value)                                                         \
    __SPU_UPDATE(T, __spu_swap_if, bits, old == expected, value, T expected, T value)                                  \
    /* Unlike the others, and as in PSL1GHT, this returns the new value when it succeeds. */                           \
    static __inline__ T spu_atomic_compare_and_swap##bits(T* line, uint64_t ea, T expected, T value) {                 \
        T old = __spu_swap_if##bits(line, ea, expected, value);                                                        \
        return old == expected ? value : old;                                                                          \
    }

__SPU_ATOMICS(uint32_t, 32)
__SPU_ATOMICS(uint64_t, 64)
