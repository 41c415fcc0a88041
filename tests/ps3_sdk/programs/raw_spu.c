// A raw SPU, and a thread that serves its interrupts.
#include <assert.h>
#include <stdio.h>
#include <sys/interrupt.h>
#include <sys/spu.h>
#include <sys/thread.h>

extern const u8 spu_bin[];

enum { mailbox_class = 2, mailbox_interrupt = 1, running = 1 };
static vu32 served;

static void serve(void* spu) {
    u32 value = 0;
    assert(sysSpuRawReadPuintMb((u64)spu, &value) == 0);
    printf("interrupt %u\n", value);
    sysSpuRawSetIntStat((u64)spu, mailbox_class, mailbox_interrupt);
    ++served;
    sysInterruptThreadEOI();
    abort();
}

int main(void) {
    sys_raw_spu_t spu = 0;
    sysSpuImage image;
    assert(sysSpuInitialize(6, 2) == 0 && sysSpuRawCreate(&spu, NULL) == 0 && sysSpuRawCreate(&spu, NULL) == 0);
    assert(sysSpuImageImport(&image, spu_bin, SPU_IMAGE_PROTECT) == 0 && sysSpuRawImageLoad(spu, &image) == 0);
    sysSpuRawWriteLocalStorage(spu, 0x20000, 99);
    assert(sysSpuRawReadLocalStorage(spu, 0x20000) == 99);

    sys_ppu_thread_t thread = 0;
    sys_interrupt_tag_t tag = 0;
    sys_interrupt_thread_handle_t handle = 0;
    assert(sysThreadCreate(&thread, serve, NULL, 100, 4096, THREAD_INTERRUPT, "interrupts") == 0);
    assert(sysSpuRawCreateInterrupTag(spu, mailbox_class, SYS_HW_THREAD_ANY, &tag) == 0);
    assert(sysInterruptThreadEstablish(&handle, tag, thread, spu) == 0);
    assert(sysSpuRawSetIntMask(spu, mailbox_class, mailbox_interrupt) == 0);

    sysSpuRawWriteProblemStorage(spu, SPU_RunCtrl, running);
    for (u32 i = 1; i <= 3; ++i) {
        sysSpuRawWriteProblemStorage(spu, SPU_In_MBox, 10);
        while (served < i)
            sysThreadYield();
    }
    while (sysSpuRawReadProblemStorage(spu, SPU_Status) & running)
        sysThreadYield();
    printf("%x, stop %x\n", sysSpuRawReadProblemStorage(spu, SPU_Out_MBox),
           sysSpuRawReadProblemStorage(spu, SPU_Status) >> 16);
    assert(sysInterruptThreadDisestablish(handle) == 0 && sysInterruptTagDestroy(tag) == 0);
    return sysSpuRawDestroy(spu) | sysSpuImageClose(&image);
}
