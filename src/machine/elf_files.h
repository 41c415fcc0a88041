// Reading an executable's file, and telling which processor it is for.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

namespace cellar::elf {

inline constexpr std::uint16_t epiphany_machine = 0x1223;
/// A header's bytes up to the end of `e_machine`.
inline constexpr std::size_t identity_size = 20;

/// Its `e_machine`, if it is the start of an ELF file.
std::optional<std::uint16_t> machine_of(std::span<const std::uint8_t> start);

/// Fewer bytes if that is all that can be read.
std::vector<std::uint8_t> read_start(const std::filesystem::path& path, std::size_t size);
/// Throws Error if it cannot be read, or has over 1 GiB.
std::vector<std::uint8_t> read_file(const std::filesystem::path& path);

} // namespace cellar::elf
