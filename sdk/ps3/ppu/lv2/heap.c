// First fit, from a list of free blocks in the order of their addresses, so that neighbours can merge.
#include <lv2/spinlock.h>
#include <sys/heap.h>

// A block in use keeps this header too, with `next` pointing to itself.
struct _heap_block_t {
    uintptr_t size;
    heap_block* next;
};

enum { unit = sizeof(heap_block) };

static uintptr_t round_up(uintptr_t value, uintptr_t step) { return (value + step - 1) / step * step; }
static uintptr_t end_of(const heap_block* block) { return (uintptr_t)block + block->size; }

// Leaves `block` ending at `address`, and returns the rest, which follows it in the list.
static heap_block* split(heap_block* block, uintptr_t address) {
    heap_block* rest = (heap_block*)address;
    *rest = (heap_block){end_of(block) - address, block->next};
    *block = (heap_block){address - (uintptr_t)block, rest};
    return rest;
}

static void merge_with_next(heap_block* block) {
    if (block && block->next && end_of(block) == (uintptr_t)block->next)
        *block = (heap_block){block->size + block->next->size, block->next->next};
}

uintptr_t heapInit(heap_cntrl* heap, void* memory, uintptr_t size) {
    const uintptr_t begin = round_up((uintptr_t)memory, unit), end = ((uintptr_t)memory + size) / unit * unit;
    *heap = (heap_cntrl){0};
    sysSpinlockInitialize(&heap->lock);
    if (end <= begin + unit)
        return 0;
    heap->heap_begin = begin, heap->heap_end = end, heap->first_free = (heap_block*)begin;
    *heap->first_free = (heap_block){end - begin, NULL};
    return end - begin;
}

void* heapAllocateAligned(heap_cntrl* heap, uintptr_t size, uintptr_t alignment) {
    if (size > UINT32_MAX || alignment > UINT32_MAX || (alignment & (alignment - 1)))
        return NULL;
    size = round_up(size ? size : 1, unit);
    void* memory = NULL;
    sysSpinlockLock(&heap->lock);
    for (heap_block** link = &heap->first_free; *link; link = &(*link)->next) {
        heap_block* block = *link;
        const uintptr_t start = round_up((uintptr_t)(block + 1), alignment > unit ? alignment : unit);
        if (start + size > end_of(block))
            continue;
        if (start > (uintptr_t)(block + 1))
            link = &block->next, block = split(block, start - unit);
        if (start + size < end_of(block))
            split(block, start + size);
        *link = block->next;
        block->next = block;
        memory = block + 1;
        break;
    }
    sysSpinlockUnlock(&heap->lock);
    return memory;
}

void* heapAllocate(heap_cntrl* heap, uintptr_t size) { return heapAllocateAligned(heap, size, 0); }

bool heapFree(heap_cntrl* heap, void* memory) {
    const uintptr_t address = (uintptr_t)memory;
    if (address <= heap->heap_begin || address >= heap->heap_end || address % unit)
        return !memory;
    heap_block *block = (heap_block*)memory - 1, *before = NULL, **link = &heap->first_free;
    sysSpinlockLock(&heap->lock);
    const bool in_use = block->next == block;
    if (in_use) {
        while (*link && *link < block)
            before = *link, link = &before->next;
        block->next = *link;
        *link = block;
        merge_with_next(block);
        merge_with_next(before);
    }
    sysSpinlockUnlock(&heap->lock);
    return in_use;
}
