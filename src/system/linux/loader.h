#pragma once

#include "machine/ppu/executable.h"
#include "system/linux/process.h"

namespace cellar::os {

/// Does what execve does: maps the program and its dynamic linker, lays out the stack, and adds the first thread.
/// Throws Error.
void load(Process& process);

/// Returns what has been added to the file's addresses. A file that may move goes to `wish`, or anywhere.
u32 map_file(AddressSpace& memory, const ppu::Executable& file, u32 wish);

} // namespace cellar::os
