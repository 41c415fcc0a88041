// LLVM is shown only the line tables and their strings. They are all that is needed, and its readers for the rest of
// DWARF may print or abort on damaged input.
#include "machine/source_lines.h"

#include "machine/elf.h"

#include <fmt/format.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/DWARF/DWARFDebugLine.h>
#include <llvm/DebugInfo/DWARF/DWARFFormValue.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <map>

namespace cellar {

namespace {

using namespace llvm::dwarf;
using Sections = llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>>;

void ignore(llvm::Error error) { llvm::consumeError(std::move(error)); }

Sections line_sections(const auto& file) {
    Sections found;
    for (const auto& section : elf::or_empty(file.sections())) {
        const llvm::StringRef name = elf::name_of(file, section);
        if (name != ".debug_line" && name != ".debug_line_str" && name != ".debug_str")
            continue;
        const llvm::StringRef bytes = llvm::toStringRef(elf::or_empty(file.getSectionContents(section)));
        found[name.drop_front()] = llvm::MemoryBuffer::getMemBuffer(bytes, name, /*RequiresNullTerminator=*/false);
    }
    return found;
}

/// Steps over one of the two lists in a DWARF 5 header. False if it is cut short or uses a form that does not belong.
bool skip_list(const llvm::DataExtractor& table, std::uint64_t& offset) {
    constexpr std::array allowed{DW_FORM_string, DW_FORM_line_strp, DW_FORM_strp,  DW_FORM_udata, DW_FORM_data1,
                                 DW_FORM_data2,  DW_FORM_data4,     DW_FORM_data8, DW_FORM_data16};
    std::vector<Form> forms(table.getU8(&offset));
    for (Form& form : forms) {
        table.getULEB128(&offset); // what the field means
        form = static_cast<Form>(table.getULEB128(&offset));
        if (!llvm::is_contained(allowed, form))
            return false;
    }
    const std::uint64_t entries = table.getULEB128(&offset);
    if (entries > table.size())
        return false;
    for (std::uint64_t n = 0; n < entries; ++n)
        for (const Form form : forms)
            llvm::DWARFFormValue::skipValue(form, table, &offset, {5, table.getAddressSize(), DWARF32});
    return table.isValidOffset(offset);
}

/// A DWARF 5 header describes its own layout, and LLVM trusts it: an unknown form is undefined behaviour there, and a
/// form without bytes lets a list grow until memory runs out.
bool safe_to_parse(const llvm::DataExtractor& table) {
    constexpr std::uint64_t version_offset = 4, opcode_base_offset = 17;
    std::uint64_t offset = version_offset;
    if (table.getU16(&offset) < 5)
        return true;
    if (table.getU8(&offset) != table.getAddressSize())
        return false;
    offset = opcode_base_offset;
    const unsigned opcode_base = table.getU8(&offset);
    offset = opcode_base_offset + std::max(opcode_base, 1U);
    const bool folders_are_sound = skip_list(table, offset);
    return folders_are_sound && skip_list(table, offset);
}

std::string file_name(const llvm::DWARFDebugLine::LineTable& table, unsigned index) {
    std::string path;
    table.getFileNameByIndex(index, "", llvm::DILineInfoSpecifier::FileLineInfoKind::RawValue, path);
    return elf::printable(llvm::sys::path::filename(path));
}

} // namespace

SourceLines::SourceLines(std::span<const std::uint8_t> image) {
    const Sections sections = elf::visit(image, [](const auto& file) { return line_sections(file); });
    const std::uint8_t address_size = elf::is_wide(image) ? 8 : 4;
    const auto context = llvm::DWARFContext::create(sections, address_size, /*isLittleEndian=*/false, ignore, ignore);
    llvm::StringRef rest = context->getDWARFObj().getLineSection().Data;
    while (rest.size() >= 4) {
        const std::uint64_t length = std::uint64_t{llvm::support::endian::read32be(rest.data())} + 4;
        if (length > rest.size())
            break;
        llvm::DWARFDataExtractor bytes(rest.take_front(length), /*IsLittleEndian=*/false, address_size);
        rest = rest.drop_front(length);
        if (!safe_to_parse(bytes))
            continue;
        llvm::DWARFDebugLine::LineTable table;
        std::uint64_t offset = 0;
        ignore(table.parse(bytes, &offset, *context, nullptr, ignore));

        std::map<unsigned, std::size_t> known_files;
        for (std::size_t n = 0; n + 1 < table.Rows.size(); ++n) {
            const llvm::DWARFDebugLine::Row& row = table.Rows[n];
            if (row.EndSequence || row.Line == 0)
                continue;
            const auto [file, is_new] = known_files.try_emplace(row.File, files_.size());
            if (is_new)
                files_.push_back(file_name(table, row.File));
            if (!files_[file->second].empty())
                ranges_.push_back({row.Address.Address, table.Rows[n + 1].Address.Address, row.Line, file->second});
        }
    }
}

std::string SourceLines::at(std::uint32_t address) const {
    for (const Range& range : ranges_)
        if (range.begin <= address && address < range.end)
            return fmt::format("{}:{}", files_[range.file], range.line);
    return "";
}

} // namespace cellar
