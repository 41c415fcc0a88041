// Calls to the host, which holds libspe2's state and checks all arguments.
#pragma once

#include "system/libspe/protocol.h"

#include <libspe2.h>

#include <unistd.h>

#define HOST_6(call, a, b, c, d, e, f, ...)                                                                            \
    syscall(libspe_first_call + libspe_##call, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
/// Takes a call's name and up to six arguments. Gives -1 and sets errno if it fails.
#define HOST(...) HOST_6(__VA_ARGS__, 0, 0, 0, 0, 0, 0)

static inline void* as_pointer(long result) { return result == -1 ? NULL : (void*)result; }

static inline int fail(int error) {
    errno = error;
    return -1;
}

/// Has the host serve the assisted call whose word is at that offset, and runs the errands that it asks for.
__attribute__((visibility("hidden"))) int cellar_spe_assist(void* local_store, unsigned code, unsigned offset);
