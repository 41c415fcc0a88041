// Reads an SPU executable and refuses it, with the reason, unless it can be loaded.
#include "cellar/program.h"

#include "cellar/error.h"
#include "isa/spu/table.h"
#include "machine/elf.h"
#include "machine/elf_files.h"
#include "machine/listing.h"
#include "machine/self.h"
#include "machine/source_lines.h"
#include "machine/symbols.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <system_error>

namespace cellar {

namespace {

using namespace llvm::ELF;
using elf::refuse;
using elf::require_bytes;
using Bytes = std::span<const std::uint8_t>;

/// Far more than overlays and debug information need; it keeps a stream without end from filling memory.
constexpr std::size_t largest_file = std::size_t{256} << 20;
/// GNU ld's flag for a segment that the overlay manager loads.
constexpr std::uint32_t overlay_flag = 1U << 27;

void limit_size(std::string_view name, std::uint64_t size) {
    if (size > largest_file)
        refuse(name, "the file is too large for an SPU program: over {} MiB. Strip it with spu-strip.",
               largest_file >> 20);
}

std::string machine_name(std::uint16_t machine) {
    switch (machine) {
    case EM_PPC:
        return "PowerPC";
    case EM_PPC64:
        return "64-bit PowerPC";
    case EM_386:
        return "x86";
    case EM_X86_64:
        return "x86-64";
    case EM_ARM:
        return "ARM";
    case EM_AARCH64:
        return "AArch64";
    case EM_RISCV:
        return "RISC-V";
    case elf::epiphany_machine:
        return "Epiphany";
    default:
        return fmt::format("machine {}", machine);
    }
}

/// Looks at no more than the ELF header.
void check_header(std::string_view name, Bytes image) {
    const llvm::StringRef start(reinterpret_cast<const char*>(image.data()), std::min<std::size_t>(image.size(), 4));
    if (image.empty())
        refuse(name, "the file is empty. Copy or link it again.");
    if (!llvm::StringRef(ElfMagic).starts_with(start))
        refuse(name, "this is not an ELF file. Give an SPU executable, such as spu-ld makes.");
    require_bytes(name, image, "the ELF header", 0, sizeof(Elf32_Ehdr));

    const elf::File file = elf::open(image);
    const auto& header = file.getHeader();
    const std::uint16_t machine = elf::machine_of(image).value_or(EM_NONE);
    if (machine != EM_SPU)
        refuse(name, "this ELF file is for {}, not for the SPU. {}", machine_name(machine),
               machine == EM_PPC || machine == EM_PPC64 ? "Give the SPU executable that it embeds or loads."
                                                        : "Build the program with an SPU toolchain.");
    if (header.getFileClass() != ELFCLASS32 || header.getDataEncoding() != ELFDATA2MSB)
        refuse(name, "the ELF header is damaged: SPU files are 32-bit and big-endian. Copy or link it again.");
    if (header.e_type == ET_REL)
        refuse(name, "this is a relocatable object, not an executable. Link it with spu-ld.");
    // `spu-ld --plugin` marks an otherwise ordinary executable as ET_DYN.
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        refuse(name, "this ELF file has type {} and is not an executable. Give the linker's output.", +header.e_type);
}

std::vector<Program::Segment> read_segments(std::string_view name, Bytes image) {
    const elf::File file = elf::open(image);
    const auto& header = file.getHeader();
    require_bytes(name, image, "the segment table", header.e_phoff, header.e_phnum * sizeof(Elf32_Phdr));

    std::vector<Program::Segment> segments;
    for (const auto& entry : elf::or_empty(file.program_headers())) {
        if (entry.p_type != PT_LOAD || (entry.p_memsz == 0 && entry.p_filesz == 0))
            continue;
        const std::uint32_t address = entry.p_vaddr, size = entry.p_memsz, stored = entry.p_filesz;
        if (const std::uint64_t end = std::uint64_t{address} + size; end > spu::store_size)
            refuse(name,
                   "the segment from {:#x} to {:#x} lies beyond the 256 KiB local store, which ends at {:#x}. "
                   "Link it lower, keep large data in main memory, or use overlays.",
                   address, end, spu::store_size);
        if (stored > size)
            refuse(name, "the segment at {:#x} is damaged: it stores {} bytes but has room for {}. Link it again.",
                   address, stored, size);
        // A segment of zeroes may have any offset.
        const std::uint64_t offset = stored ? +entry.p_offset : 0;
        require_bytes(name, image, fmt::format("the segment at {:#x}", address), offset, stored);
        segments.push_back({address, size, image.subspan(offset, stored), (entry.p_flags & PF_X) != 0,
                            (entry.p_flags & overlay_flag) != 0});
    }
    if (segments.empty())
        refuse(name, "the file has no segment to load. Link it again, with some code.");
    if (header.e_shnum != 0)
        require_bytes(name, image, "the section table", header.e_shoff, header.e_shnum * sizeof(Elf32_Shdr));
    return segments;
}

std::uint32_t read_entry(std::string_view name, Bytes image) {
    const std::uint32_t entry = elf::open(image).getHeader().e_entry;
    if (entry >= spu::store_size || entry % 4 != 0)
        refuse(name, "the entry point {:#x} {}. Check `_start` and the linker's -e option.", entry,
               entry >= spu::store_size ? "lies beyond the 256 KiB local store" : "is not a multiple of 4");
    return entry;
}

/// Reads in pieces, so that pipes work and a device is refused after its first bytes.
std::vector<std::uint8_t> read_file(const std::filesystem::path& path) {
    const std::string& name = path.native();
    const auto fail = [&name](int error) {
        if (error == EISDIR)
            refuse(name, "this is a folder. Give the SPU executable in it.");
        if (error == ENOENT)
            refuse(name, "no such file. Check the path, or build the program first.");
        refuse(name, "cannot read the file: {}. Check the path and its permissions.",
               std::generic_category().message(error));
    };
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), &std::fclose);
    if (!file)
        fail(errno);
    std::vector<std::uint8_t> image;
    const auto read_more = [&](std::size_t wanted) {
        const std::size_t had = image.size();
        image.resize(had + wanted);
        const std::size_t got = std::fread(image.data() + had, 1, wanted, file.get());
        if (std::ferror(file.get()))
            fail(errno);
        image.resize(had + got);
        return got == wanted;
    };

