// The instruction table as data, and the decoder derived from it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

namespace cellar::epiphany {

inline constexpr unsigned frame_pointer = 11, stack_pointer = 13, link_register = 14;
/// The value of a condition's field that is no condition.
inline constexpr std::uint32_t link_condition = 15;

enum class Unit : std::uint8_t { integer, float_, load, store, branch, special, absent };

/// One form of an instruction, read from a pattern of the table.
class Encoding {
public:
    constexpr Encoding(std::string_view upper, std::string_view lower) {
        unsigned width = 0;
        for (const std::string_view half : {upper, lower}) {
            for (const char letter : half) {
                if (letter == ' ')
                    continue;
                ++width;
                fixed_ = fixed_ << 1 | (letter == '0' || letter == '1');
                bits_ = bits_ << 1 | (letter == '1');
                for (std::size_t n = 0; n < letters.size(); ++n)
                    places_[n] = places_[n] << 1 | (letter == letters[n]);
            }
            if (width % 16 != 0)
                __builtin_trap(); // A pattern has too many or too few bits.
        }
        size_ = width / 8;
    }

    /// In bytes, or 0 if the instruction lacks this form.
    constexpr unsigned size() const { return size_; }
    constexpr std::uint32_t fixed() const { return fixed_; }
    constexpr std::uint32_t bits() const { return bits_; }
    constexpr bool has(char letter) const { return places(letter) != 0; }

    constexpr bool matches(std::uint32_t word) const {
        return size_ != 0 && (word & fixed_) == bits_ && field('c', word) != link_condition;
    }

    /// Zero if there is no such field. Field j is extended by its sign.
    constexpr std::uint32_t field(char letter, std::uint32_t word) const {
        std::uint32_t value = 0, weight = 1;
        for (std::uint32_t rest = places(letter); rest != 0; rest &= rest - 1, weight <<= 1)
            value |= word >> std::countr_zero(rest) & 1 ? weight : 0;
        const std::uint32_t sign = letter == 'j' ? weight >> 1 : 0;
        return (value ^ sign) - sign;
    }

private:
    static constexpr std::string_view letters = "dnmijcwsg";

    constexpr std::uint32_t places(char letter) const { return places_[letters.find(letter)]; }

    unsigned size_ = 0;
    std::uint32_t fixed_ = 0, bits_ = 0;
    std::array<std::uint32_t, letters.size()> places_{};
};

enum class Op : std::uint8_t {
#define ROW(name, ...) name,
#include "isa/epiphany/instructions.def"
#undef ROW
};

struct Row {
    Op op;
    Unit unit;
    /// The short form and the long one.
    std::array<Encoding, 2> forms;
    std::string_view syntax;
};

inline constexpr std::array rows{
#define ROW(name, unit, short_form, upper, lower, syntax)                                                              \
    Row{Op::name, Unit::unit, {{{"", short_form}, {upper, lower}}}, syntax},
#include "isa/epiphany/instructions.def"
#undef ROW
};

struct Instruction {
    const Row* row;
    const Encoding* form;
    std::uint32_t word;

    constexpr std::uint32_t operator[](char letter) const { return form->field(letter, word); }
    /// Of a branch that lies at `pc`.
    constexpr std::uint32_t target(std::uint32_t pc) const { return pc + 2 * (*this)['j']; }
};

/// `word` is the four bytes at the instruction's address, little-endian. A short one ignores the upper two.
constexpr std::optional<Instruction> decode(std::uint32_t word) {
    for (const Row& row : rows)
        for (const Encoding& form : row.forms)
            if (form.matches(word))
                return Instruction{&row, &form, word};
    return std::nullopt;
}

} // namespace cellar::epiphany
