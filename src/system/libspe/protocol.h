// The system calls between the libspe2 that guests link and the host. Both sides include this file.
//
// Static executables keep these numbers for ever: add to the end of each list, and change nothing.
#pragma once

#include <stdint.h>

enum { libspe_first_call = 0x1000, libspe_call_count = 0x100 };

/// Unless noted, a call takes the arguments of the function that it is named after.
enum libspe_call {
    libspe_context_create,          ///< the new context, flags, gang
    libspe_context_create_affinity, ///< the new context, flags, gang, neighbour
    libspe_context_destroy,
    libspe_gang_context_create, ///< the new gang, flags
    libspe_gang_context_destroy,
    libspe_image_check, ///< address, size, path
    libspe_program_load,
    /// The three steps of spe_context_run. The first takes its first five arguments and gives the address of local
    /// store, by which the others know the context even if another thread destroys it.
    libspe_run_begin,
    libspe_run,     ///< local store, entry; gives the stop code that asks for a callback, or 0
    libspe_run_end, ///< local store, entry, whether a handler was missing, a handler's error, stop info
    libspe_assist,  ///< local store, stop code, offset, errand, whether that has been run; gives 1 for a new errand
    libspe_stop_info_read,
    libspe_event_handler_create,
    libspe_event_handler_destroy,
    libspe_event_handler_register,
    libspe_event_handler_deregister,
    libspe_event_wait,
    libspe_mfcio, ///< context, local address, address, size, tag, MFC opcode
    libspe_mfcio_tag_status_read,
    libspe_mssync_start,
    libspe_mssync_status,
    libspe_out_mbox_read,
    libspe_out_mbox_status,
    libspe_in_mbox_write,
    libspe_in_mbox_status,
    libspe_out_intr_mbox_read,
    libspe_out_intr_mbox_status,
    libspe_signal_write,
    libspe_ls_area_get,
    libspe_ls_size_get,
    libspe_ps_area_get,
    libspe_cpu_info_get,
};

/// The parts of an SPE's assisted call that only the PPE's own C library can do. A stream is 0, 1 or 2.
enum libspe_task {
    libspe_task_put,           ///< stream, size of the text
    libspe_task_flush,         ///< stream, or 3 for all
    libspe_task_set_buffering, ///< stream, mode
    libspe_task_get,           ///< the most bytes to take from stdin into the text; gives how many, and 0 at its end
    libspe_task_unget,         ///< size of the text
    libspe_task_calloc,
    libspe_task_free,
    libspe_task_malloc,
    libspe_task_realloc,
    libspe_task_memalign,
    libspe_task_system_call, ///< number, six arguments
    libspe_task_shell,       ///< whether the text holds a command
    libspe_task_shm_open,    ///< flags, mode; the text is the name
    libspe_task_shm_unlink,
};

/// It has one layout in both widths.
struct libspe_errand {
    uint32_t task;
    int32_t error;
    int64_t result;
    uint64_t arguments[7];
    char text[4096];
};
