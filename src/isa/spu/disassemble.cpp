// The text matches GNU objdump's to the character, oddities included, so that listings can be compared with diff.
#include "isa/spu/disassemble.h"

#include "isa/spu/table.h"

#include <fmt/format.h>

namespace cellar::spu {

namespace {

/// The letters that optional bits add to a mnemonic.
std::string suffix(Op op, std::uint32_t word) {
    const bool has_options = (row(op).unit == Unit::branch && row(op).reads('w')) || op == Op::hbr || op == Op::sync;
    std::string letters;
    if (!has_options)
        return letters;
    if (word & prefetch_bit)
        letters += op == Op::sync ? 'c' : 'p';
    if (word & disable_bit)
        letters += 'd';
    if (word & enable_bit)
        letters += 'e';
    return letters;
}

class Operands {
public:
    Operands(Format format, std::uint32_t word, std::uint32_t pc, const AddressPrinter& print_address,
             bool ila_is_address)
        : format_(format), word_(word), pc_(pc), print_address_(print_address), ila_is_address_(ila_is_address) {}

    /// The operand that a letter of the syntax column stands for.
    std::string text(char letter) {
        switch (letter) {
        case 'i':
            return immediate_text();
        case 'd':
            return fmt::format("{}({})", immediate_text(), register_text('a'));
        case 'n':
            return address(unwrapped(hinted_branch(format_, word_, pc_)));
        case 'h':
            return fmt::format("$ch{}", immediate(format_, word_, pc_));
        case 's':
            return fmt::format("$sp{}", immediate(format_, word_, pc_));
        default:
            return register_text(letter);
        }
    }

    /// The immediate again in hexadecimal, unless it is small.
    std::string comment() const { return repeated_ > 16 ? fmt::format("\t# {:x}", repeated_) : ""; }

private:
    std::string register_text(char letter) const { return fmt::format("${}", register_number(format_, letter, word_)); }

    std::string address(std::uint32_t value) const {
        return print_address_ ? print_address_(value) : fmt::format("{:#x}", value);
    }

    /// A relative target as the plain sum of pc and distance, which may lie outside local store.
    std::uint32_t unwrapped(std::uint32_t target) const {
        constexpr std::uint32_t half = store_size / 2;
        return pc_ + (target - pc_ + half) % store_size - half;
    }

    std::string immediate_text() {
        const std::uint32_t value = immediate(format_, word_, pc_);
        const auto number = static_cast<std::int32_t>(value);
        switch (format_) {
        case Format::to_integer:
        case Format::to_float:
            return fmt::to_string(number);
        case Format::absolute16:
        case Format::hint_absolute:
            return value == 0 ? "0" : address(value);
        case Format::relative16:
        case Format::hint_relative:
            if (value == (pc_ & pc_mask))
                return "0";
            repeated_ = static_cast<std::int32_t>(unwrapped(value));
            return address(value);
        default:
            if (format_ == Format::unsigned18 && ila_is_address_ && value != 0)
                return address(value);
            repeated_ = number;
            return fmt::to_string(number);
        }
    }

    Format format_;
    std::uint32_t word_;
    std::uint32_t pc_;
    const AddressPrinter& print_address_;
    bool ila_is_address_;
    std::int32_t repeated_ = 0;
};

} // namespace

std::string disassemble(std::uint32_t word, std::uint32_t pc, const AddressPrinter& print_address,
                        bool ila_is_address) {
    const Op op = decode(word);
    if (op == Op::illegal)
        return fmt::format(".long {:#x}", word);
    std::string text = std::string(row(op).mnemonic()) + suffix(op, word);
    Operands operands(row(op).format, word, pc, print_address, ila_is_address);
    char separator = '\t';
    for (const char letter : row(op).syntax) {
        text += separator + operands.text(letter);
        separator = ',';
    }
    return text + operands.comment();
}

} // namespace cellar::spu
