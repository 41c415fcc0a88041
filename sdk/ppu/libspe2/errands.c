// An SPE shares the program's standard streams and heap, so the host leaves those parts of an assisted call to the
// program's own C library.
#include "host.h"

#include <stdlib.h>
#include <sys/mman.h>

static FILE* stream(uint64_t number) {
    return number == 0 ? stdin : number == 1 ? stdout : number == 2 ? stderr : NULL;
}

/// Waits for one byte at most, since the SPE may need no more.
static size_t get(char* text, size_t most) {
    size_t size = 0;
    while (size < most && (size == 0 || stdin->_IO_read_ptr < stdin->_IO_read_end)) {
        const int character = getc(stdin);
        if (character == EOF)
            break;
        text[size++] = (char)character;
    }
    return size;
}

static int64_t allocate_aligned(size_t alignment, size_t size) {
    void* block = NULL;
    errno = posix_memalign(&block, alignment, size);
    return (uintptr_t)block;
}

static int64_t run_errand(struct libspe_errand* errand) {
    const uint64_t* a = errand->arguments;
    switch (errand->task) {
    case libspe_task_put:
        return fwrite(errand->text, 1, a[1], stream(a[0]));
    case libspe_task_flush:
        return fflush(stream(a[0]));
    case libspe_task_set_buffering:
        return setvbuf(stream(a[0]), NULL, (int)a[1], 0);
    case libspe_task_get:
        return get(errand->text, a[0]);
    case libspe_task_unget:
        for (size_t n = a[0]; n > 0; --n)
            ungetc((unsigned char)errand->text[n - 1], stdin);
        return 0;
    case libspe_task_calloc:
        return (uintptr_t)calloc(a[0], a[1]);
    case libspe_task_free:
        free((void*)(uintptr_t)a[0]);
        return 0;
    case libspe_task_malloc:
        return (uintptr_t)malloc(a[0]);
    case libspe_task_realloc:
        return (uintptr_t)realloc((void*)(uintptr_t)a[0], a[1]);
    case libspe_task_memalign:
        return allocate_aligned(a[0], a[1]);
    case libspe_task_system_call: {
        const long result = syscall((long)a[0], (long)a[1], (long)a[2], (long)a[3], (long)a[4], (long)a[5], (long)a[6]);
        return result == -1 ? -1 : (int64_t)(unsigned long)result;
    }
    case libspe_task_shell:
        return system(a[0] ? errand->text : NULL);
    case libspe_task_shm_open:
        return shm_open(errand->text, (int)a[0], a[1]);
    case libspe_task_shm_unlink:
        return shm_unlink(errand->text);
    default:
        return fail(ENOSYS);
    }
}

int cellar_spe_assist(void* local_store, unsigned code, unsigned offset) {
    struct libspe_errand errand;
    long result = HOST(assist, local_store, code, offset, &errand, 0);
    while (result == 1) {
        errno = 0;
        errand.result = run_errand(&errand);
        errand.error = errno;
        result = HOST(assist, local_store, code, offset, &errand, 1);
    }
    return result;
}
