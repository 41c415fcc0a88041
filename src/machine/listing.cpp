#include "machine/listing.h"

#include "isa/spu/disassemble.h"
#include "isa/spu/table.h"
#include "machine/elf.h"

#include <fmt/format.h>

namespace cellar {

namespace {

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

void list(const Code& code, const Symbols& symbols, const LineMaker& line_at, std::string& text) {
    const auto out = std::back_inserter(text);
    const int width = code.address + code.bytes.size() < 0x1000 ? 4 : 8;

    fmt::format_to(out, "{}Disassembly of {}{}:\n", text.empty() ? "" : "\n", code.section ? "section " : "",
                   code.name);
    for (std::uint32_t offset = 0; offset < code.bytes.size();) {
        const std::uint32_t pc = code.address + offset;
        if (const Symbols::Symbol* label = symbols.before(pc, code.section); label && label->address == pc)
            fmt::format_to(out, "\n{:08x} <{}>:\n", pc, label->describe(pc));
        else if (offset == 0)
            fmt::format_to(out, "\n{:08x} <{}>:\n", pc, code.name);

        const Line line = line_at(code, offset);
        fmt::format_to(out, "{:{}x}:\t{}\t{}\n", pc, width, line.bytes, line.meaning);
        offset += line.size;
    }
}

} // namespace

std::vector<Code> code_sections(std::span<const std::uint8_t> image, std::uint64_t end) {
    return elf::visit(image, [end](const auto& file) {
        const auto sections = elf::or_empty(file.sections());
        std::vector<Code> found;
        for (unsigned n = 0; n < sections.size(); ++n) {
            const auto& section = sections[n];
            if (!(section.sh_flags & llvm::ELF::SHF_EXECINSTR) || section.sh_type != llvm::ELF::SHT_PROGBITS)
                continue;
            const auto bytes = elf::or_empty(file.getSectionContents(section));
            if (!bytes.empty() && section.sh_addr < end && bytes.size() <= end - section.sh_addr)
                found.push_back({elf::printable(elf::name_of(file, section)), n,
                                 static_cast<std::uint32_t>(section.sh_addr), bytes});
        }
        return found;
    });
}

std::string describe_target(const Symbols& symbols, const Code& code, std::uint32_t address) {
    // Where overlays share an address, code means its own.
    const bool inside = address - code.address < code.bytes.size();
    const Symbols::Symbol* symbol = symbols.before(address, inside ? code.section : std::nullopt);
    return symbol ? fmt::format("{:x} <{}>", address, symbol->describe(address)) : fmt::format("{:#x}", address);
}

std::string listing(const std::vector<Code>& pieces, const Symbols& symbols, const LineMaker& line_at) {
    std::string text;
    for (const Code& code : pieces)
        list(code, symbols, line_at, text);
    return text;
}

std::string listing_of_words(const std::vector<Code>& pieces, const Symbols& symbols, const Disassembler& disassemble) {
    return listing(pieces, symbols, [&](const Code& code, std::uint32_t offset) {
        const auto bytes = code.bytes.subspan(offset, std::min<std::size_t>(4, code.bytes.size() - offset));
        return Line{static_cast<unsigned>(bytes.size()), fmt::format("{:02x} ", fmt::join(bytes, " ")),
                    bytes.size() < 4
                        ? fmt::format(".byte {:#x}", fmt::join(bytes, ","))
                        : disassemble(code, llvm::support::endian::read32be(bytes.data()), code.address + offset)};
    });
}

std::string listing(const Program& program, const Symbols& symbols) {
    std::vector<Code> pieces = code_sections(program.image(), spu::store_size);
    if (pieces.empty())
        pieces = code_segments(program);
    const bool ila_is_address = symbols.before(0) != nullptr;
    return listing_of_words(pieces, symbols, [&](const Code& code, std::uint32_t word, std::uint32_t pc) {
        const auto print_address = [&](std::uint32_t address) { return describe_target(symbols, code, address); };
        return spu::disassemble(word, pc, print_address, ila_is_address);
    });
}

} // namespace cellar
