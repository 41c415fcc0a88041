// Accesses to memory that another thread may unmap at any time, or whose file may be too short.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cellar::machine {

/// Installs a handler for SIGSEGV and SIGBUS that turns a fault in the functions below into their result, and passes
/// on any other. They are also called from within the engine, so this must come after the engine's own handler.
void guard_accesses();

extern "C" {
/// Aligned pieces of 4, 8 and 16 bytes move whole. Both give -1 after a fault.
int cellar_guarded_copy(void* to, const void* from, std::size_t size);
/// For 4 or 8 bytes: 1 if it has stored, and 0 if the memory was not as expected.
int cellar_guarded_exchange(void* at, std::uint64_t expected, std::uint64_t desired, std::size_t size);
}

} // namespace cellar::machine
