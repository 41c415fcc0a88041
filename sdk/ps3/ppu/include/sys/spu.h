/* Raw SPUs, SPU threads, and their groups. */
#pragma once

#include <lv2/spu.h>
#include <ppu-asm.h>
#include <ppu-lv2.h>

/* Registers, by their offsets in problem storage. */
#define MFC_LSA 0x3004
#define MFC_EAH 0x3008
#define MFC_EAL 0x300C
#define MFC_Size 0x3010
#define MFC_Class_CMD 0x3014
#define MFC_CMD_Status 0x3014
#define MFC_QStatus 0x3104
#define Prxy_QueryType 0x3204
#define Prxy_QueryMask 0x321C
#define Prxy_TagStatus 0x322C
#define SPU_Out_MBox 0x4004
#define SPU_In_MBox 0x400C
#define SPU_MBox_Status 0x4014
#define SPU_RunCtrl 0x401C
#define SPU_Status 0x4024
#define SPU_NextPC 0x4034
#define SPU_Sig_Notify_1 0x1400C
#define SPU_Sig_Notify_2 0x1C00C

/* Where an SPU's local store and problem storage are mapped. A thread's are there only for its own group's DMA. */
#define SPU_RAW_BASE 0xE0000000ULL
#define SPU_RAW_OFFSET 0x00100000ULL
#define SPU_THREAD_BASE 0xF0000000ULL
#define SPU_THREAD_OFFSET 0x00100000ULL
#define SPU_LOCAL_OFFSET 0x00000000ULL
#define SPU_PROBLEM_OFFSET 0x00040000ULL
#define SPU_RAW_GET_BASE_OFFSET(spu) (SPU_RAW_BASE + (spu) * SPU_RAW_OFFSET)
#define SPU_RAW_GET_LOCAL_STORAGE(spu, offset) (SPU_RAW_GET_BASE_OFFSET(spu) + (offset))
#define SPU_RAW_GET_PROBLEM_STORAGE(spu, offset) SPU_RAW_GET_LOCAL_STORAGE(spu, SPU_PROBLEM_OFFSET + (offset))
#define SPU_THREAD_GET_BASE_OFFSET(spu) (SPU_THREAD_BASE + (spu) * SPU_THREAD_OFFSET)
#define SPU_THREAD_GET_LOCAL_STORAGE(spu, offset) (SPU_THREAD_GET_BASE_OFFSET(spu) + (offset))
#define SPU_THREAD_GET_PROBLEM_STORAGE(spu, offset) SPU_THREAD_GET_LOCAL_STORAGE(spu, SPU_PROBLEM_OFFSET + (offset))

#define SPU_THREAD_GROUP_TYPE_NORMAL 0
#define SPU_THREAD_GROUP_TYPE_SEQUENTIAL 1
#define SPU_THREAD_GROUP_TYPE_SYSTEM 2
#define SPU_THREAD_GROUP_TYPE_MEMORY_FROM_CONTAINER 4
#define SPU_THREAD_GROUP_JOIN_GROUP_EXIT 1
#define SPU_THREAD_GROUP_JOIN_ALL_THREADS_EXIT 2
#define SPU_THREAD_GROUP_JOIN_TERMINATED 4
#define SPU_THREAD_ATTR_NONE 0
#define SPU_THREAD_ATTR_ASYNC_INT_ENABLE 1
#define SPU_THREAD_ATTR_DEC_SYNC_TB_ENABLE 2
#define SPU_SIGNAL1_OVERWRITE 0
#define SPU_SIGNAL1_OR 1
#define SPU_SIGNAL2_OVERWRITE 0
#define SPU_SIGNAL2_OR 2

/* The kinds of event, and the `source` that each arrives with. */
#define SPU_THREAD_EVENT_USER 1
#define SPU_THREAD_EVENT_DMA 2
#define SPU_THREAD_GROUP_EVENT_RUN 1
#define SPU_THREAD_GROUP_EVENT_EXCEPTION 2
#define SPU_THREAD_GROUP_EVENT_RUN_KEY 0xFFFFFFFF53505500ULL
#define SPU_THREAD_EVENT_USER_KEY 0xFFFFFFFF53505501ULL
#define SPU_THREAD_EVENT_DMA_KEY 0xFFFFFFFF53505502ULL
#define SPU_THREAD_GROUP_EVENT_EXCEPTION_KEY 0xFFFFFFFF53505503ULL

#define SPU_EXCEPTION_NO_VALUE 0U
#define SPU_EXCEPTION_DMA_ALIGNMENT 0x1U
#define SPU_EXCEPTION_DMA_COMMAND 0x2U
#define SPU_EXCEPTION_SPU_ERROR 0x4U
#define SPU_EXCEPTION_MFC_FIR 0x8U
#define SPU_EXCEPTION_MFC_SEGMENT 0x10U
#define SPU_EXCEPTION_MFC_STORAGE 0x20U
#define SPU_EXCEPTION_STOP_CALL 0x100U
#define SPU_EXCEPTION_STOP_BREAK 0x200U
#define SPU_EXCEPTION_HALT 0x400U
#define SPU_EXCEPTION_UNKNOWN_SIGNAL 0x800U

