#include "isa/epiphany/disassemble.h"

#include <fmt/format.h>

#include <span>

namespace cellar::epiphany {
namespace {

constexpr std::string_view conditions[] = {"eq", "ne",  "gtu", "gteu", "lteu", "ltu",  "gt", "gte",
                                           "lt", "lte", "beq", "bne",  "blt",  "blte", ""};
constexpr std::string_view widths[] = {"b", "h", "", "d"};

std::string register_name(std::uint32_t number) {
    return number == frame_pointer   ? "fp"
           : number == stack_pointer ? "sp"
           : number == link_register ? "lr"
                                     : fmt::format("r{}", number);
}

std::string special_name(std::uint32_t group, std::uint32_t number) {
    constexpr std::string_view core[] = {"config", "status", "pc",      "debug",   "iab",    "lc",
                                         "ls",     "le",     "iret",    "imask",   "ilat",   "ilatst",
                                         "ilatcl", "ipend",  "ctimer0", "ctimer1", "hstatus"};
    constexpr std::string_view dma[] = {"config", "stride", "count", "srcaddr", "dstaddr", "auto0", "auto1", "status"};
    constexpr std::string_view memory[] = {"memconfig", "memstatus", "memprotect", "memreserve"};
    constexpr std::string_view mesh[] = {"meshconfig", "coreid", "meshmulticast", "swreset"};
    if (group == 1 && number < 2 * std::size(dma))
        return fmt::format("dma{}{}", number / std::size(dma), dma[number % std::size(dma)]);
    const std::span<const std::string_view> names[] = {core, {}, memory, mesh};
    return std::string(number < names[group].size() ? names[group][number] : "???");
}

/// The row's own, or a shorter one for a common case.
std::string_view syntax_of(const Instruction& instruction) {
    const Op op = instruction.row->op;
    const bool is_short = instruction.form->size() == 2, zero = instruction['i'] == 0 && instruction['s'] == 0;
    if (op == Op::jr && instruction['n'] == link_register)
        return "rts";
    if (op == Op::swi && zero)
        return "swi";
    if (op == Op::ldr && zero && is_short)
        return "ldr$w $d,[$n]";
    if (op == Op::str && zero)
        return "str$w $d,[$n]";
    return instruction.row->syntax;
}

std::string operand(char letter, const Instruction& instruction, std::uint32_t pc,
                    const AddressPrinter& print_address) {
    switch (letter) {
    case 'c':
        return std::string(conditions[instruction['c']]);
    case 'w':
        return std::string(widths[instruction['w']]);
    case 's':
        return !instruction.form->has('s') ? "" : instruction['s'] ? "-" : "+";
    case 'h':
        return fmt::format("{:#x}", instruction['i']);
    case 'j':
        return fmt::to_string(static_cast<std::int32_t>(instruction['j']));
    case 't':
        return print_address(instruction.target(pc));
    case 'S':
        return special_name(instruction['g'], instruction['n']);
    default:
        return register_name(instruction[letter]);
    }
}

} // namespace

std::string disassemble(const Instruction& instruction, std::uint32_t pc, const AddressPrinter& print_address) {
    const std::string_view syntax = syntax_of(instruction);
    std::string text;
    for (std::size_t at = 0; at < syntax.size(); ++at)
        text += syntax[at] == '$' ? operand(syntax[++at], instruction, pc, print_address) : std::string(1, syntax[at]);
    return text;
}

} // namespace cellar::epiphany
