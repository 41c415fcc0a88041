/* Inline versions of libmisc's functions for aligned memory. */
#ifndef _MALLOC_ALIGN_H_
#define _MALLOC_ALIGN_H_

#include <stdlib.h>
#include <string.h>

/* Just before each block. */
typedef struct {
    void* allocated;
    size_t size;
} __aligned_block;

static __inline__ void* _malloc_align(size_t size, unsigned log2_align) {
    const size_t slack = ((size_t)1 << (log2_align < 4 ? 4 : log2_align % 32)) - 1;
    char* allocated = size < (size_t)-1 - slack - sizeof(__aligned_block)
                          ? (char*)malloc(size + slack + sizeof(__aligned_block))
                          : NULL;
    __aligned_block* block = (__aligned_block*)(((size_t)allocated + sizeof(__aligned_block) + slack) & ~slack);
    if (!allocated)
        return NULL;
    block[-1].allocated = allocated;
    block[-1].size = size;
    return block;
}

static __inline__ void* _calloc_align(size_t count, size_t size, unsigned log2_align) {
    void* block = __builtin_mul_overflow(count, size, &size) ? NULL : _malloc_align(size, log2_align);
    return block ? memset(block, 0, size) : NULL;
}

static __inline__ void _free_align(void* block) {
    if (block)
        free(((__aligned_block*)block)[-1].allocated);
}

static __inline__ void* _realloc_align(void* block, size_t size, unsigned log2_align) {
    void* fresh = size ? _malloc_align(size, log2_align) : NULL;
    if (block && fresh)
        memcpy(fresh, block, ((__aligned_block*)block)[-1].size < size ? ((__aligned_block*)block)[-1].size : size);
    if (fresh || !size)
        _free_align(block);
    return fresh;
}

#endif
