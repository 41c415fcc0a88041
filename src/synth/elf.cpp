// A stream as a 32-bit, big-endian executable with one segment, and a symbol for each label.
#include "synth/stream.h"

#include <elf.h>
#include <unistd.h>

#include <fstream>

namespace cellar::synth {
namespace {

/// Where code that may run anywhere goes, and how far into the file any code starts, at least.
constexpr u32 load_address = 0x10001000, page_size = 0x1000, line_size = 128;
/// Sections 0 and 2 are the null one and the symbols.
constexpr u16 text = 1, names = 3, section_count = 4;

struct File {
    std::vector<u8> bytes;

    void halves(std::initializer_list<u32> values) {
        for (const u32 value : values)
            bytes.insert(bytes.end(), {static_cast<u8>(value >> 8), static_cast<u8>(value)});
    }
    void words(std::span<const u32> values) {
        const std::size_t start = bytes.size();
        bytes.resize(start + values.size_bytes());
        for (std::size_t n = 0; n < values.size(); ++n)
            store_big32(&bytes[start + n * sizeof(u32)], values[n]);
    }
    void record(const auto&... values) { words(std::array{static_cast<u32>(values)...}); }
};

std::vector<u32> start_up(const Backend& backend, u32 exit) {
    Stream code(backend);
    backend.add_start(code, exit);
    std::vector<u32> words;
    for (const Item& item : code.body().items)
        words.push_back(item.word);
    return words;
}

} // namespace

std::vector<u8> Image::bytes() const {
    File file;
    file.words(words);
    return std::move(file.bytes);
}

std::vector<u8> Image::elf() const {
    const u32 shift = backend.local_size ? 0 : load_address, alignment = backend.local_size ? line_size : page_size;
    std::vector<u32> code = start_up(backend, shift + exit);
    const u32 start = shift + origin - code.size() * instruction_size;
    code.insert(code.end(), words.begin(), words.end());
    // Loaders move whole quadwords.
    code.resize((code.size() + 3) & ~std::size_t{3});
    const u32 size = code.size() * instruction_size;

    std::string strings(1, '\0');
    const auto name = [&](std::string_view string) {
        strings.append(string).push_back('\0');
        return strings.size() - string.size() - 1;
    };
    File table;
    table.record(0, 0, 0, 0);
    for (const Symbol& symbol : symbols)
        table.record(name(symbol.name), shift + symbol.address, 0, ELF32_ST_INFO(STB_LOCAL, STT_NOTYPE) << 24 | text);
    table.record(name("_start"), start, 0, ELF32_ST_INFO(STB_GLOBAL, STT_NOTYPE) << 24 | text);
    const std::array titles{name(".text"), name(".symtab"), name(".strtab")};
    strings.resize((strings.size() + 3) & ~std::size_t{3});

    const u32 code_at = line_size + (start - line_size) % alignment, table_at = code_at + size,
              strings_at = table_at + table.bytes.size(), sections_at = strings_at + strings.size();
    File file{{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2MSB, EV_CURRENT}};
    file.bytes.resize(EI_NIDENT);
    file.halves({ET_EXEC, backend.elf_machine});
    file.record(EV_CURRENT, start, sizeof(Elf32_Ehdr), sections_at, 0);
    file.halves({sizeof(Elf32_Ehdr), sizeof(Elf32_Phdr), 1, sizeof(Elf32_Shdr), section_count, names});
    file.record(PT_LOAD, code_at, start, start, size, size, PF_R | PF_W | PF_X, alignment);
    file.bytes.resize(code_at);
    file.words(code);
    file.bytes.insert(file.bytes.end(), table.bytes.begin(), table.bytes.end());
    file.bytes.insert(file.bytes.end(), strings.begin(), strings.end());
    file.bytes.resize(sections_at + sizeof(Elf32_Shdr));
    file.record(titles[0], SHT_PROGBITS, SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR, start, code_at, size, 0, 0,
                instruction_size, 0);
    file.record(titles[1], SHT_SYMTAB, 0, 0, table_at, table.bytes.size(), names, symbols.size() + 1, sizeof(u32),
                sizeof(Elf32_Sym));
    file.record(titles[2], SHT_STRTAB, 0, 0, strings_at, strings.size(), 0, 0, 1, 0);
    return std::move(file.bytes);
}

const Program& Image::program() const {
    std::call_once(parsed, [this] { parsed_program = Program::parse(elf(), "stream"); });
    return *parsed_program;
}

std::vector<u8> Stream::elf() const {
    const std::shared_ptr<const Image> image = assemble(*this);
    if (!image->buffers.empty())
        refuse("the stream holds the address of a buffer, which means nothing outside this process. Take the address "
               "as a parameter instead");
    return image->elf();
}

void Stream::save(const std::filesystem::path& path) const {
    namespace fs = std::filesystem;
    const std::vector<u8> bytes = elf();
    std::error_code error;
    // A device or a pipe must be written as it is, and anything else whole or not at all.
    const bool direct = fs::is_other(path, error);
    const fs::path draft = direct ? path : fs::path(fmt::format("{}.{}.part", path.string(), gettid()));
    std::ofstream file(draft, std::ios::binary);
    file.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    file.close();
    error.assign(file ? 0 : errno, std::generic_category());
    if (!error && !direct)
        fs::permissions(draft, fs::perms::owner_exec, fs::perm_options::add, error);
    if (!error && !direct)
        fs::rename(draft, path, error);
    if (!error)
        return;
    if (std::error_code ignored; !direct)
        fs::remove(draft, ignored);
    refuse("cannot write {}: {}. Check the folder and its permissions", path.string(), error.message());
}

} // namespace cellar::synth
