/* DMA that checks its arguments, and halts if they break its rules. With SPU_DMA_ASSERT_VERBOSE it first prints them
   by spu_printf; with NO_SPU_DMA_ASSERT it does not check. A final `b` or `f` in a name adds a barrier or a fence. */
#pragma once

#include <spu_intrinsics.h>
#include <spu_mfcio.h>
#include <stdint.h>

#define MAX_DMA_BLOCK_SIZE 16384
/* The place in the quadword at `ls` that a small transfer of `ea` must use. */
#define spu_dma_ea2ls(ea, ls) ((void*)((uintptr_t)(ls) + ((uint32_t)(ea) & 15)))

typedef mfc_list_element_t spu_dma_list_element;

#if defined NO_SPU_DMA_ASSERT
#define spu_dma_assert(holds, ...) ((void)0)
#elif defined SPU_DMA_ASSERT_VERBOSE
#include <sys/spu_printf.h>
#define spu_dma_assert(holds, ...) ((holds) ? (void)0 : (spu_printf("spu_dma_assert: " __VA_ARGS__), spu_hcmpeq(0, 0)))
#else
#define spu_dma_assert(holds, ...) spu_hcmpeq((int)(holds), 0)
#endif

#define __SPU_DMA_CHECK(ls, ea, size, tag, holds)                                                                      \
    spu_dma_assert((holds) && (tag) < 32, "ls %#x, ea %#llx, size %u, tag %u\n", (uintptr_t)(ls), (uint64_t)(ea),      \
                   size, tag)
#define __SPU_ALIGNED(ls, ea, bytes) (((uintptr_t)(ls) | (uintptr_t)(ea)) % (bytes) == 0)
#define spu_dma_large_assert(ls, ea, tag) __SPU_DMA_CHECK(ls, ea, 0, tag, __SPU_ALIGNED(ls, ea, 16))
#define spu_dma_normal_assert(ls, ea, size, tag)                                                                       \
    __SPU_DMA_CHECK(ls, ea, size, tag, __SPU_ALIGNED(ls, (ea) | (size), 16) && (size) <= MAX_DMA_BLOCK_SIZE)
#define spu_dma_small_assert(ls, ea, size, tag)                                                                        \
    __SPU_DMA_CHECK(ls, ea, size, tag,                                                                                 \
                    ((uintptr_t)(ls) ^ (uintptr_t)(ea)) % 16 == 0 && (size) - 1U < 8 &&                                \
                        (((uintptr_t)(ls) | (size)) & ((size) - 1)) == 0)
#define spu_dma_list_assert(ls, ea, list, size, tag)                                                                   \
    __SPU_DMA_CHECK(ls, ea, size, tag,                                                                                 \
                    __SPU_ALIGNED(ls, ea, 16) && __SPU_ALIGNED(list, size, 8) && (size) <= MAX_DMA_BLOCK_SIZE)
#define spu_dma_putqlluc_assert(ls, ea, tag) __SPU_DMA_CHECK(ls, ea, 128, tag, __SPU_ALIGNED(ls, ea, 128))
#define spu_dma_atomic_assert(ls, ea) spu_dma_putqlluc_assert(ls, ea, 0)

/* Any size: whole quadwords first, then the rest in falling powers of two, which keeps each piece aligned. */
static __inline__ void spu_dma_large_cmd(uintptr_t ls, uint64_t ea, uint32_t size, uint32_t tag, uint32_t command) {
    while (size) {
        uint32_t piece = size > MAX_DMA_BLOCK_SIZE ? MAX_DMA_BLOCK_SIZE : size & ~15U;
        if (!piece)
            piece = 0x80000000U >> __builtin_clz(size);
        __mfc_command((void*)ls, ea, piece, tag, command);
        ls += piece, ea += piece, size -= piece;
    }
}

#define __SPU_DMA(name, Local, command)                                                                                \
    __SPU_INLINE void spu_dma_##name(Local* ls, uint64_t ea, uint32_t size, uint32_t tag, uint32_t tid,                \
                                     uint32_t rid) {                                                                   \
        spu_dma_normal_assert(ls, ea, size, tag);                                                                      \
        __MFC_DMA(command, ls, ea, size, tag, tid, rid);                                                               \
    }                                                                                                                  \
    __SPU_INLINE void spu_dma_small_##name(Local* ls, uint64_t ea, uint32_t size, uint32_t tag, uint32_t tid,          \
                                           uint32_t rid) {                                                             \
        spu_dma_small_assert(ls, ea, size, tag);                                                                       \
        __MFC_DMA(command, ls, ea, size, tag, tid, rid);                                                               \
    }                                                                                                                  \
    __SPU_INLINE void spu_dma_large_##name(Local* ls, uint64_t ea, uint32_t size, uint32_t tag, uint32_t tid,          \
                                           uint32_t rid) {                                                             \
        spu_dma_large_assert(ls, ea, tag);                                                                             \
        spu_dma_large_cmd((uintptr_t)ls, ea, size, tag, MFC_CMD_WORD(tid, rid, command));                              \
    }                                                                                                                  \
    __SPU_INLINE void spu_dma_list_##name(Local* ls, uint64_t ea, const spu_dma_list_element* list, uint32_t size,     \
                                          uint32_t tag, uint32_t tid, uint32_t rid) {                                  \
        spu_dma_list_assert(ls, ea, list, size, tag);                                                                  \
        __MFC_LIST((command) | MFC_LIST_ENABLE, ls, ea, list, size, tag, tid, rid);                                    \
    }
