// Atomic objects of more than eight bytes. An SPU has one thread, so a copy is atomic except to an interrupt handler.
#include <stddef.h>
#include <string.h>

// The real names are the compiler's builtins, which cannot be declared again.
void load(size_t size, const void* object, void* value) __asm__("__atomic_load");
void store(size_t size, void* object, const void* value) __asm__("__atomic_store");
void exchange(size_t size, char* object, const char* value, char* before) __asm__("__atomic_exchange");
_Bool compare_exchange(size_t size, void* object, void* expected,
                       const void* value) __asm__("__atomic_compare_exchange");

void load(size_t size, const void* object, void* value) { memcpy(value, object, size); }
void store(size_t size, void* object, const void* value) { memcpy(object, value, size); }

// `value` and `before` may be the same.
void exchange(size_t size, char* object, const char* value, char* before) {
    for (size_t n = 0; n < size; ++n) {
        const char old = object[n];
        object[n] = value[n];
        before[n] = old;
    }
}

_Bool compare_exchange(size_t size, void* object, void* expected, const void* value) {
    const _Bool same = memcmp(object, expected, size) == 0;
    memcpy(same ? object : expected, same ? value : object, size);
    return same;
}
