// An event is a word in the outbound mailbox, then the port and 24 more bits in the interrupt mailbox.
#include "errors.h"

#include <spu_mfcio.h>
#include <sys/spu_event.h>

enum { no_answer = 64 };

static void post(uint32_t port, uint32_t data0, uint32_t data1) {
    spu_write_out_mbox(data1);
    spu_write_out_intr_mbox(port << EVENT_PORT_SHIFT | (data0 & EVENT_DATA0_MASK));
}

int spu_thread_send_event(uint8_t port, uint32_t data0, uint32_t data1) {
    if (port > EVENT_PORT_MAX_NUM)
        return lv2_invalid;
    if (spu_stat_in_mbox())
        return lv2_busy;
    post(port, data0, data1);
    return spu_read_in_mbox();
}

int spu_thread_throw_event(uint8_t port, uint32_t data0, uint32_t data1) {
    if (port > EVENT_PORT_MAX_NUM)
        return lv2_invalid;
    post(port | no_answer, data0, data1);
    return 0;
}
