#include "machine/symbols.h"

#include "machine/elf.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace cellar {

using namespace llvm::ELF;

std::string Symbols::Symbol::describe(std::uint32_t at) const {
    return elf::printable(name) + (at == address ? "" : fmt::format("+{:#x}", at - address));
}

Symbols::Symbols(std::span<const std::uint8_t> image) {
    const elf::File file = elf::open(image);
    const auto sections = elf::or_empty(file.sections());
    for (unsigned n = 0; n < sections.size(); ++n)
        if (sections[n].sh_flags & SHF_ALLOC)
            sections_.push_back({n, sections[n].sh_addr, sections[n].sh_size});

    const auto* table = llvm::find_if(sections, [](const elf::Section& s) { return s.sh_type == SHT_SYMTAB; });
    if (table == sections.end())
        return;
    const llvm::StringRef names = elf::or_empty(file.getStringTableForSymtab(*table));
    for (const auto& entry : elf::or_empty(file.symbols(table))) {
        const llvm::StringRef name = elf::or_empty(entry.getName(names));
        if (name.empty() || entry.isUndefined() || entry.getType() == STT_FILE || entry.getType() == STT_SECTION)
            continue;
        symbols_.push_back(
            {name, entry.st_value, entry.st_size, entry.st_shndx, entry.getType() == STT_FUNC, entry.isExternal()});
    }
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
