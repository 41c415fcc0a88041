/* Makes the mistake that its argument names. */
#include "check.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#define APART __attribute__((noinline))

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static volatile int flag;

APART static void poke(volatile int* address) { *address = 1; }

APART static void* lock(void* argument) {
    pthread_mutex_lock(&mutex);
    return argument;
}

APART static void* spin(void* argument) {
    while (!flag) {
    }
    return argument;
}

APART static int recurse(volatile char* outer) {
    volatile char block[4000];
    block[0] = *outer;
    return *outer ? recurse(block) + block[1] : 0;
}

static void wait_for_ever(void) {
    pthread_t locker, spinner;
    pthread_mutex_lock(&mutex);
    pthread_create(&locker, NULL, lock, NULL);
    pthread_create(&spinner, NULL, spin, NULL);
    pthread_join(locker, NULL);
}

static void exit_quietly(int number) { _exit(number); }

int main(int argc, char** argv) {
    const char* name = argc > 1 ? argv[1] : "";
    volatile uintptr_t address = argc > 2 ? (uintptr_t)strtoull(argv[2], NULL, 0) : 0;
    if (!strcmp(name, "write"))
        poke((int*)address);
    if (!strcmp(name, "constant"))
        poke((int*)"a string literal");
    if (!strcmp(name, "atomic"))
        __sync_fetch_and_add((int*)address, 1);
    if (!strcmp(name, "call"))
        __asm__ volatile("mtctr %0; bctrl" : : "r"(address) : "ctr", "lr");
    if (!strcmp(name, "short_file"))
        poke(mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, memfd_create("empty", 0), 0));
    if (!strcmp(name, "short_file_atomic"))
        __sync_fetch_and_add((int*)mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, memfd_create("empty", 0), 0), 1);
    if (!strcmp(name, "handled_recursion"))
        signal(SIGSEGV, exit_quietly);
    if (strstr(name, "recursion"))
        recurse(&(char){1});
    if (!strcmp(name, "illegal"))
        __asm__ volatile(".long 0");
    if (!strcmp(name, "trap"))
        __builtin_trap();
    if (!strcmp(name, "abort"))
        abort();
    if (!strcmp(name, "terminate"))
        raise(SIGTERM);
    if (!strcmp(name, "deadlock"))
        wait_for_ever();
    for (int n = 0; n < 2 && !strcmp(name, "unknown"); ++n) {
        FAILS(syscall(SYS_swapon, 0, 0), ENOSYS);
        FAILS(syscall(999), ENOSYS);
    }
    return 0;
}
