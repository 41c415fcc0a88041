// The functions that are one call to the host each.
#include "host.h"

#include <cbe_mfc.h>

#include <pthread.h>

/// Lets pthread_cancel end a wait, as it does in the read or epoll_wait behind these calls on hardware.
#define CANCELLABLE(call)                                                                                              \
    ({                                                                                                                 \
        int type;                                                                                                      \
        pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &type);                                                     \
        const long result = call;                                                                                      \
        pthread_setcanceltype(type, NULL);                                                                             \
        result;                                                                                                        \
    })

spe_event_handler_ptr_t spe_event_handler_create(void) { return as_pointer(HOST(event_handler_create)); }

int spe_event_handler_destroy(spe_event_handler_ptr_t handler) { return HOST(event_handler_destroy, handler); }

int spe_event_handler_register(spe_event_handler_ptr_t handler, spe_event_unit_t* event) {
    return HOST(event_handler_register, handler, event);
}

int spe_event_handler_deregister(spe_event_handler_ptr_t handler, spe_event_unit_t* event) {
    return HOST(event_handler_deregister, handler, event);
}

int spe_event_wait(spe_event_handler_ptr_t handler, spe_event_unit_t* events, int most, int milliseconds) {
    return CANCELLABLE(HOST(event_wait, handler, events, most, milliseconds));
}

int spe_stop_info_read(spe_context_ptr_t spe, spe_stop_info_t* info) { return HOST(stop_info_read, spe, info); }

// The two classes only tune the hardware's bus and caches.
#define PROXY_DMA(name, command)                                                                                       \
    int name(spe_context_ptr_t spe, unsigned ls, void* ea, unsigned size, unsigned tag, unsigned tid, unsigned rid) {  \
        return tid > 0xff || rid > 0xff ? fail(EINVAL) : HOST(mfcio, spe, ls, ea, size, tag, command);                 \
    }

PROXY_DMA(spe_mfcio_put, MFC_PUT_CMD)
PROXY_DMA(spe_mfcio_putb, MFC_PUTB_CMD)
PROXY_DMA(spe_mfcio_putf, MFC_PUTF_CMD)
PROXY_DMA(spe_mfcio_get, MFC_GET_CMD)
PROXY_DMA(spe_mfcio_getb, MFC_GETB_CMD)
PROXY_DMA(spe_mfcio_getf, MFC_GETF_CMD)

int spe_mfcio_tag_status_read(spe_context_ptr_t spe, unsigned mask, unsigned behaviour, unsigned* status) {
    return HOST(mfcio_tag_status_read, spe, mask, behaviour, status);
}

int spe_mssync_start(spe_context_ptr_t spe) { return HOST(mssync_start, spe); }

int spe_mssync_status(spe_context_ptr_t spe) { return HOST(mssync_status, spe); }

int spe_out_mbox_read(spe_context_ptr_t spe, unsigned* words, int count) {
    return HOST(out_mbox_read, spe, words, count);
}

int spe_out_mbox_status(spe_context_ptr_t spe) { return HOST(out_mbox_status, spe); }

static int write_some(spe_context_ptr_t spe, unsigned* words, int count, unsigned behaviour) {
    return HOST(in_mbox_write, spe, words, count, behaviour);
}

static int read_some(spe_context_ptr_t spe, unsigned* words, int count, unsigned behaviour) {
    return CANCELLABLE(HOST(out_intr_mbox_read, spe, words, count, behaviour));
}

// A signal ends the host's call once a word has moved, but a program that asks for all of them must get all.
static int move_words(__typeof__(write_some) move, spe_context_ptr_t spe, unsigned* words, int count,
                      unsigned behaviour) {
    int total = 0;
    do {
        const int moved = move(spe, words + total, count - total, behaviour);
        if (moved < 0)
            return moved;
        total += moved;
    } while (behaviour == SPE_MBOX_ALL_BLOCKING && total < count);
    return total;
}

int spe_in_mbox_write(spe_context_ptr_t spe, unsigned* words, int count, unsigned behaviour) {
    return move_words(write_some, spe, words, count, behaviour);
}

int spe_in_mbox_status(spe_context_ptr_t spe) { return HOST(in_mbox_status, spe); }

int spe_out_intr_mbox_read(spe_context_ptr_t spe, unsigned* words, int count, unsigned behaviour) {
    return move_words(read_some, spe, words, count, behaviour);
}

int spe_out_intr_mbox_status(spe_context_ptr_t spe) { return HOST(out_intr_mbox_status, spe); }

int spe_signal_write(spe_context_ptr_t spe, unsigned signal_register, unsigned word) {
    return HOST(signal_write, spe, signal_register, word);
}

void* spe_ls_area_get(spe_context_ptr_t spe) { return as_pointer(HOST(ls_area_get, spe)); }

int spe_ls_size_get(spe_context_ptr_t spe) { return HOST(ls_size_get, spe); }

void* spe_ps_area_get(spe_context_ptr_t spe, enum ps_area area) { return as_pointer(HOST(ps_area_get, spe, area)); }

int spe_cpu_info_get(int question, int node) { return HOST(cpu_info_get, question, node); }
