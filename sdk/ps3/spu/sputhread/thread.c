// A thread calls lv2 by stopping with a code, after leaving any argument in the outbound mailbox.
#include <spu_mfcio.h>
#include <sys/spu_thread.h>

void spu_thread_group_yield(void) { spu_stop(0x100); }

void spu_thread_group_exit(int status) {
    spu_write_out_mbox(status);
    spu_stop(0x101);
}

void spu_thread_exit(int status) {
    spu_write_out_mbox(status);
    spu_stop(0x102);
}
