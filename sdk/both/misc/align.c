#include <libmisc.h>
#include <malloc_align.h>

void* malloc_align(size_t size, unsigned log2_align) { return _malloc_align(size, log2_align); }
void* calloc_align(size_t count, size_t size, unsigned log2_align) { return _calloc_align(count, size, log2_align); }
void* realloc_align(void* block, size_t size, unsigned log2_align) { return _realloc_align(block, size, log2_align); }
void free_align(void* block) { _free_align(block); }
