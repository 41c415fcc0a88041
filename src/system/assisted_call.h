// newlib on the SPU has no I/O of its own. It lays a call's arguments out a quadword each, and runs a `stop` whose code
// names a family of calls. The word after the `stop` holds the opcode in its top byte and the address of the arguments
// below. The answer replaces the first argument: the result in word 0, and errno in word 3.
#pragma once

#include "system/files.h"
#include "system/local_store.h"

#include <span>

namespace cellar::system {

enum StopCode : std::uint32_t { c99_call = 0x2100, posix_call = 0x2101, linux_call = 0x2104, heap_call = 0x2105 };

/// Serves the call behind a stop code, and steps over its word. Returns false if the code is not that of a call.
bool serve_assisted_call(Spe& spe, Files& files, std::uint32_t stop_code);
/// Serves a C99 or POSIX call, given the word that follows its `stop`.
void serve_call(Spe& spe, Files& files, std::uint32_t stop_code, std::uint32_t word);

/// A call in progress. Arguments are numbered from 0.
struct Call {
    LocalStore memory;
    Files& files;
    std::uint32_t arguments;
    /// For a call that fails in part, and still has a result.
    int error = 0;
    /// The low half of a 64-bit result.
    std::uint32_t second_word = 0;

    std::uint32_t address_of(unsigned n) const { return arguments + 16 * n; }
    std::uint32_t word(unsigned n) const { return memory.word(address_of(n)); }
    std::int32_t integer(unsigned n) const { return static_cast<std::int32_t>(word(n)); }
    std::string string(unsigned n) const { return memory.string(word(n)); }
    std::filesystem::path path(unsigned n) const { return files.resolve(string(n)); }
    /// The bytes given by a pointer, and a length in the next argument.
    std::string_view buffer(unsigned n) const { return memory.bytes(word(n), word(n + 1)); }
    OpenFile& stream(unsigned n) const { return files.stream(word(n)); }
    OpenFile& file(unsigned n) const { return files.file(word(n)); }
};

using Result = std::int64_t;

struct Service {
    unsigned opcode;
    const char* name;
    /// What the guest gets when `run` throws a Failure.
    Result on_failure;
    /// Null for a call that is refused with ENOSYS.
    Result (*run)(Call&);
};

std::span<const Service> c99_services();
std::span<const Service> posix_services();

/// A file position, if the guest's 32-bit off_t can hold it.
inline Result file_offset(std::int64_t position) {
    if (checked(position) > INT32_MAX)
        throw Failure{EOVERFLOW};
    return position;
}

} // namespace cellar::system
