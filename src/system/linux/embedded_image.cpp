#include "system/linux/embedded_image.h"

#include <elf.h>

namespace cellar::os {

ImageLayout read_image_layout(const AddressSpace& memory, u64 image) {
    const auto word = [&](u64 offset) -> u64 { return memory.load<u32>(image + offset); };
    const auto half = [&](u64 offset) -> u64 { return memory.load<u16>(image + offset); };
    ImageLayout layout{sizeof(Elf32_Ehdr)};
    if (half(offsetof(Elf32_Ehdr, e_machine)) != EM_SPU)
        return layout;
    const auto cover = [&](u64 offset, u64 size) { layout.size = std::max(layout.size, size ? offset + size : 0); };

    const u64 segments = word(offsetof(Elf32_Ehdr, e_phoff));
    for (u64 n = 0, at = segments; n < half(offsetof(Elf32_Ehdr, e_phnum)); ++n, at += sizeof(Elf32_Phdr)) {
        cover(at, sizeof(Elf32_Phdr));
        cover(word(at + offsetof(Elf32_Phdr, p_offset)), word(at + offsetof(Elf32_Phdr, p_filesz)));
    }
    const u64 sections = word(offsetof(Elf32_Ehdr, e_shoff));
    const u64 names = sections + half(offsetof(Elf32_Ehdr, e_shstrndx)) * sizeof(Elf32_Shdr);
    for (u64 n = 0, at = sections; n < half(offsetof(Elf32_Ehdr, e_shnum)); ++n, at += sizeof(Elf32_Shdr)) {
        const u32 size = word(at + offsetof(Elf32_Shdr, sh_size));
        cover(at, sizeof(Elf32_Shdr));
        if (word(at + offsetof(Elf32_Shdr, sh_type)) != SHT_NOBITS)
            cover(word(at + offsetof(Elf32_Shdr, sh_offset)), size);
        const u64 name = word(names + offsetof(Elf32_Shdr, sh_offset)) + word(at + offsetof(Elf32_Shdr, sh_name));
        if (memory.string(image + name) == ".toe") {
            layout.table = word(at + offsetof(Elf32_Shdr, sh_addr));
            layout.table_size = size;
        }
    }
    return layout;
}

std::vector<u8> read_image_bytes(const AddressSpace& memory, u64 address, u64 size) {
    // As Program allows.
    constexpr u64 largest_image = 256 << 20;
    if (size > largest_image)
        throw Failure{EINVAL};
    std::vector<u8> bytes(size);
    memory.read(address, bytes);
    return bytes;
}

Program parse_image(Process& process, std::span<const u8> bytes, std::string name, int error) {
    try {
        return Program::parse(bytes, std::move(name));
    } catch (const Error& refusal) {
        process.warn(refusal.what());
        throw Failure{error};
    }
}

} // namespace cellar::os
