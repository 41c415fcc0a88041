// Saying where a thread is. Both read the program's files, so they are slow.
#pragma once

#include "system/linux/thread.h"

namespace cellar::os {

/// "PPE thread 0 at 0x100004a8 in main+0x1c (demo.c:12): lwz r3,0(r9)".
std::string place(const Thread& thread);
/// The place, then a sentence that lacks only its full stop, then the callers.
std::string report(const Thread& thread, std::string_view sentence);

} // namespace cellar::os
