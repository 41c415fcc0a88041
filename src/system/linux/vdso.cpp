// Cancelling a blocked thread unwinds through a signal's frame. libgcc can recognise a bare trampoline by its
// instructions, but Debian's build of GCC 12's then aborts; on Linux it never has to, since the vDSO has tables.
#include "system/linux/vdso.h"

#include "system/linux/fields.h"

#include <elf.h>

namespace cellar::os {
namespace {

// The parts of the page.
constexpr u32 segment_table = 0x40, dynamic_section = 0x100, empty_table = 0x180, frame_index = 0x200, frames = 0x208;

// DWARF's codes, and the columns of PowerPC's registers in .eh_frame.
constexpr u8 frame_address_is = 0x0f, register_is_at = 0x10, above_r1 = 0x71, dereference = 0x06;
constexpr u8 relative_32_bits = 0x1b, omitted = 0xff;
constexpr u8 first_float = 32, link_column = 65, return_column = 67, condition_column = 70, first_vector = 77;

void put_headers(Fields& page, bool wide) {
    page.put_bytes(ELFMAG, SELFMAG).put<u8>(wide ? ELFCLASS64 : ELFCLASS32, ELFDATA2MSB, EV_CURRENT).at(EI_NIDENT);
    page.put<u16>(ET_DYN, wide ? EM_PPC64 : EM_PPC).put<u32>(EV_CURRENT).put_words(0, segment_table, 0).put<u32>(0);
    page.put<u16>(wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr), wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr), 3);
    const auto put_segment = [&](u32 type, u32 offset, u32 size) {
        constexpr u32 flags = PF_R | PF_X, alignment = 8;
        if (wide)
            page.put<u32>(type, flags).put_words(offset, offset, offset, size, size, alignment);
        else
            page.put_words(type, offset, offset, offset, size, size, flags, alignment);
    };
    page.at(segment_table);
    put_segment(PT_LOAD, 0, ppu::page_size);
    put_segment(PT_DYNAMIC, dynamic_section, empty_table - dynamic_section);
    put_segment(PT_GNU_EH_FRAME, frame_index, frames - frame_index);
    page.at(dynamic_section).put_words(DT_SYMTAB, empty_table, DT_STRTAB, empty_table, DT_STRSZ, 1);
    page.at(frame_index).put<u8>(1, relative_32_bits, omitted, omitted).put<u32>(4);
}

/// A record of .eh_frame starts with its length, and is padded with instructions that do nothing.
void put_record(const Thread& thread, Fields& page, auto put_contents) {
    const u64 start = page.address();
    page.put<u32>(0);
    put_contents();
    page.put_zeroes(-page.address() % 8);
    thread.memory.store<u32>(start, page.address() - start - 4);
}

void put_rules(Fields& page, const Trampoline& trampoline, u32 word) {
    const auto put_offset = [&](u32 offset) { page.put<u8>(above_r1, offset % 128 + 128, offset / 128); };
    const auto put_rule = [&](u32 column, u32 offset) {
        page.put<u8>(register_is_at, column, 3);
        put_offset(offset);
    };
    page.put<u8>(frame_address_is, 4);
    put_offset(trampoline.registers + word);
    page.put<u8>(dereference);
    for (u32 n = 0; n < 32; ++n) {
        if (n != 1)
            put_rule(n, trampoline.registers + n * word);
        put_rule(first_float + n, trampoline.floats + n * 8);
        put_rule(first_vector + n, trampoline.vectors + n * 16);
    }
    put_rule(return_column, trampoline.registers + 32 * word);
    put_rule(link_column, trampoline.registers + 36 * word);
    put_rule(condition_column, trampoline.registers + 39 * word - 4);
}

} // namespace

u32 map_vdso(Thread& thread, const std::vector<Trampoline>& trampolines) {
    const u32 address = thread.memory.map({.size = ppu::page_size, .name = "[vdso]"});
    Fields page(thread, address);
    put_headers(page, thread.wide());
    // The common entry: version 1, for signals' frames, with no augmentation data.
    put_record(thread, page, [&] { page.put<u32>(0).put<u8>(1, 'z', 'S', 0, 4, 1, return_column, 0); });
    for (const Trampoline& trampoline : trampolines) {
        Fields code(thread, address + trampoline.offset);
        for (const u32 word : trampoline.code)
            code.put<u32>(word);
        // An unwinder looks up the address before the one that is returned to.
        put_record(thread, page, [&] {
            page.put<u32>(page.address() - (address + frames));
            page.put_words(address + trampoline.offset - 4, 4 * trampoline.code.size() + 4).put<u8>(0);
            put_rules(page, trampoline, thread.word_size());
        });
    }
    thread.memory.protect(address, ppu::page_size, machine::page::executable);
    return address;
}

} // namespace cellar::os
