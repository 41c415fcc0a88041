/* The types and constants of libspe2. Layouts and values are those that existing executables were built with. */
#pragma once

#include "cbea_map.h"

#include <limits.h>

/* An SPU executable in main memory, from ppu-embedspu or spe_image_open. */
typedef struct spe_program_handle {
    unsigned int handle_size;
    void* elf_image;
    /* The contents of the program's .toe section: the addresses behind its _EAR_ symbols. May be null. */
    void* toe_shadow;
} spe_program_handle_t;

struct spe_context {
    /* The program that was last loaded. */
    spe_program_handle_t handle;
    struct spe_context_base_priv* base_private;
    struct spe_context_event_priv* event_private;
};
typedef struct spe_context* spe_context_ptr_t;

struct spe_gang_context {
    struct spe_gang_context_base_priv* base_private;
    struct spe_gang_context_event_priv* event_private;
};
typedef struct spe_gang_context* spe_gang_context_ptr_t;

/* Flags of spe_context_create. */
#define SPE_CFG_SIGNOTIFY1_OR 0x10
#define SPE_CFG_SIGNOTIFY2_OR 0x20
#define SPE_MAP_PS 0x40
#define SPE_ISOLATE 0x80
#define SPE_ISOLATE_EMULATE 0x100
#define SPE_EVENTS_ENABLE 0x1000
#define SPE_AFFINITY_MEMORY 0x2000
#define SPE_NOSCHED 0x4000

/* The entry point and flags of spe_context_run. */
#define SPE_DEFAULT_ENTRY UINT_MAX
#define SPE_RUN_USER_REGS 1
#define SPE_NO_CALLBACKS 2

typedef struct spe_stop_info {
    unsigned int stop_reason;
    union {
        int spe_exit_code;
        int spe_signal_code;
        int spe_runtime_error;
        int spe_runtime_exception;
        int spe_runtime_fatal;
        int spe_callback_error;
        int spe_isolation_error;
        void* __reserved_ptr;
        __extension__ unsigned long long __reserved_u64;
    } result;
    int spu_status;
} spe_stop_info_t;

/* Values of stop_reason, in the order of the results above. */
#define SPE_EXIT 1
#define SPE_STOP_AND_SIGNAL 2
#define SPE_RUNTIME_ERROR 3
#define SPE_RUNTIME_EXCEPTION 4
#define SPE_RUNTIME_FATAL 5
#define SPE_CALLBACK_ERROR 6
#define SPE_ISOLATION_ERROR 7

/* Bits of spu_status and spe_runtime_error. */
#define SPE_SPU_STOPPED_BY_STOP 0x02
#define SPE_SPU_HALT 0x04
#define SPE_SPU_WAITING_ON_CHANNEL 0x08
#define SPE_SPU_SINGLE_STEP 0x10
#define SPE_SPU_INVALID_INSTR 0x20
#define SPE_SPU_INVALID_CHANNEL 0x40

/* Values of spe_runtime_exception. */
#define SPE_DMA_ALIGNMENT 0x008
#define SPE_DMA_SEGMENTATION 0x020
#define SPE_DMA_STORAGE 0x040
#define SPE_INVALID_DMA 0x800

#define SIGSPE SIGURG

typedef union spe_event_data {
    void* ptr;
    unsigned int u32;
    __extension__ unsigned long long u64;
} spe_event_data_t;

typedef struct spe_event_unit {
    unsigned int events;
    spe_context_ptr_t spe;
    spe_event_data_t data;
} spe_event_unit_t;

typedef void* spe_event_handler_ptr_t;
typedef int spe_event_handler_t;

#define SPE_EVENT_OUT_INTR_MBOX 1
#define SPE_EVENT_IN_MBOX 2
#define SPE_EVENT_TAG_GROUP 4
#define SPE_EVENT_SPE_STOPPED 8
#define SPE_EVENT_ALL_EVENTS 15

/* How long mailbox calls and spe_mfcio_tag_status_read wait. */
#define SPE_MBOX_ALL_BLOCKING 1
#define SPE_MBOX_ANY_BLOCKING 2
#define SPE_MBOX_ANY_NONBLOCKING 3
#define SPE_TAG_ALL 1
#define SPE_TAG_ANY 2
#define SPE_TAG_IMMEDIATE 3

#define SPE_SIG_NOTIFY_REG_1 1
#define SPE_SIG_NOTIFY_REG_2 2

enum ps_area { SPE_MSSYNC_AREA, SPE_MFC_COMMAND_AREA, SPE_CONTROL_AREA, SPE_SIG_NOTIFY_1_AREA, SPE_SIG_NOTIFY_2_AREA };

#define SPE_CALLBACK_NEW 1
#define SPE_CALLBACK_UPDATE 2

/* Questions for spe_cpu_info_get, and the answers to the last. */
#define SPE_COUNT_PHYSICAL_CPU_NODES 1
#define SPE_COUNT_PHYSICAL_SPES 2
#define SPE_COUNT_USABLE_SPES 3
#define SPE_CPU_TYPE 4
#define SPE_CPU_IS_CELLBE 1
#define SPE_CPU_IS_CELLEDP 2
