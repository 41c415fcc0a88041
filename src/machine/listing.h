#pragma once

#include "cellar/program.h"
#include "machine/symbols.h"

#include <functional>
#include <string>

namespace cellar {

struct Code {
    std::string name;
    /// Absent for a segment.
    std::optional<unsigned> section;
    std::uint32_t address;
    std::span<const std::uint8_t> bytes;
};

/// The executable sections that lie wholly below `end`.
std::vector<Code> code_sections(std::span<const std::uint8_t> image, std::uint64_t end);

/// A branch's target, with the symbol before it.
std::string describe_target(const Symbols& symbols, const Code& code, std::uint32_t address);

struct Line {
    /// In bytes.
    unsigned size;
    std::string bytes, meaning;
};
using LineMaker = std::function<Line(const Code& code, std::uint32_t offset)>;
/// Code laid out as by `objdump -dz`.
std::string listing(const std::vector<Code>& pieces, const Symbols& symbols, const LineMaker& line_at);

using Disassembler = std::function<std::string(const Code& code, std::uint32_t word, std::uint32_t pc)>;
/// The same where each instruction is a big-endian word.
std::string listing_of_words(const std::vector<Code>& pieces, const Symbols& symbols, const Disassembler& disassemble);

/// The same for an SPU program. Without sections, its executable segments are listed.
std::string listing(const Program& program, const Symbols& symbols);

} // namespace cellar