__SPU_DMA(get, volatile void, MFC_GET_CMD)
__SPU_DMA(getb, volatile void, MFC_GETB_CMD)
__SPU_DMA(getf, volatile void, MFC_GETF_CMD)
__SPU_DMA(put, const volatile void, MFC_PUT_CMD)
__SPU_DMA(putb, const volatile void, MFC_PUTB_CMD)
__SPU_DMA(putf, const volatile void, MFC_PUTF_CMD)

#define __SPU_DMA_LINE(name, Local)                                                                                    \
    __SPU_INLINE void spu_dma_##name(Local* ls, uint64_t ea, uint32_t tid, uint32_t rid) {                             \
        spu_dma_atomic_assert(ls, ea);                                                                                 \
        mfc_##name(ls, ea, tid, rid);                                                                                  \
    }
__SPU_DMA_LINE(getllar, volatile void)
__SPU_DMA_LINE(putllc, const volatile void)
__SPU_DMA_LINE(putlluc, const volatile void)
#define spu_dma_wait_atomic_status() mfc_read_atomic_status()

__SPU_INLINE void spu_dma_putqlluc(const volatile void* ls, uint64_t ea, uint32_t tag, uint32_t tid, uint32_t rid) {
    spu_dma_putqlluc_assert(ls, ea, tag);
    mfc_putqlluc(ls, ea, tag, tid, rid);
}

__SPU_INLINE void spu_dma_cancel_tag_status_update(void) {
    mfc_write_tag_update_immediate();
    while (!mfc_stat_tag_update()) {
    }
    mfc_read_tag_status();
}

#define __SPU_DMA_WAIT(when)                                                                                           \
    __SPU_INLINE uint32_t spu_dma_wait_tag_status_##when(uint32_t tags) {                                              \
        mfc_write_tag_mask(tags);                                                                                      \
        return mfc_read_tag_status_##when();                                                                           \
    }                                                                                                                  \
    __SPU_INLINE uint32_t spu_dma_cancel_and_wait_tag_status_##when(uint32_t tags) {                                   \
        spu_dma_cancel_tag_status_update();                                                                            \
        return spu_dma_wait_tag_status_##when(tags);                                                                   \
    }
__SPU_DMA_WAIT(immediate)
__SPU_DMA_WAIT(any)
__SPU_DMA_WAIT(all)
/* PSL1GHT's spelling. */
#define spu_cma_wait_tag_status_any spu_dma_wait_tag_status_any

__SPU_INLINE void spu_dma_and_wait(volatile void* ls, uint64_t ea, uint32_t size, uint32_t tag, uint32_t command) {
    __mfc_command(ls, ea, size, tag, command);
    spu_dma_wait_tag_status_all(1U << tag);
}

/* One number, and the wait for it. */
#define __SPU_DMA_NUMBER(name, T)                                                                                      \
    static __inline__ T __spu_dma_##name(T value, uint64_t ea, uint32_t tag, uint32_t command) {                       \
        volatile T room[16 / sizeof(T)] __attribute__((aligned(16)));                                                  \
        volatile T* place = &room[(ea & 15) / sizeof(T)];                                                              \
        spu_dma_small_assert(place, ea, sizeof(T), tag);                                                               \
        *place = value;                                                                                                \
        spu_dma_and_wait(place, ea, sizeof(T), tag, command);                                                          \
        return *place;                                                                                                 \
    }                                                                                                                  \
    __SPU_INLINE T spu_dma_get_##name(uint64_t ea, uint32_t tag, uint32_t tid, uint32_t rid) {                         \
        return __spu_dma_##name(0, ea, tag, MFC_CMD_WORD(tid, rid, MFC_GET_CMD));                                      \
    }                                                                                                                  \
    __SPU_INLINE void spu_dma_put_##name(T value, uint64_t ea, uint32_t tag, uint32_t tid, uint32_t rid) {             \
        __spu_dma_##name(value, ea, tag, MFC_CMD_WORD(tid, rid, MFC_PUT_CMD));                                         \
    }
__SPU_DMA_NUMBER(uint8, uint8_t)
__SPU_DMA_NUMBER(uint16, uint16_t)
__SPU_DMA_NUMBER(uint32, uint32_t)
__SPU_DMA_NUMBER(uint64, uint64_t)
