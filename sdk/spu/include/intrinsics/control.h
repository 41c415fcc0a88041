/* Stops, halts, interrupts, synchronisation and special registers. */

#define spu_stop si_stop
#define spu_sync si_sync
#define spu_sync_c si_syncc
#define spu_dsync si_dsync
#define spu_mfspr(number) si_to_uint(si_mfspr(number))
#define spu_mtspr(number, value) si_mtspr(number, si_from_uint(value))

__SPU_INLINE vec_uint4 spu_mffpscr(void) { return (vec_uint4)si_fscrrd(); }
#define spu_mtfpscr(...) si_fscrwr((qword)(__VA_ARGS__))

#define spu_bisled(function) si_bisled(si_from_uint((unsigned)(function)))
#define spu_bisled_d(function) si_bisledd(si_from_uint((unsigned)(function)))
#define spu_bisled_e(function) si_bislede(si_from_uint((unsigned)(function)))

/* clang-format off */

__SPU_INLINE void spu_hcmpeq(int __a, int __b) { si_heq(si_from_int(__a), si_from_int(__b)); }

/* The first operand decides whether the comparison is signed. */
#define __SPU_HALT_IF_GREATER(S, op) \
    __SPU_OVERLOAD void spu_hcmpgt(S __a, int __b) { op(si_from_int(__a), si_from_int(__b)); }
__SPU_HALT_IF_GREATER(int, si_hgt)
__SPU_HALT_IF_GREATER(long, si_hgt)
__SPU_HALT_IF_GREATER(unsigned, si_hlgt)
__SPU_HALT_IF_GREATER(unsigned long, si_hlgt)

/* Only an indirect branch can turn interrupts on or off, so these branch to the next instruction. */
#define __SPU_SET_INTERRUPTS(name, branch) \
    __SPU_INLINE void name(void) { \
        unsigned __next; \
        __asm__ __volatile__("brsl %0,.+4\n\tai %0,%0,8\n\t" branch " %0" : "=r"(__next) : : "memory"); \
    }
__SPU_SET_INTERRUPTS(spu_idisable, "bid")
__SPU_SET_INTERRUPTS(spu_ienable, "bie")

/* clang-format on */
