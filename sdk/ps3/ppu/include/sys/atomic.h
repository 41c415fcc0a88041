/* Atomic counters: sysAtomicAdd and its kin for atomic_t, and sysAtomic64Add and its kin for atomic64_t. */
#pragma once

#include <ppu-types.h>

#define xchg(place, value) __atomic_exchange_n(place, value, __ATOMIC_SEQ_CST)
#define cmpxchg(place, expected, value) __sync_val_compare_and_swap(place, expected, value)

/* clang-format off */
#define __LV2_COUNTER(f, A, T, Signed) \
    typedef struct { volatile T counter; } A; \
    static __inline__ T f##Read(const A* v) { return v->counter; } \
    static __inline__ void f##Set(A* v, T n) { v->counter = n; } \
    static __inline__ T f##Swap(A* v, T n) { return xchg(&v->counter, n); } \
    static __inline__ T f##CompareAndSwap(A* v, T old, T n) { return cmpxchg(&v->counter, old, n); } \
    static __inline__ T f##AddReturn(T n, A* v) { return __sync_add_and_fetch(&v->counter, n); } \
    static __inline__ T f##SubReturn(T n, A* v) { return f##AddReturn(-n, v); } \
    static __inline__ T f##IncReturn(A* v) { return f##AddReturn(1, v); } \
    static __inline__ T f##DecReturn(A* v) { return f##SubReturn(1, v); } \
    static __inline__ void f##Add(T n, A* v) { f##AddReturn(n, v); } \
    static __inline__ void f##Sub(T n, A* v) { f##SubReturn(n, v); } \
    static __inline__ void f##Inc(A* v) { f##IncReturn(v); } \
    static __inline__ void f##Dec(A* v) { f##DecReturn(v); } \
    static __inline__ int f##AddNegative(T n, A* v) { return (Signed)f##AddReturn(n, v) < 0; } \
    static __inline__ int f##SubAndTest(T n, A* v) { return !f##SubReturn(n, v); } \
    static __inline__ int f##IncAndTest(A* v) { return !f##IncReturn(v); } \
    static __inline__ int f##DecAndTest(A* v) { return !f##DecReturn(v); } \
    static __inline__ u32 f##AddUnless(A* v, T n, T barred) { \
        T old; \
        do old = v->counter; while (old != barred && f##CompareAndSwap(v, old, old + n) != old); \
        return old != barred; \
    } \
    static __inline__ u32 f##IncNotZero(A* v) { return f##AddUnless(v, 1, 0); } \
    /* Returns one less than the old value, whether or not it stored that. */ \
    static __inline__ T f##DecIfPositive(A* v) { \
        T old; \
        do old = v->counter; while ((Signed)old > 0 && f##CompareAndSwap(v, old, old - 1) != old); \
        return old - 1; \
    }
/* clang-format on */

__LV2_COUNTER(sysAtomic, atomic_t, u32, s32)
__LV2_COUNTER(sysAtomic64, atomic64_t, u64, s64)
