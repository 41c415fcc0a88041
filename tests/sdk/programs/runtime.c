// main's arguments, the heap and the stack, jumps, signals and exit handlers.
#include "check.h"

#include <errno.h>
#include <malloc.h>
#include <setjmp.h>
#include <signal.h>
#include <spu_intrinsics.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

/// Word 1 of the stack pointer is the room between it and the heap.
__attribute__((noinline)) static int stack_knows_its_room(void) {
    const char* heap = sbrk(0);
    vec_uint4 stack;
    __asm__ volatile("lr %0, $1" : "=r"(stack));
    return stack[1] == stack[0] - (uintptr_t)heap;
}

static void heap(void) {
    CHECK(stack_knows_its_room());
    char* text = strdup(HIDDEN("kept"));
    const int* zeros = calloc(100, sizeof(int));
    char* longer = realloc(text, 5000);
    CHECK((uintptr_t)longer % 16 == 0 && strcmp(longer, "kept") == 0 && zeros[99] == 0);
    void* aligned;
    CHECK(posix_memalign(&aligned, 128, 10) == 0 && (uintptr_t)HIDDEN(aligned) % 128 == 0);
    CHECK((uintptr_t)HIDDEN(aligned_alloc(4096, 1)) % 4096 == 0 && posix_memalign(&aligned, 24, 1) == EINVAL);

    // Using it all up does the stack no harm, and freeing gives it back.
    struct Block {
        struct Block* older;
    }* newest = NULL;
    int kibibytes = 0;
    for (struct Block* block; (block = HIDDEN(malloc(1024))); newest = block, ++kibibytes)
        ((struct Block*)memset(block, 0xff, 1024))->older = newest;
    CHECK(errno == ENOMEM && kibibytes > 180 && stack_knows_its_room());
    while (newest) {
        struct Block* older = newest->older;
        free(newest);
        newest = older;
    }
    void* large = HIDDEN(malloc(170 * 1024));
    CHECK(large);
    free(large);
    CHECK(stack_knows_its_room());
}

static jmp_buf place;
static volatile int received;

__attribute__((noinline)) static void descend(int depth) {
    if (depth == 0)
        longjmp(place, 7);
    descend(depth - 1);
    ++received;
}

static void receive(int number) { received = number; }
static int compare(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

static void calls_back(void) {
    switch (setjmp(place)) {
    case 0:
        descend(HIDDEN(5));
    default:
        CHECK(0);
    case 7:
        CHECK(received == 0 && stack_knows_its_room());
    }
    CHECK(signal(SIGINT, receive) == SIG_DFL && raise(SIGINT) == 0 && received == SIGINT);

    int numbers[101];
    for (int n = 0; n < 101; ++n)
        numbers[n] = n * 37 % 101;
    qsort(numbers, 101, sizeof(int), compare);
    for (int n = 0; n < 101; ++n)
        CHECK(bsearch(&n, numbers, 101, sizeof(int), compare) == numbers + n);
}

static void atomics(void) {
    static _Atomic int counter;
    CHECK(atomic_fetch_add(&counter, 2) == 0 && counter == 2);
#pragma clang diagnostic ignored "-Watomic-alignment"
    static _Atomic struct Large {
        int words[5];
    } large;
    struct Large expected = {{1}}, next = {{1, 2, 3, 4, 5}};
    CHECK(!atomic_compare_exchange_strong(&large, &expected, next) && expected.words[0] == 0);
    CHECK(atomic_compare_exchange_strong(&large, &expected, next));
    next = atomic_exchange(&large, expected);
    CHECK(next.words[4] == 5);
    atomic_store(&large, next);
    expected = atomic_load(&large);
    CHECK(expected.words[4] == 5);
}

static int handlers_run;
static void count(void) { ++handlers_run; }

static void finish(int status, void* message) {
    CHECK(status == 0 && handlers_run == 100);
    puts(message);
}

int main(unsigned long long id, unsigned long long argp, unsigned long long envp) {
    CHECK(id == 0 && argp != 0 && envp == 0x123456789);
    CHECK(on_exit(finish, "passed") == 0);
    for (int n = 0; n < 100; ++n)
        CHECK(atexit(count) == 0);
    heap();
    calls_back();
    atomics();
}
