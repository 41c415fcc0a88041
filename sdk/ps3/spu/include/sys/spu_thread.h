/* What an SPU thread asks of lv2. A thread must end by one of the two exits, and not by returning from main. */
#pragma once

#include <sys/cdefs.h>

/* The DMA of a group's threads finds thread n at SPU_THREAD_BASE + n * SPU_THREAD_OFFSET. */
#define SPU_THREAD_BASE 0xF0000000ULL
#define SPU_THREAD_OFFSET 0x00100000ULL
#define SPU_THREAD_Sig_Notify_1 0x5400C
#define SPU_THREAD_Sig_Notify_2 0x5C00C

__BEGIN_DECLS
void spu_thread_exit(int status);
void spu_thread_group_exit(int status);
void spu_thread_group_yield(void);
__END_DECLS
