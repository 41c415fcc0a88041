/* The numbers and handles of lv2's interface. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/types.h>

#define __PPU_TYPE(type, name)                                                                                         \
    typedef type name;                                                                                                 \
    typedef volatile type v##name
__PPU_TYPE(uint8_t, u8);
__PPU_TYPE(uint16_t, u16);
__PPU_TYPE(uint32_t, u32);
__PPU_TYPE(uint64_t, u64);
__PPU_TYPE(int8_t, s8);
__PPU_TYPE(int16_t, s16);
__PPU_TYPE(int32_t, s32);
__PPU_TYPE(int64_t, s64);
__PPU_TYPE(float, f32);
__PPU_TYPE(double, f64);

typedef u32 sys_pid_t, sys_program_segment_t, sys_overlay_t;
typedef u32 sys_addr_t, sys_mem_id_t, sys_mem_addr_t, sys_mem_container_t;
typedef u32 sys_raw_spu_t, sys_spu_group_t, sys_spu_thread_t;
typedef u32 sys_interrupt_tag_t, sys_hw_thread_t, sys_interrupt_thread_handle_t, sys_interrupt_handler_handle_t;
typedef u32 sys_cond_t, sys_sem_t, sys_event_queue_t, sys_event_port_t;
typedef s32 sys_mutex_t;
typedef u64 sys_ppu_thread_t, sys_ppu_thread_icontext_t, sys_irqoutlet_id_t, sys_ipc_key_t;
typedef s64 system_time_t;

/* A function's address is that of its descriptor. The firmware's are the narrow kind. */
typedef struct _opd64 {
    void *func, *rtoc;
    u64 zero;
} opd64;
typedef struct _opd32 {
    u32 func, rtoc;
} opd32;

typedef union _ieee32 {
    u32 u;
    f32 f;
} ieee32;
typedef union _ieee64 {
    u64 u;
    f64 d;
} ieee64;

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

/* Makes a pointer four bytes wide, as lv2's and an SPU's are. Only GCC with Cellar's plugin can. */
#define ATTRIBUTE_PRXPTR __attribute__((mode(SI)))

#define SPU_ALIGNMENT 128
#define SPU_ALIGNSIZE(size) (((size) + 127) & ~127)

/* Declares `name`, a pointer to `count` aligned elements on the stack. */
#define STACK_ALIGN(type, name, count, alignment)                                                                      \
    u8 __room_##name[sizeof(type) * (count) + 2 * (alignment)];                                                        \
    type* name = (type*)(((u64)__room_##name + (alignment) - 1) & -(u64)(alignment))
