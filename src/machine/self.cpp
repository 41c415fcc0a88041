#include "machine/self.h"

#include "machine/elf.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/Support/Compression.h>

namespace cellar::self {
namespace {

using elf::refuse;
using Bytes = std::span<const u8>;

enum Field : u8 {
    key_revision = 0x08,
    kind = 0x0a,
    header_size = 0x10,
    elf_size = 0x18,
    elf_header_offset = 0x30,
    segment_table_offset = 0x38,
    section_table_offset = 0x40,
    storage_table_offset = 0x48,
    fields_end = 0x50,
};

/// The bit of the key's revision that marks a file for debugging consoles, which has no key.
constexpr u16 unsigned_bit = 0x8000;
constexpr u16 executable_kind = 1;
/// A row of the storage table says where a segment lies, how long it is there, and whether it is compressed.
constexpr u64 storage_row_size = 32;
constexpr u32 compressed = 2;
constexpr u64 largest_elf = u64{1} << 30;

class Wrapper {
public:
    Wrapper(std::string_view name, Bytes file) : name_(name), file_(file) {}

    Bytes part(std::string_view what, u64 offset, u64 size) const {
        elf::require_bytes(name_, file_, what, offset, size);
        return file_.subspan(offset, size);
    }
    template <class T>
    T read(u64 offset) const {
        return llvm::support::endian::read<T, llvm::endianness::big>(part("its header", offset, sizeof(T)).data());
    }

    template <class File>
    std::vector<u8> extract(const File& outline) const {
        const auto& header = outline.getHeader();
        using Segment = typename File::Elf_Phdr;
        const Bytes table =
            part("the segment table", read<u64>(segment_table_offset), header.e_phnum * sizeof(Segment));
        const u64 storage = read<u64>(storage_table_offset);
        const auto is_compressed = [&](u64 n) { return read<u32>(storage + n * storage_row_size + 16) == compressed; };
        if (llvm::none_of(llvm::seq<u64>(header.e_phnum), is_compressed)) {
            const Bytes whole = part("the ELF file in it", read<u64>(header_size), read<u64>(elf_size));
            return {whole.begin(), whole.end()};
        }

        // Only segments are kept in a compressed file, so there are no symbols.
        std::vector<u8> image;
        const auto room = [&](u64 offset, u64 size) {
            if (llvm::SaturatingAdd(offset, size) > largest_elf)
                refuse(name_, "the file is damaged: it would unpack to over 1 GiB. Make it again from its ELF file.");
            image.resize(std::max(image.size(), offset + size));
            return image.data() + offset;
        };
        for (u64 n = 0; n < header.e_phnum; ++n) {
            const auto segment = load_as<Segment>(&table[n * sizeof(Segment)]);
            if (segment.p_type != llvm::ELF::PT_LOAD || segment.p_filesz == 0)
                continue;
            const u64 row = storage + n * storage_row_size;
            const Bytes stored = part("a segment", read<u64>(row), read<u64>(row + 8));
            std::size_t size = segment.p_filesz;
            u8* place = room(segment.p_offset, size);
            if (!is_compressed(n))
                std::copy_n(stored.begin(), std::min(size, stored.size()), place);
            else if (errorToBool(llvm::compression::zlib::decompress({stored.data(), stored.size()}, place, size)))
                refuse(name_, "the file is damaged: segment {} does not unpack. Make it again from its ELF file.", n);
        }
        auto bare = header;
        bare.e_shoff = 0, bare.e_shnum = 0, bare.e_shstrndx = 0;
        std::ranges::copy(table, room(header.e_phoff, table.size()));
        store_as(room(0, sizeof bare), bare);
        return image;
    }

private:
    std::string_view name_;
    Bytes file_;
};

} // namespace

bool is_wrapped(Bytes start) { return start.size() >= 4 && std::memcmp(start.data(), "SCE", 4) == 0; }

Bytes elf_header(Bytes start) {
    if (!is_wrapped(start) || start.size() < fields_end)
        return start;
    return start.subspan(std::min(Wrapper("", start).read<u64>(elf_header_offset), start.size()));
}

std::vector<u8> unwrap(std::string_view name, std::vector<u8> file) {
    if (!is_wrapped(file))
        return file;
    const Wrapper wrapper(name, file);
    if (wrapper.read<u16>(kind) != executable_kind)
        refuse(name, "this is a signed PS3 file, but not an executable. Give an ELF file or an unencrypted SELF.");
    if (!(wrapper.read<u16>(key_revision) & unsigned_bit))
        refuse(name, "this SELF is encrypted, and Cellar has no keys. Give the ELF file that it was made from, or the "
                     "unencrypted SELF that fself makes.");
    const Bytes header =
        wrapper.part("the ELF header", wrapper.read<u64>(elf_header_offset), sizeof(llvm::ELF::Elf64_Ehdr));
    // A copy is aligned, as the reader needs.
    const std::vector<u8> aligned(header.begin(), header.end());
    return elf::visit(aligned, [&](const auto& outline) { return wrapper.extract(outline); });
}

} // namespace cellar::self
