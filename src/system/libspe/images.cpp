// SPU executables that lie in the guest's memory.
#include "system/libspe/calls.h"

#include <elf.h>
#include <fmt/core.h>

namespace cellar::libspe {
namespace {

/// As Program allows.
constexpr u64 largest_image = 256 << 20;

/// What the headers of an image say. Program checks them.
struct Layout {
    /// A handle does not give it.
    u64 size = sizeof(Elf32_Ehdr);
    /// The section .toe, the table of effective addresses.
    u32 table = 0;
    u32 table_size = 0;
};

Layout read_layout(const os::AddressSpace& memory, u64 image) {
    const auto word = [&](u64 offset) -> u64 { return memory.load<u32>(image + offset); };
    const auto half = [&](u64 offset) -> u64 { return memory.load<u16>(image + offset); };
    Layout layout;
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

std::vector<u8> bytes_at(const Thread& thread, u64 address, u64 size) {
    if (size > largest_image)
        throw Failure{EINVAL};
    std::vector<u8> bytes(size);
    thread.memory.read(address, bytes);
    return bytes;
}

/// The guest learns only an errno, so the user is told the reason.
Program parse(Thread& thread, u64 image, u64 size, std::string name, int error) {
    try {
        return Program::parse(bytes_at(thread, image, size), std::move(name));
    } catch (const Error& refusal) {
        thread.process.warn(refusal.what());
        throw Failure{error};
    }
}

} // namespace

i64 check_image(const Call& call) {
    parse(call.thread, call.pointer(0), call.pointer(1), call.thread.memory.string(call.pointer(2)), EINVAL);
    return 0;
}

i64 load_program(const Call& call) {
    Thread& thread = call.thread;
    const std::shared_ptr<Context> context = call.context();
    const u64 image = thread.load_word(call.required(1) + thread.word_size());
    const u64 shadow = thread.load_word(call.required(1) + 2 * thread.word_size());
    const Layout layout = read_layout(thread.memory, image);
    const Program program = parse(thread, image, layout.size, fmt::format("the SPU image at {:#x}", image), ENOEXEC);
    if (!context->replace_program(program))
        throw Failure{EBUSY};

    if (shadow && layout.table_size) {
        context->write_local_store(layout.table, bytes_at(thread, shadow, layout.table_size));
    } else if (const std::optional<u32> own = layout.table_size ? program.symbol("_EAR_") : std::nullopt) {
        // No linker has seen an image from a file. Its overlay manager needs this one address, the image's own.
        context->write_local_store(*own, std::bit_cast<std::array<u8, 8>>(os::big_endian(image)));
    }
    const std::lock_guard lock(context->mutex);
    context->entry = program.entry();
    context->has_run = false;
    return 0;
}

} // namespace cellar::libspe
