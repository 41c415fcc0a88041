#pragma once

#include "system/linux/process.h"

namespace cellar::os {

/// Does what execve does: maps the program and its dynamic linker, lays out the stack, and adds the first thread.
/// Throws Error.
void load(Process& process);

} // namespace cellar::os
