#include "machine/epiphany/executable.h"

#include "isa/epiphany/disassemble.h"
#include "machine/elf.h"
#include "machine/elf_files.h"
#include "machine/listing.h"

namespace cellar::epiphany {
namespace {

using namespace llvm::ELF;
using elf::refuse;

Line line_at(const Symbols& symbols, const Code& code, std::uint32_t offset) {
    const std::uint32_t pc = code.address + offset;
    std::size_t room = std::min<std::size_t>(code.bytes.size() - offset, 4);
    // Data among the code must not swallow the start of the next function.
    if (const Symbols::Symbol* next = symbols.before(pc + room - 1, code.section); next && next->address > pc)
        room = next->address - pc;
    if (room == 1)
        return {1, fmt::format("{:02x}        ", code.bytes[offset]), fmt::format(".byte {:#x}", code.bytes[offset])};

    std::uint32_t word = 0;
    std::memcpy(&word, &code.bytes[offset], room);
    const std::optional<Instruction> instruction = decode(word);
    const bool known = instruction && instruction->form->size() <= room;
    const unsigned size = known ? instruction->form->size() : room & -2;
    const auto print_address = [&](std::uint32_t address) { return describe_target(symbols, code, address); };
    return {size, fmt::format("{:04x} {:5}", word & 0xffff, size == 4 ? fmt::format("{:04x}", word >> 16) : ""),
            known ? disassemble(*instruction, pc, print_address) : "*unknown*"};
}

} // namespace

bool Executable::recognises(const std::filesystem::path& path) {
    std::error_code ignored;
    return is_regular_file(path, ignored) &&
           elf::machine_of(elf::read_start(path, elf::identity_size)) == elf::epiphany_machine;
}

Executable::Executable(const std::filesystem::path& path) : Executable(path, elf::read_file(path)) {}

Executable::Executable(std::string name, std::vector<std::uint8_t> image)
    : name_(std::move(name)), image_(std::move(image)) {
    if (elf::machine_of(image_) != elf::epiphany_machine)
        refuse(name_, "this is not an ELF file for the Epiphany. Link it with e-ld.");
    if (image_[EI_CLASS] != ELFCLASS32 || image_[EI_DATA] != ELFDATA2LSB)
        refuse(name_, "the ELF header is damaged: Epiphany files are 32-bit and little-endian. Copy or link it again.");
    elf::require_bytes(name_, image_, "the ELF header", 0, sizeof(Elf32_Ehdr));
    const auto file = elf::open<llvm::object::ELF32LEFile>(image_);
    const auto& header = file.getHeader();
    if (header.e_type != ET_EXEC)
        refuse(name_, "this ELF file is not an executable. Link it with e-ld.");
    elf::require_bytes(name_, image_, "the section table", header.e_shoff, header.e_shnum * sizeof(Elf32_Shdr));
}

std::string Executable::disassemble() const {
    const std::vector<Code> code = code_sections(image_, std::uint64_t{1} << 32);
    if (code.empty())
        refuse(name_, "the file has no section of code. Link it again, and keep its section table.");
    const Symbols symbols(image_);
    return listing(code, symbols,
                   [&](const Code& piece, std::uint32_t offset) { return line_at(symbols, piece, offset); });
}

} // namespace cellar::epiphany
