#include "machine/listing.h"

#include "isa/spu/disassemble.h"
#include "isa/spu/table.h"
#include "machine/elf.h"

#include <fmt/format.h>

namespace cellar {

namespace {

struct Code {
    std::string name;
    /// Absent for a segment.
    std::optional<unsigned> section;
    std::uint32_t address;
    std::span<const std::uint8_t> bytes;
};

std::vector<Code> code_sections(const Program& program) {
    const elf::File file = elf::open(program.image());
    const auto sections = elf::or_empty(file.sections());
    std::vector<Code> found;
    for (unsigned n = 0; n < sections.size(); ++n) {
        const elf::Section& section = sections[n];
        if (!(section.sh_flags & llvm::ELF::SHF_EXECINSTR) || section.sh_type != llvm::ELF::SHT_PROGBITS)
            continue;
        const auto bytes = elf::or_empty(file.getSectionContents(section));
        if (!bytes.empty() && section.sh_addr + std::uint64_t{bytes.size()} <= spu::store_size)
            found.push_back({elf::printable(elf::or_empty(file.getSectionName(section))), n, section.sh_addr, bytes});
    }
    return found;
}

std::vector<Code> code_segments(const Program& program) {
    std::vector<Code> found;
    unsigned number = 0;
    for (const Program::Segment& segment : program.segments()) {
        if (segment.executable && !segment.bytes.empty())
            found.push_back({fmt::format("segment{}", number), std::nullopt, segment.address, segment.bytes});
        ++number;
    }
    return found;
}

void list(const Code& code, const Symbols& symbols, std::string& text) {
    const auto out = std::back_inserter(text);
    const spu::AddressPrinter print_address = [&](std::uint32_t address) {
        // Where overlays share an address, code means its own.
        const bool inside = address - code.address < code.bytes.size();
        const Symbols::Symbol* symbol = symbols.before(address, inside ? code.section : std::nullopt);
        return symbol ? fmt::format("{:x} <{}>", address, symbol->describe(address)) : fmt::format("{:#x}", address);
    };
    const bool ila_is_address = symbols.before(0) != nullptr;
    const int width = code.address + code.bytes.size() < 0x1000 ? 4 : 8;

    fmt::format_to(out, "{}Disassembly of {}{}:\n", text.empty() ? "" : "\n", code.section ? "section " : "",
                   code.name);
    for (std::uint32_t offset = 0; offset < code.bytes.size(); offset += 4) {
        const std::uint32_t pc = code.address + offset;
        if (const Symbols::Symbol* label = symbols.before(pc, code.section); label && label->address == pc)
            fmt::format_to(out, "\n{:08x} <{}>:\n", pc, label->describe(pc));
        else if (offset == 0)
            fmt::format_to(out, "\n{:08x} <{}>:\n", pc, code.name);

        const auto bytes = code.bytes.subspan(offset, std::min<std::size_t>(4, code.bytes.size() - offset));
        const std::string meaning = bytes.size() < 4 ? fmt::format(".byte {:#x}", fmt::join(bytes, ","))
                                                     : spu::disassemble(llvm::support::endian::read32be(bytes.data()),
                                                                        pc, print_address, ila_is_address);
        fmt::format_to(out, "{:{}x}:\t{:02x} \t{}\n", pc, width, fmt::join(bytes, " "), meaning);
    }
}

} // namespace

std::string listing(const Program& program, const Symbols& symbols) {
    std::vector<Code> pieces = code_sections(program);
    if (pieces.empty())
        pieces = code_segments(program);
    std::string text;
    for (const Code& code : pieces)
        list(code, symbols, text);
    return text;
}

} // namespace cellar
