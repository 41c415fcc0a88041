// The PS3 keeps an ELF file inside a SELF, behind headers of its own. The ELF header is never encrypted.
#pragma once

#include "isa/vector.h"

#include <span>
#include <string_view>
#include <vector>

namespace cellar::self {

/// Enough of a file's start to hold the ELF header, wrapped or not.
inline constexpr std::size_t start_size = 0x400;

bool is_wrapped(std::span<const u8> start);
/// What there is of the ELF header. Any other file gives its own start.
std::span<const u8> elf_header(std::span<const u8> start);
/// The ELF file of a SELF, and any other file as it is. Throws Error if it is encrypted or damaged.
std::vector<u8> unwrap(std::string_view name, std::vector<u8> file);

} // namespace cellar::self
