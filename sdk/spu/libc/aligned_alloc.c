// newlib declares both of these, but leaves the second to an operating system.
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

static int power_of_two(size_t n) { return n && !(n & (n - 1)); }

void* aligned_alloc(size_t alignment, size_t size) {
    if (power_of_two(alignment))
        return memalign(alignment, size);
    errno = EINVAL;
    return NULL;
}

int posix_memalign(void** result, size_t alignment, size_t size) {
    if (!power_of_two(alignment) || alignment < sizeof(void*))
        return EINVAL;
    void* block = memalign(alignment, size);
    if (!block)
        return ENOMEM;
    *result = block;
    return 0;
}
