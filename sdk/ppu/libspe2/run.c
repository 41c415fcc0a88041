// Running a context, and the callbacks that serve it meanwhile on the same thread.
#include "host.h"

typedef int (*handler_t)(void* local_store, unsigned offset);

enum { first_code = 0x2100, handler_count = 256, reserved_count = 4 };

static int serve_c99(void* local_store, unsigned offset) { return cellar_spe_assist(local_store, first_code, offset); }
static int serve_posix(void* local_store, unsigned offset) {
    return cellar_spe_assist(local_store, first_code + 1, offset);
}
static int serve_linux(void* local_store, unsigned offset) {
    return cellar_spe_assist(local_store, first_code + 4, offset);
}
static int serve_heap(void* local_store, unsigned offset) {
    return cellar_spe_assist(local_store, first_code + 5, offset);
}

static _Atomic handler_t handlers[handler_count] = {
    [0] = serve_c99, [1] = serve_posix, [4] = serve_linux, [5] = serve_heap};

int spe_context_run(spe_context_ptr_t spe, unsigned* entry, unsigned flags, void* argp, void* envp,
                    spe_stop_info_t* info) {
    void* local_store = as_pointer(HOST(run_begin, spe, entry, flags, argp, envp));
    if (!local_store)
        return -1;
    for (;;) {
        const long code = HOST(run, local_store, entry);
        if (code <= 0)
            return HOST(run_end, local_store, entry, 0, 0, info);
        const handler_t handler = handlers[code - first_code];
        const int error = handler ? handler(local_store, *entry) : -1;
        if (error)
            return HOST(run_end, local_store, entry, !handler, error, info);
        *entry += 4;
    }
}

int spe_callback_handler_register(void* handler, unsigned number, unsigned mode) {
    if (!handler || number >= handler_count || (mode != SPE_CALLBACK_NEW && mode != SPE_CALLBACK_UPDATE))
        return fail(EINVAL);
    if (mode == SPE_CALLBACK_NEW && (number < reserved_count || handlers[number]))
        return fail(EACCES);
    if (mode == SPE_CALLBACK_UPDATE && !handlers[number])
        return fail(ESRCH);
    handlers[number] = (handler_t)handler;
    return 0;
}

int spe_callback_handler_deregister(unsigned number) {
    if (number < reserved_count)
        return fail(EACCES);
    if (!spe_callback_handler_query(number))
        return -1;
    handlers[number] = (handler_t)NULL;
    return 0;
}

void* spe_callback_handler_query(unsigned number) {
    const handler_t handler = number < handler_count ? handlers[number] : NULL;
    if (!handler)
        errno = number < handler_count ? ESRCH : EINVAL;
    return (void*)handler;
}
