// The PS3's kernel, lv2, and the part of its firmware that every program links, liblv2.
//
// It serves two kinds of program. One from a console's toolchain is loaded here, and each of its calls is lv2's. One
// that Cellar has built from a PSL1GHT project is a Linux program, which reaches lv2 through four extra system calls.
#pragma once

#include "machine/ppu/executable.h"
#include "system/linux/process.h"

namespace cellar::lv2 {

/// Maps a console's executable, binds its imports, and readies its first thread. Throws Error.
void load(os::Thread& thread, const ppu::Executable& program);

/// Offers lv2 to a Linux program. It costs nothing until it is called.
void install(os::Process& process);

} // namespace cellar::lv2
