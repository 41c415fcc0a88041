// Exit handlers. newlib's own table ends at 32, and each C++ object with static lifetime takes a place in it.
#include <stdlib.h>
#include <unistd.h>

typedef void (*Function)(void);

struct Handler {
    Function function;
    void* argument;
    int wants_status;
};

enum { block_size = 32 };

struct Block {
    struct Handler handlers[block_size];
    int count;
    struct Block* older;
} __attribute__((aligned(16)));

static struct Block first;
static struct Block* newest = &first;

static int add(struct Handler handler) {
    if (newest->count == block_size) {
        // Not malloc, which is ten times the size of this file.
        struct Block* block = sbrk(sizeof *block);
        if (block == (void*)-1)
            return -1;
        block->count = 0;
        block->older = newest;
        newest = block;
    }
    newest->handlers[newest->count++] = handler;
    return 0;
}

int atexit(Function function) { return add((struct Handler){function, NULL, 0}); }

int on_exit(void (*function)(int, void*), void* argument) {
    return add((struct Handler){(Function)function, argument, 1});
}

int __cxa_atexit(void (*function)(void*), void* argument, void* library) {
    (void)library;
    return add((struct Handler){(Function)function, argument, 0});
}

// The only thread ends when the program does.
int __cxa_thread_atexit(void (*function)(void*), void* argument, void* library) __attribute__((alias("__cxa_atexit")));

// A handler may add more.
void __run_exit_handlers(int status) {
    while (newest->count || newest->older) {
        if (!newest->count)
            newest = newest->older;
        const struct Handler handler = newest->handlers[--newest->count];
        if (handler.wants_status)
            ((void (*)(int, void*))handler.function)(status, handler.argument);
        else
            ((void (*)(void*))handler.function)(handler.argument);
    }
}
