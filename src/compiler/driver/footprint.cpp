#include "compiler/driver/footprint.h"

#include <cellar/error.h>

#include <fmt/core.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/FileSystem.h>

namespace cellar::compiler {

using namespace llvm::object;

std::string Footprint::describe() const {
    constexpr std::size_t shown = 8;
    std::string text = fmt::format("It has {} bytes of code and {} of data. The largest parts are:\n", code, data);
    for (const Item& item : llvm::ArrayRef(items).take_front(shown))
        text += fmt::format("{:>10}  {}  {}\n", item.size, item.is_code ? "code" : "data", llvm::demangle(item.name));
    return text + (data > code ? "Keep large data in main memory, and bring it in piece by piece with DMA."
                               : "Try -Os, or -ffunction-sections with -Wl,--gc-sections, or overlays.");
}

void Footprint::require_room(const std::string& subject, const Chip::Facts& chip) const {
    if (end > chip.memory_size)
        throw Error(fmt::format("{} is {} bytes too large for the {} KiB of {}, before any stack\n{}", subject,
                                end - chip.memory_size, chip.memory_size / 1024, chip.memory, describe()));
}

std::optional<Footprint> measure(const std::string& path, const std::string& stack_symbol) {
    if (!llvm::sys::fs::is_regular_file(path))
        return std::nullopt;
    const auto bytes = llvm::MemoryBuffer::getFile(path);
    if (!bytes)
        return std::nullopt;
    const auto object = llvm::expectedToOptional(ObjectFile::createELFObjectFile(**bytes));
    if (!object)
        return std::nullopt;
    const auto& elf = llvm::cast<ELFObjectFileBase>(**object);

    Footprint footprint;
    std::optional<std::uint64_t> stack_top;
    for (const ELFSymbolRef symbol : elf.symbols()) {
        const llvm::StringRef name = llvm::expectedToOptional(symbol.getName()).value_or("");
        if (name == stack_symbol && !elf.isRelocatableObject())
            stack_top = llvm::expectedToOptional(symbol.getValue());
        if (symbol.getSize() > 0)
            footprint.items.push_back({symbol.getSize(), name.str(), symbol.getELFType() == llvm::ELF::STT_FUNC});
    }
    std::ranges::sort(footprint.items, std::greater(), &Footprint::Item::size);

    footprint.stack = stack_top;
    for (const ELFSectionRef section : elf.sections()) {
        if (!(section.getFlags() & llvm::ELF::SHF_ALLOC) || section.getSize() == 0)
            continue;
        const std::uint64_t end =
            (elf.isRelocatableObject() ? footprint.end : section.getAddress()) + section.getSize();
        footprint.end = std::max(footprint.end, end);
        (section.isText() ? footprint.code : footprint.data) += section.getSize();
        if (stack_top && section.getAddress() < *stack_top)
            footprint.stack = std::min(*footprint.stack, *stack_top - std::min(end, *stack_top));
    }
    return footprint;
}

} // namespace cellar::compiler
