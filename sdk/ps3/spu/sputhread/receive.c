#include "errors.h"

#include <spu_mfcio.h>
#include <stdbool.h>
#include <sys/spu_event.h>

static int receive(bool wait, uint32_t queue, uint32_t* data0, uint32_t* data1, uint32_t* data2) {
    if (spu_stat_in_mbox())
        return lv2_busy;
    spu_write_out_mbox(queue);
    if (wait)
        spu_stop(0x110);
    else
        spu_stop(0x111);
    const int error = spu_read_in_mbox();
    if (!error) {
        *data0 = spu_read_in_mbox();
        *data1 = spu_read_in_mbox();
        *data2 = spu_read_in_mbox();
    }
    return error;
}

int spu_thread_receive_event(uint32_t queue, uint32_t* data0, uint32_t* data1, uint32_t* data2) {
    return receive(true, queue, data0, data1, data2);
}

int spu_thread_tryreceive_event(uint32_t queue, uint32_t* data0, uint32_t* data1, uint32_t* data2) {
    return receive(false, queue, data0, data1, data2);
}
