/* How a PPE program runs SPEs and talks to them. A call that fails gives -1 or null, and sets errno. */
#pragma once

#include "libspe2-types.h"

#include <errno.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

spe_context_ptr_t spe_context_create(unsigned int flags, spe_gang_context_ptr_t gang);
spe_context_ptr_t spe_context_create_affinity(unsigned int flags, spe_context_ptr_t neighbour,
                                              spe_gang_context_ptr_t gang);
int spe_context_destroy(spe_context_ptr_t spe);
spe_gang_context_ptr_t spe_gang_context_create(unsigned int flags);
int spe_gang_context_destroy(spe_gang_context_ptr_t gang);

/* The file must be executable. */
spe_program_handle_t* spe_image_open(const char* path);
int spe_image_close(spe_program_handle_t* program);
int spe_program_load(spe_context_ptr_t spe, spe_program_handle_t* program);

/* Runs from *entry until the SPE stops, and leaves there where it would go on. Gives 0 after an exit, and the code of
 * any other stop. `info` may be null. */
int spe_context_run(spe_context_ptr_t spe, unsigned int* entry, unsigned int flags, void* argp, void* envp,
                    spe_stop_info_t* info);

/* Events need a context that was made with SPE_EVENTS_ENABLE. */
spe_event_handler_ptr_t spe_event_handler_create(void);
int spe_event_handler_destroy(spe_event_handler_ptr_t handler);
int spe_event_handler_register(spe_event_handler_ptr_t handler, spe_event_unit_t* event);
int spe_event_handler_deregister(spe_event_handler_ptr_t handler, spe_event_unit_t* event);
/* Gives the number of events. A negative time means no limit. */
int spe_event_wait(spe_event_handler_ptr_t handler, spe_event_unit_t* events, int most, int milliseconds);
int spe_stop_info_read(spe_context_ptr_t spe, spe_stop_info_t* info);

/* Proxy DMA. A put leaves local store and a get enters it; b adds a barrier and f a fence. */
int spe_mfcio_put(spe_context_ptr_t spe, unsigned int ls, void* ea, unsigned int size, unsigned int tag,
                  unsigned int tid, unsigned int rid);
int spe_mfcio_putb(spe_context_ptr_t spe, unsigned int ls, void* ea, unsigned int size, unsigned int tag,
                   unsigned int tid, unsigned int rid);
int spe_mfcio_putf(spe_context_ptr_t spe, unsigned int ls, void* ea, unsigned int size, unsigned int tag,
                   unsigned int tid, unsigned int rid);
int spe_mfcio_get(spe_context_ptr_t spe, unsigned int ls, void* ea, unsigned int size, unsigned int tag,
                  unsigned int tid, unsigned int rid);
int spe_mfcio_getb(spe_context_ptr_t spe, unsigned int ls, void* ea, unsigned int size, unsigned int tag,
                   unsigned int tid, unsigned int rid);
int spe_mfcio_getf(spe_context_ptr_t spe, unsigned int ls, void* ea, unsigned int size, unsigned int tag,
                   unsigned int tid, unsigned int rid);
/* A mask of 0 stands for the tags of all commands that have not been reported yet. */
int spe_mfcio_tag_status_read(spe_context_ptr_t spe, unsigned int mask, unsigned int behaviour, unsigned int* status);
int spe_mssync_start(spe_context_ptr_t spe);
int spe_mssync_status(spe_context_ptr_t spe);

/* Each gives how many words it has moved or, for a status, could move. spe_out_mbox_read never waits. */
int spe_out_mbox_read(spe_context_ptr_t spe, unsigned int* words, int count);
int spe_out_mbox_status(spe_context_ptr_t spe);
int spe_in_mbox_write(spe_context_ptr_t spe, unsigned int* words, int count, unsigned int behaviour);
int spe_in_mbox_status(spe_context_ptr_t spe);
int spe_out_intr_mbox_read(spe_context_ptr_t spe, unsigned int* words, int count, unsigned int behaviour);
int spe_out_intr_mbox_status(spe_context_ptr_t spe);

int spe_signal_write(spe_context_ptr_t spe, unsigned int signal_register, unsigned int word);

void* spe_ls_area_get(spe_context_ptr_t spe);
int spe_ls_size_get(spe_context_ptr_t spe);
/* Needs a context that was made with SPE_MAP_PS. */
void* spe_ps_area_get(spe_context_ptr_t spe, enum ps_area area);

/* `int handler(void* local_store, unsigned int offset)` serves `stop 0x2100 + number`. The offset is that of the word
 * after the stop, which the SPE then skips. A result other than 0 ends the run. */
int spe_callback_handler_register(void* handler, unsigned int number, unsigned int mode);
int spe_callback_handler_deregister(unsigned int number);
void* spe_callback_handler_query(unsigned int number);

/* Node -1 stands for all. */
int spe_cpu_info_get(int question, int node);

#ifdef __cplusplus
}
#endif
