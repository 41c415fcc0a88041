#include "machine/elf_files.h"

#include "machine/elf.h"

#include <fstream>

namespace cellar::elf {

std::optional<std::uint16_t> machine_of(std::span<const std::uint8_t> start) {
    using namespace llvm::ELF;
    if (start.size() < identity_size || std::memcmp(start.data(), ElfMagic, 4) != 0)
        return std::nullopt;
    const auto order = start[EI_DATA] == ELFDATA2LSB ? llvm::endianness::little : llvm::endianness::big;
    return llvm::support::endian::read16(&start[offsetof(Elf32_Ehdr, e_machine)], order);
}

std::vector<std::uint8_t> read_start(const std::filesystem::path& path, std::size_t size) {
    std::vector<std::uint8_t> bytes(size);
    std::ifstream file(path, std::ios::binary);
    bytes.resize(file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size)).gcount());
    return bytes;
}

std::vector<std::uint8_t> read_file(const std::filesystem::path& path) {
    std::error_code error;
    constexpr std::uint64_t largest_file = 1 << 30;
    const std::uint64_t size = std::filesystem::file_size(path, error);
    if (error)
        refuse(path.native(), "cannot read the file: {}. Check the path and its permissions.", error.message());
    if (size > largest_file)
        refuse(path.native(), "the file is too large: over {} MiB. Strip it.", largest_file >> 20);
    return read_start(path, size);
}

} // namespace cellar::elf
