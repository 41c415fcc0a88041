// Runs the SPU kernel on six threads, and compares each pixel with plain C's. The exit status is the verdict.
#include "job.h"

#include <stdio.h>
#include <sys/spu.h>

// bin2o makes this of spu.bin.
extern const u8 spu_bin[];

enum { threads = 6, blocks = 5, size = threads * blocks * block_size };
static u8 pixels[size] __attribute__((aligned(128)));

#define REQUIRE(call) require(call, #call)
static void require(s32 error, const char* call) {
    if (error) {
        printf("FAIL: %s gave %#x\n", call, error);
        exit(2);
    }
}

static void brighten_on_spus(sysSpuImage* image, u8 amount) {
    sys_spu_group_t group = 0;
    sysSpuThreadGroupAttribute group_attributes;
    sysSpuThreadGroupAttributeInitialize(group_attributes);
    REQUIRE(sysSpuThreadGroupCreate(&group, threads, 100, &group_attributes));
    for (u32 i = 0; i < threads; ++i) {
        sys_spu_thread_t thread = 0;
        sysSpuThreadAttribute attributes;
        sysSpuThreadAttributeInitialize(attributes);
        sysSpuThreadArgument arguments = {(u64)&pixels[i * blocks * block_size], blocks, amount, 0};
        REQUIRE(sysSpuThreadInitialize(&thread, group, i, image, &attributes, &arguments));
    }
    u32 cause = 0, status = 0;
    REQUIRE(sysSpuThreadGroupStart(group));
    REQUIRE(sysSpuThreadGroupJoin(group, &cause, &status));
    REQUIRE(sysSpuThreadGroupDestroy(group));
}

static u8 original(int index) { return index * 7 + index / block_size; }

static bool passes(sysSpuImage* image, u8 amount) {
    for (int i = 0; i < size; ++i)
        pixels[i] = original(i);
    brighten_on_spus(image, amount);
    for (int i = 0; i < size; ++i) {
        const int expected = original(i) + amount < 255 ? original(i) + amount : 255;
        if (pixels[i] != expected) {
            printf("FAIL: adding %d made pixel %d %d, not %d\n", amount, i, pixels[i], expected);
            return false;
        }
    }
    printf("ok: adding %d\n", amount);
    return true;
}

int main(void) {
    sysSpuImage image;
    REQUIRE(sysSpuInitialize(threads, 0));
    REQUIRE(sysSpuImageImport(&image, spu_bin, SPU_IMAGE_PROTECT));
    return passes(&image, 0) && passes(&image, 40) && passes(&image, 255) ? 0 : 1;
}
