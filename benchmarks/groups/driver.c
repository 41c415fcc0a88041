// Prints the microseconds that a group of six takes to start and be joined, and then to be made and destroyed as well.
#include <lv2/systime.h>
#include <stdio.h>
#include <sys/spu.h>

enum { size = 6, rounds = 2000 };

static u32 words[256] __attribute__((aligned(128)));
static sysSpuImage image;
static sys_spu_group_t group;
static sys_spu_thread_t threads[size];

static void require(bool condition) {
    if (!condition)
        abort();
}

static void create(void) {
    sysSpuThreadGroupAttribute group_attributes = {0};
    sysSpuThreadAttribute attributes = {0};
    sysSpuThreadArgument arguments = {(u64)words};
    require(sysSpuThreadGroupCreate(&group, size, 100, &group_attributes) == 0);
    for (u32 n = 0; n < size; ++n)
        require(sysSpuThreadInitialize(&threads[n], group, n, &image, &attributes, &arguments) == 0);
}

static void run(u32 round) {
    u32 cause = 0, status = 0;
    s32 sum = 0;
    words[round % 256] += 1;
    require(sysSpuThreadGroupStart(group) == 0 && sysSpuThreadGroupJoin(group, &cause, &status) == 0);
    require(sysSpuThreadGetExitStatus(threads[round % size], &sum) == 0 && (u32)sum == round + 1);
}

int main(void) {
    require(sysSpuInitialize(size, 0) == 0 && sysSpuImageOpen(&image, "/app_home/thread.elf") == 0);
    create();
    for (u32 anew = 0; anew < 2; ++anew) {
        const s64 start = sysGetSystemTime();
        for (u32 round = anew * rounds; round < (anew + 1) * rounds; ++round) {
            if (anew)
                require(sysSpuThreadGroupDestroy(group) == 0), create();
            run(round);
        }
        printf("%f\n", (double)(sysGetSystemTime() - start) / rounds);
    }
}
