// The heap grows from the end of the program towards the stack.
#include <errno.h>
#include <spu_intrinsics.h>
#include <unistd.h>

/// What the heap leaves for calls deeper than this one.
enum { stack_margin = 4096 };

extern char _end[];

void* sbrk(ptrdiff_t increment) {
    static char* top = _end;
    vec_uint4 stack;
    __asm__ volatile("lr %0, $1" : "=r"(stack));
    if (increment > (int)stack[0] - stack_margin - (int)top || increment < _end - top) {
        errno = ENOMEM;
        return (void*)-1;
    }

    // Word 1 of the stack pointer, and of each saved copy, is the room left for the stack.
    const vec_uint4 taken = {0, increment, 0, 0};
    __asm__ volatile("sf $1, %0, $1" : : "r"(taken));
    for (volatile vec_uint4* link = (vec_uint4*)stack[0]; link; link = (vec_uint4*)(*link)[0])
        *link -= taken;

    top += increment;
    return top - increment;
}
