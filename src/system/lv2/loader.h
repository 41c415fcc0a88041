#pragma once

#include "machine/ppu/executable.h"
#include "system/lv2/kernel.h"

namespace cellar::lv2 {

/// Throws Error.
void load_executable(Kernel& kernel, os::Thread& thread, const ppu::Executable& program);

} // namespace cellar::lv2