    read_more(sizeof(Elf32_Ehdr));
    if (!self::is_wrapped(image))
        check_header(name, image);
    std::error_code unknown;
    if (const std::uintmax_t size = std::filesystem::file_size(path, unknown); !unknown)
        limit_size(name, size);
    while (read_more(0x10000))
        limit_size(name, image.size());
    return image;
}

/// A table that is read when first needed, because most runs never need it.
template <class Table>
class Lazy {
public:
    const Table& get(Bytes image) const {
        std::call_once(once_, [&] { table_ = std::make_unique<Table>(image); });
        return *table_;
    }

private:
    mutable std::once_flag once_;
    mutable std::unique_ptr<Table> table_;
};

} // namespace

struct Program::Contents {
    Contents(std::string file_name, std::vector<std::uint8_t> bytes)
        : name(std::move(file_name)), image(std::move(bytes)), segments(read_segments(name, image)),
          entry(read_entry(name, image)) {}

    std::string name;
    std::vector<std::uint8_t> image;
    std::vector<Segment> segments;
    std::uint32_t entry;
    Lazy<Symbols> symbols;
    Lazy<SourceLines> lines;
};

Program Program::read(const std::filesystem::path& path) { return parse(read_file(path), path.string()); }

Program Program::parse(Bytes elf, std::string name) {
    limit_size(name, elf.size());
    std::vector<std::uint8_t> image = self::unwrap(name, {elf.begin(), elf.end()});
    check_header(name, image);
    Program program;
    program.contents_ = std::make_shared<Contents>(std::move(name), std::move(image));
    return program;
}

const std::string& Program::name() const { return contents_->name; }
Bytes Program::image() const { return contents_->image; }
std::uint32_t Program::entry() const { return contents_->entry; }
const std::vector<Program::Segment>& Program::segments() const { return contents_->segments; }

std::optional<std::uint32_t> Program::symbol(std::string_view name) const {
    return contents_->symbols.get(image()).address_of(name);
}

std::string Program::locate(std::uint32_t address) const {
    const auto owners = contents_->symbols.get(image()).owners(address);
    std::string place;
    for (const Symbols::Symbol* owner : owners)
        place += (place.empty() ? "" : " or ") + owner->describe(address);
    // Line tables do not say which overlay they describe.
    const std::string line = owners.size() > 1 ? "" : contents_->lines.get(image()).at(address);
    return place.empty() || line.empty() ? place + line : fmt::format("{} ({})", place, line);
}

std::string Program::disassemble() const { return listing(*this, contents_->symbols.get(image())); }

} // namespace cellar
