// The host's side of libspe2.
#pragma once

#include "system/linux/process.h"

namespace cellar::libspe {

/// Makes the process serve the calls of protocol.h.
void install(os::Process& process);

} // namespace cellar::libspe
