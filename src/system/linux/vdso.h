#pragma once

#include "system/linux/thread.h"

namespace cellar::os {

/// Code that a signal's handler returns to.
struct Trampoline {
    /// Where it lies in the page, from `first_trampoline` on. The word before it is free.
    u32 offset;
    std::vector<u32> code;
    /// Where the interrupted registers lie above the stack pointer.
    u32 registers, floats, vectors;
};
inline constexpr u32 first_trampoline = 0xf00;

/// Maps a page that is a shared library without symbols, which tells unwinders how to pass each trampoline. Returns its
/// address, for AT_SYSINFO_EHDR.
u32 map_vdso(Thread& thread, const std::vector<Trampoline>& trampolines);

} // namespace cellar::os
