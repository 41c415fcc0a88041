/* Works with an SPE that the test starts. Call 0x1000 runs it with one argument and gives the address of its window. */
#include "check.h"

#include <sys/mman.h>

enum { start_spe = 0x1000, outbound = 0x44004 / 4, inbound = 0x4400c / 4, status = 0x44014 / 4, rounds = 2000 };

static volatile uint32_t line[32] __attribute__((aligned(128)));

static volatile uint32_t* start(volatile void* argument) { return (uint32_t*)syscall(start_spe, argument); }

static uint32_t receive(volatile uint32_t* spe) {
    while (!(spe[status] & 1)) {
    }
    return spe[outbound];
}

int main(int argc, char** argv) {
    const char* name = argv[argc - 1];
    volatile uint32_t* spe = start(!strcmp(name, "constant") ? (void*)((uintptr_t)main & -128) : (void*)line);
    if (!strcmp(name, "count")) {
        receive(spe);
        for (int n = 0; n < rounds; ++n)
            __sync_fetch_and_add(line, 1);
        receive(spe);
        return line[0] != 2 * rounds;
    }
    if (!strcmp(name, "echo")) {
        for (uint32_t n = 0; n < rounds; ++n)
            if (spe[inbound] = n, receive(spe) != n + 1)
                return 1;
        return 0;
    }
    if (!strcmp(name, "store")) {
        int ends[2];
        char* store = (char*)spe + 0x10000;
        strcpy(store, "through a pipe");
        return pipe(ends) || write(ends[1], store, 15) != 15 || read(ends[0], store + 100, 50) != 15 ||
               strcmp(store + 100, "through a pipe") != 0;
    }
    receive(spe);
    if (!strcmp(name, "rewrite"))
        __sync_fetch_and_or(line, 0);
    if (!strcmp(name, "write"))
        line[5] = 1;
    if (!strcmp(name, "unmap"))
        munmap((void*)((uintptr_t)line & -4096), 4096);
    return (int)receive(spe);
}
