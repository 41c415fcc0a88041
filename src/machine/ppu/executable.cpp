#include "machine/ppu/executable.h"

#include "engine/ppu/core.h"
#include "isa/ppu/disassemble.h"
#include "machine/elf.h"
#include "machine/elf_files.h"
#include "machine/listing.h"
#include "machine/self.h"
#include "machine/window.h"

namespace cellar::ppu {
namespace {

using namespace llvm::ELF;
using elf::refuse;
using elf::require_bytes;

constexpr u8 ps3_abi = 0x66;
constexpr u16 ps3_module = 0xffa4;

bool is_powerpc(std::span<const u8> start) {
    return elf::machine_of(start) == EM_PPC || elf::machine_of(start) == EM_PPC64;
}

} // namespace

bool Executable::recognises(const std::filesystem::path& path) {
    std::error_code ignored;
    return is_regular_file(path, ignored) && is_powerpc(self::elf_header(elf::read_start(path, self::start_size)));
}

Executable::Executable(const std::filesystem::path& path) : Executable(path, elf::read_file(path)) {}

Executable::Executable(std::string file_name, std::vector<u8> contents)
    : name(std::move(file_name)), image(self::unwrap(name, std::move(contents))) {
    check_identity();
    elf::visit(image, [this](const auto& file) { this->read_headers(file); });
}

void Executable::check_identity() {
    if (!is_powerpc(image))
        refuse(name, "this is not an ELF file for PowerPC. Build it with ppu-gcc.");
    if (image[EI_DATA] == ELFDATA2LSB)
        refuse(name, "this program is little-endian, and the Cell is big-endian. Build it with ppu-gcc.");
    for_ps3 = image[EI_OSABI] == ps3_abi;
    wide = elf::machine_of(image) == EM_PPC64;
    if (image[EI_DATA] != ELFDATA2MSB || image[EI_CLASS] != (wide ? ELFCLASS64 : ELFCLASS32))
        refuse(name, "the ELF header is damaged: its width or byte order is not its machine's. Copy or link it again.");
    require_bytes(name, image, "the ELF header", 0, wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr));
}

void Executable::read_headers(const auto& file) {
    const auto& header = file.getHeader();
    if (header.e_type == ET_REL)
        refuse(name, "this is a relocatable object, not an executable. Link it with ppu-gcc.");
    if (for_ps3 && header.e_type == ps3_module)
        refuse(name, "this is a PS3 module (PRX), not an executable. Give the program that loads it.");
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        refuse(name, "this ELF file has type {} and is not an executable. Give the linker's output.", +header.e_type);
    if (wide && (header.e_flags & EF_PPC64_ABI) == 2)
        refuse(name, "this program uses the ELFv2 ABI, which is newer than the Cell. Build it with ppu-gcc.");
    relocatable = header.e_type == ET_DYN;
    entry = header.e_entry;
    segment_table_offset = header.e_phoff;
    segment_table_entries = header.e_phnum;
    require_bytes(name, image, "the segment table", header.e_phoff,
                  header.e_phnum * (wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr)));

    for (const auto& segment : elf::or_empty(file.program_headers())) {
        if (segment.p_type == PT_LOAD && segment.p_memsz != 0)
            add_segment(segment);
        else if (segment.p_memsz != 0)
            descriptions[segment.p_type] = {static_cast<u32>(segment.p_vaddr), static_cast<u32>(segment.p_filesz),
                                            static_cast<u32>(segment.p_memsz)};
        if (segment.p_type != PT_INTERP)
            continue;
        require_bytes(name, image, "the dynamic linker's name", segment.p_offset, segment.p_filesz);
        const auto text = std::span(image).subspan(segment.p_offset, segment.p_filesz);
        interpreter.assign(text.begin(), std::ranges::find(text, 0));
    }
    if (segments.empty())
        refuse(name, "the file has no segment to load. Link it again, with some code.");
}

void Executable::add_segment(const auto& entry) {
    const u64 address = entry.p_vaddr, size = entry.p_memsz, stored = entry.p_filesz;
    if (address > device_base || size > device_base - address)
        refuse(name,
               "the segment of {:#x} bytes at {:#x} does not fit in main memory, which ends at {:#x}. Link it "
               "lower, or make its arrays smaller.",
               size, address, device_base);
    if (stored > size)
        refuse(name, "the segment at {:#x} is damaged: it stores {} bytes but has room for {}. Link it again.", address,
               stored, size);
    if (!segments.empty() && address < segments.back().address + segments.back().size)
        refuse(name, "the segment at {:#x} is damaged: it starts before the last one ends. Link it again.", address);
    // A segment of zeroes may have any offset.
    const u64 offset = stored ? +entry.p_offset : 0;
    require_bytes(name, image, fmt::format("the segment at {:#x}", address), offset, stored);
    const u8 access = (entry.p_flags & PF_R ? machine::page::readable : 0) |
                      (entry.p_flags & PF_W ? machine::page::writable : 0) |
                      (entry.p_flags & PF_X ? machine::page::executable : 0);
    segments.push_back(
        {static_cast<u32>(address), static_cast<u32>(size), offset, std::span(image).subspan(offset, stored), access});
}

std::optional<u32> Executable::address_of_offset(u64 offset) const {
    for (const Segment& segment : segments)
        if (offset - segment.offset < segment.bytes.size())
            return segment.address + (offset - segment.offset);
    return std::nullopt;
}

Executable::Place Executable::locate(u32 address) {
    if (!symbols_) {
        symbols_.emplace(image);
        lines_.emplace(image);
    }
    Place place;
    if (const auto owners = symbols_->owners(address); !owners.empty())
        place = {std::string(owners[0]->name), owners[0]->describe(address, Symbols::Names::demangled)};
    if (const std::string line = lines_->at(address); !line.empty())
        place.text += place.text.empty() ? line : fmt::format(" ({})", line);
    return place;
}

std::string Executable::disassemble() const {
    std::vector<Code> code = code_sections(image, device_base);
    if (code.empty())
        for (const Segment& segment : segments)
            if (segment.access & machine::page::executable)
                code.push_back(
                    {fmt::format("segment{}", &segment - segments.data()), {}, segment.address, segment.bytes});
    const Symbols symbols(image);
    return listing_of_words(code, symbols, [&](const Code&, u32 word, u32 pc) {
        std::string text = ppu::disassemble(word, pc);
        const bool relative_branch = word >> 26 == 18 && !(word & 2);
        const u32 target = pc + (static_cast<i32>(word << 6) >> 6 & ~3);
        if (const auto owners = relative_branch ? symbols.owners(target) : decltype(symbols.owners(0))();
            !owners.empty())
            text += fmt::format(" <{}>", owners[0]->describe(target));
        return text;
    });
}

} // namespace cellar::ppu
