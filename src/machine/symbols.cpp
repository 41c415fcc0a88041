#include "machine/symbols.h"

#include "isa/vector.h"
#include "machine/elf.h"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <tuple>

namespace cellar {

using namespace llvm::ELF;

std::string Symbols::Symbol::describe(std::uint32_t at, Names names) const {
    return elf::printable(names == Names::demangled ? llvm::demangle(name) : name) +
           (at == address ? "" : fmt::format("+{:#x}", at - address));
}

void Symbols::read(const auto& file) {
    const auto sections = elf::or_empty(file.sections());
    for (unsigned n = 0; n < sections.size(); ++n)
        if ((sections[n].sh_flags & SHF_ALLOC) && !(sections[n].sh_flags & SHF_TLS))
            sections_.push_back(
                {n, static_cast<std::uint32_t>(sections[n].sh_addr), static_cast<std::uint32_t>(sections[n].sh_size)});

    const auto of_type = [&](unsigned type) {
        return llvm::find_if(sections, [type](const auto& section) { return section.sh_type == type; });
    };
    // A stripped library still names what it exports.
    const auto* table = of_type(of_type(SHT_SYMTAB) == sections.end() ? SHT_DYNSYM : SHT_SYMTAB);
    if (table == sections.end())
        return;
    const llvm::StringRef names = elf::or_empty(file.getStringTableForSymtab(*table));
    const auto* descriptors =
        llvm::find_if(sections, [&](const auto& section) { return elf::name_of(file, section) == ".opd"; });
    for (const auto& entry : elf::or_empty(file.symbols(table))) {
        llvm::StringRef name = elf::or_empty(entry.getName(names));
        // The PS3's compilers keep their local labels, and mark a function's code with a dot before its name.
        if (descriptors != sections.end() && name.consume_front(".") && entry.getType() != STT_FUNC)
            continue;
        if (name.empty() || entry.isUndefined() || entry.getType() == STT_FILE || entry.getType() == STT_SECTION)
            continue;
        Symbol& symbol = symbols_.emplace_back(Symbol{name, static_cast<std::uint32_t>(entry.st_value),
                                                      static_cast<std::uint32_t>(entry.st_size), entry.st_shndx,
                                                      entry.getType() == STT_FUNC, entry.isExternal()});
        // In 64-bit PowerPC code a function's symbol marks its descriptor, which starts with the code's address.
        if (descriptors == sections.end() || symbol.section != descriptors - sections.begin())
            continue;
        const auto bytes = elf::or_empty(file.getSectionContents(*descriptors));
        const std::uint64_t offset = static_cast<std::uint32_t>(symbol.address - descriptors->sh_addr);
        if (offset + 8 > bytes.size())
            continue;
        // The PS3's addresses have 32 bits even there.
        symbol.address = load_big32(&bytes[offset]) ?: load_big32(&bytes[offset + 4]);
        for (const Extent& extent : sections_)
            if (symbol.address - extent.address < extent.size)
                symbol.section = extent.section;
    }
}

Symbols::Symbols(std::span<const std::uint8_t> image) {
    elf::visit(image, [this](const auto& file) { this->read(file); });
    // Names come last and in reverse, so that the first in the alphabet wins a tie, as in objdump.
    std::sort(symbols_.begin(), symbols_.end(), [](const Symbol& a, const Symbol& b) {
        return std::tie(a.address, a.function, a.size, a.global, b.name) <
               std::tie(b.address, b.function, b.size, b.global, a.name);
    });
}

std::optional<std::uint32_t> Symbols::address_of(std::string_view name) const {
    std::optional<std::uint32_t> local;
    for (const Symbol& symbol : symbols_) {
        if (symbol.name != name)
            continue;
        if (symbol.global)
            return symbol.address;
        local = local.value_or(symbol.address);
    }
    return local;
}

const Symbols::Symbol* Symbols::before(std::uint32_t address, std::optional<unsigned> section) const {
    const auto after = std::ranges::upper_bound(symbols_, address, {}, &Symbol::address);
    const auto found = std::find_if(std::make_reverse_iterator(after), symbols_.rend(),
                                    [section](const Symbol& symbol) { return !section || symbol.section == *section; });
    return found == symbols_.rend() ? nullptr : &*found;
}

std::vector<const Symbols::Symbol*> Symbols::owners(std::uint32_t address) const {
    std::vector<const Symbol*> found;
    for (const Extent& extent : sections_) {
        if (address - extent.address >= extent.size)
            continue;
        // A label in assembly has no size, and reaches to the next one.
        const Symbol* symbol = before(address, extent.section);
        if (symbol && (symbol->size == 0 || address - symbol->address < symbol->size))
            found.push_back(symbol);
    }
    return found;
}

} // namespace cellar
