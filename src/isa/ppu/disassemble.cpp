#include "isa/ppu/disassemble.h"

#include "isa/ppu/table.h"

#include <fmt/format.h>

#include <vector>

namespace cellar::ppu {
namespace {

std::string operand(char letter, u32 word, u32 pc) {
    const auto is = [letter](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    const i64 number = field(letter, word, pc);
    if (letter == 'X')
        return operand('Z', word, pc) + "," + operand('B', word, pc);
    if (is("ek"))
        return fmt::format("{}({})", number, operand('Z', word, pc));
    if (is("LT"))
        return fmt::format("{:#x}", static_cast<u32>(number));
    const char* prefix = is("DABR") || (letter == 'Z' && number) ? "r"
                         : is("dabc")                            ? "f"
                         : is("vxyz")                            ? "v"
                         : is("FG")                              ? "cr"
                                                                 : "";
    return fmt::format("{}{}", prefix, number);
}

} // namespace

std::string disassemble(u32 word, u64 pc) {
    const Op op = decode(word);
    if (op == Op::illegal)
        return fmt::format(".long {:#x}", word);
    const Row& info = row(op);
    std::string name(info.mnemonic());
    if (info.traits & branches)
        name = name + (word & link_bit ? "l" : "") + (word & absolute_bit && !info.encoding.mask ? "a" : "");
    if (info.encoding.spare_bit && info.result() == 'D' && (word & 0x400))
        name += 'o';
    if (info.is_recording(word) || (info.traits & dotted))
        name += '.';
    std::vector<std::string> operands;
    for (const char letter : info.dataflow)
        if (std::string_view("=$wO").find(letter) == std::string_view::npos)
            operands.push_back(operand(letter, word, static_cast<u32>(pc)));
    return operands.empty() ? name : fmt::format("{} {}", name, fmt::join(operands, ","));
}

} // namespace cellar::ppu