typedef struct _sys_spu_thread_arg {
    u64 arg0, arg1, arg2, arg3;
} sysSpuThreadArgument;

/* A member, and its name in earlier releases of PSL1GHT, which most projects were written for. Initializers know
   nothing of these unions, so the warning about their braces stays off. */
#pragma GCC diagnostic ignored "-Wmissing-braces"
#define __LV2_MEMBER(member, earlier_name)                                                                             \
    __extension__ union {                                                                                              \
        member;                                                                                                        \
        u32 earlier_name;                                                                                              \
    }

typedef struct _sys_spu_thread_attr {
    __LV2_MEMBER(const char* name ATTRIBUTE_PRXPTR, nameAddress);
    __LV2_MEMBER(u32 nsize, nameSize);
    __LV2_MEMBER(u32 option, attribute);
} sysSpuThreadAttribute;

typedef struct _sys_spu_thread_group_attr {
    __LV2_MEMBER(u32 nsize, nameSize);
    __LV2_MEMBER(const char* name ATTRIBUTE_PRXPTR, nameAddress);
    __LV2_MEMBER(u32 type, groupType);
    __LV2_MEMBER(struct { sys_mem_container_t ct; } option, memContainer);
} sysSpuThreadGroupAttribute;

static __inline__ u32 __lv2_name_size(const char* __name) {
    u32 __length = 0;
    while (__name && __name[__length] && __length < 127)
        ++__length;
    return __name ? __length + 1 : 0;
}

#define __LV2_CLEAR(x) ((void)__builtin_memset(&(x), 0, sizeof(x)))
#define __LV2_NAME(x, text) ((void)((x).name = (text), (x).nsize = __lv2_name_size((x).name)))
#define sysSpuThreadArgumentInitialize(x) __LV2_CLEAR(x)
#define sysSpuThreadAttributeInitialize(x) __LV2_CLEAR(x)
#define sysSpuThreadAttributeName(x, text) __LV2_NAME(x, text)
#define sysSpuThreadAttributeOption(x, flags) ((void)((x).option = (flags)))
#define sysSpuThreadGroupAttributeInitialize(x) __LV2_CLEAR(x)
#define sysSpuThreadGroupAttributeName(x, text) __LV2_NAME(x, text)
#define sysSpuThreadGroupAttributeType(x, flags) ((void)((x).type = (flags)))
#define sysSpuThreadGroupAttributeMemoryContainer(x, container)                                                        \
    ((void)((x).type |= SPU_THREAD_GROUP_TYPE_MEMORY_FROM_CONTAINER, (x).option.ct = (container)))

__LV2_CALL(SPU_INITIALIZE, sysSpuInitialize, u32 spus, u32 raw_spus);
__LV2_CALL(SPU_IMAGE_OPEN, sysSpuImageOpen, sysSpuImage* image, const char* path);
__LV2_CALL(SPU_IMAGE_OPEN_BY_FD, sysSpuImageOpenFd, sysSpuImage* image, s32 file, u64 offset);

/* The three misspelt names in this file are PSL1GHT's. */
__LV2_CALL(SPU_CREATE, sysSpuRawCreate, sys_raw_spu_t* spu, u32* attributes);
__LV2_CALL(SPU_DESTROY, sysSpuRawDestroy, sys_raw_spu_t spu);
__LV2_CALL(SPU_CREATE_INTERRUPT_TAG, sysSpuRawCreateInterrupTag, sys_raw_spu_t spu, u32 class_id, u32 hardware_thread,
           sys_interrupt_tag_t* tag);
__LV2_CALL(SPU_SET_INT_MASK, sysSpuRawSetIntMask, sys_raw_spu_t spu, u32 class_id, u64 mask);
__LV2_CALL(SPU_GET_INT_MASK, sysSpuRawGetIntMask, sys_raw_spu_t spu, u32 class_id, u64* mask);
__LV2_CALL(SPU_SET_INT_STAT, sysSpuRawSetIntStat, sys_raw_spu_t spu, u32 class_id, u64 status);
__LV2_CALL(SPU_GET_INT_STAT, sysSpuRawGetIntStat, sys_raw_spu_t spu, u32 class_id, u64* status);
__LV2_CALL(SPU_READ_PUINT_MB, sysSpuRawReadPuintMb, sys_raw_spu_t spu, u32* value);
__LV2_CALL(SPU_SET_SPU_CFG, sysSpuRawSetConfiguration, sys_raw_spu_t spu, u32 modes);
__LV2_CALL(SPU_GET_SPU_CFG, sysSpuRawGetConfirugation, sys_raw_spu_t spu, u32* modes);
__LV2_CALL(SPU_RECOVER_PAGE_FAULT, sysSpuRawRecoverPageFault, sys_raw_spu_t spu);

__LV2_CALL(SPU_THREAD_INITIALIZE, sysSpuThreadInitialize, sys_spu_thread_t* thread, sys_spu_group_t group, u32 index,
           const sysSpuImage* image, const sysSpuThreadAttribute* attributes, const sysSpuThreadArgument* arguments);
