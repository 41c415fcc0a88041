// Executables for the loader's tests, and ways to look into them.
#pragma once

#include "support/tools.h"

#include <elf.h>

#include <algorithm>
#include <cstddef>
#include <stdexcept>

namespace cellar::test {

using Image = std::vector<std::uint8_t>;

/// `work` is at address 8, on line 5.
inline constexpr std::string_view sample_source = R"(.globl _start, work; .type work, @function
_start: brsl $0, work
        stop 0x2000

work:   il $3, 7
        bi $0
        .size work, . - work
        lnop
        .data; .balign 16
table:  .long 1, 2, 3, 4
        .section .bss; .balign 16
buffer: .space 256
)";

/// Builds a program from "test.s" with options for the assembler and the linker.
inline Image build(std::string_view source, std::vector<std::string> assembler, std::vector<std::string> linker = {}) {
    const Scratch scratch;
    write_file(scratch / "test.s", source);
    assembler.insert(assembler.begin(), {tool("spu-as"), "-o", scratch / "test.o", scratch / "test.s"});
    linker.insert(linker.begin(), {tool("spu-ld"), "-o", scratch / "test.elf", scratch / "test.o"});
    for (const auto& command : {assembler, linker})
        if (const Outcome outcome = run_command(command); outcome.status)
            throw std::runtime_error(outcome.err);
    const std::string bytes = read_file(scratch / "test.elf");
    return {bytes.begin(), bytes.end()};
}

/// A big-endian field of a file.
struct Field {
    std::size_t offset;
    std::size_t size;
};

inline constexpr Field file_type{offsetof(Elf32_Ehdr, e_type), 2};
inline constexpr Field machine{offsetof(Elf32_Ehdr, e_machine), 2};
inline constexpr Field entry{offsetof(Elf32_Ehdr, e_entry), 4};
inline constexpr Field segment_count{offsetof(Elf32_Ehdr, e_phnum), 2};
inline constexpr Field section_table{offsetof(Elf32_Ehdr, e_shoff), 4};
inline constexpr Field section_count{offsetof(Elf32_Ehdr, e_shnum), 2};
/// Of the first segment, whose entry GNU ld puts right after the header.
inline constexpr Field segment_offset{sizeof(Elf32_Ehdr) + offsetof(Elf32_Phdr, p_offset), 4};
inline constexpr Field segment_address{sizeof(Elf32_Ehdr) + offsetof(Elf32_Phdr, p_vaddr), 4};
inline constexpr Field segment_size{sizeof(Elf32_Ehdr) + offsetof(Elf32_Phdr, p_memsz), 4};

inline Image with(Image image, Field field, std::uint32_t value) {
    for (std::size_t n = 0; n < field.size; ++n)
        image.at(field.offset + field.size - 1 - n) = value >> 8 * n;
    return image;
}

/// Replaces a string by another of the same length.
inline Image renamed(Image image, std::string_view from, std::string_view to) {
    while (const auto found = std::ranges::search(image, from))
        std::ranges::copy(to, found.begin());
    return image;
}

} // namespace cellar::test