__LV2_CALL(SPU_THREAD_SET_ARGUMENT, sysSpuThreadSetArguments, sys_spu_thread_t thread,
           const sysSpuThreadArgument* arguments);
__LV2_CALL(SPU_THREAD_GET_EXIT_STATUS, sysSpuThreadGetExitStatus, sys_spu_thread_t thread, s32* status);
__LV2_CALL(SPU_THREAD_CONNECT_EVENT, sysSpuThreadConnectEvent, sys_spu_thread_t thread, sys_event_queue_t queue,
           u32 type, u8 port);
__LV2_CALL(SPU_THREAD_DISCONNECT_EVENT, sysSpuThreadDisconnectEvent, sys_spu_thread_t thread, u32 type, u8 port);
__LV2_CALL(SPU_THREAD_BIND_QUEUE, sysSpuThreadBindQueue, sys_spu_thread_t thread, sys_event_queue_t queue, u32 number);
__LV2_CALL(SPU_THREAD_UNBIND_QUEUE, sysSpuThreadUnbindQueue, sys_spu_thread_t thread, u32 number);
__LV2_CALL(SPU_THREAD_WRITE_LS, sysSpuThreadWriteLocalStorage, sys_spu_thread_t thread, u32 address, u64 value,
           u32 size);
__LV2_CALL(SPU_THREAD_READ_LS, sysSpuThreadReadLocalStorage, sys_spu_thread_t thread, u32 address, u64* value,
           u32 size);
__LV2_CALL(SPU_THREAD_WRITE_SNR, sysSpuThreadWriteSignal, sys_spu_thread_t thread, u32 index, u32 value);
__LV2_CALL(SPU_THREAD_WRITE_SPU_MB, sysSpuThreadWriteMb, sys_spu_thread_t thread, u32 value);
__LV2_CALL(SPU_THREAD_SET_SPU_CFG, sysSpuThreadSetConfiguration, sys_spu_thread_t thread, u64 modes);
__LV2_CALL(SPU_THREAD_GET_SPU_CFG, sysSpuThreadGetConfiguration, sys_spu_thread_t thread, u64* modes);
__LV2_CALL(SPU_THREAD_RECOVER_PAGE_FAULT, sysSpuThreadRecoverPageFault, sys_spu_thread_t thread);

#define __LV2_GROUP(call, name, ...) __LV2_CALL(SPU_THREAD_GROUP_##call, name, sys_spu_group_t group, ##__VA_ARGS__)
__LV2_CALL(SPU_THREAD_GROUP_CREATE, sysSpuThreadGroupCreate, sys_spu_group_t* group, u32 threads, u32 priority,
           const sysSpuThreadGroupAttribute* attributes);
__LV2_GROUP(DESTROY, sysSpuThreadGroupDestroy);
__LV2_GROUP(START, sysSpuThreadGroupStart);
__LV2_GROUP(SUSPEND, sysSpuThreadGroupSuspend);
__LV2_GROUP(RESUME, sysSpuThreadGroupResume);
__LV2_GROUP(YIELD, sysSpuThreadGroupYield);
__LV2_GROUP(TERMINATE, sysSpuThreadGroupTerminate, u32 status);
__LV2_GROUP(JOIN, sysSpuThreadGroupJoin, u32* cause, u32* status);
__LV2_GROUP(SET_PRIORITY, sysSpuThreadGroupSetPriority, u32 priority);
__LV2_GROUP(GET_PRIORITY, sysSpuThreadGroupGetPriority, u32* priority);
__LV2_GROUP(CONNECT_EVENT, sysSpuThreadGroupConnectEvent, sys_event_queue_t queue, u32 type);
__LV2_GROUP(DISCONNECT_EVENT, sysSpuThreadGroupDisconnectEvent, u32 type);
__LV2_GROUP(CONNECT_EVENT_ALL_THREADS, sysSpuThreadGroupConnectEventAllThreads, sys_event_queue_t queue, u64 ports,
            u8* chosen);
__LV2_GROUP(DISCONNECT_EVENT_ALL_THREADS, sysSpuThreadGroupDisonnectEventAllThreads, u8 port);

#define __LV2_WINDOW(owner, storage, address)                                                                          \
    LV2_INLINE u32 sysSpu##owner##Read##storage(u32 __spu, u32 __offset) {                                             \
        return __read32(address(__spu, __offset));                                                                     \
    }                                                                                                                  \
    LV2_INLINE void sysSpu##owner##Write##storage(u32 __spu, u32 __offset, u32 __value) {                              \
        __write32(address(__spu, __offset), __value);                                                                  \
    }
__LV2_WINDOW(Raw, LocalStorage, SPU_RAW_GET_LOCAL_STORAGE)
__LV2_WINDOW(Raw, ProblemStorage, SPU_RAW_GET_PROBLEM_STORAGE)
__LV2_WINDOW(Thread, ProblemStorage, SPU_THREAD_GET_PROBLEM_STORAGE)
