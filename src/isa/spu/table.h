// The instruction table as data, and the decoder derived from it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cellar::spu {

inline constexpr unsigned register_count = 128;
inline constexpr std::uint32_t store_size = 0x40000;
/// Addresses wrap at the end of local store, and their low bits are ignored.
inline constexpr std::uint32_t pc_mask = store_size - 4;
inline constexpr std::uint32_t quad_mask = store_size - 16;

/// How a word divides into opcode and operands, and what its immediate means.
enum class Format : std::uint8_t {
    rr,
    rrr,
    signed7,
    channel7,
    signal14,
    to_integer, ///< a scale, stored as 173 - scale
    to_float,   ///< a scale, stored as 155 - scale
    signed10,
    quad10, ///< a displacement in quadwords
    signed16,
    unsigned16,
    absolute16, ///< an address in words
    relative16, ///< a distance in words
    unsigned18,
    hint_register,
    hint_absolute,
    hint_relative,
};

/// The execution unit, which fixes the pipe and the latency. The odd pipe's units come last.
enum class Unit : std::uint8_t {
    even_nop,
    simple,
    shift,
    single,
    multiply,
    double_,
    odd_nop,
    shuffle,
    memory,
    channel,
    branch,
    hint,
};

/// What an instruction does besides computing a register.
enum class Kind : std::uint8_t {
    plain,
    load,
    store,
    hint,
    halt,
    jump,
    branch, ///< a jump with a condition
    jump_indirect,
    branch_indirect,
    system, ///< reaches beyond the registers and local store
};

enum class Op : std::uint8_t {
#define ROW(name, ...) name,
#include "isa/spu/instructions.def"
#undef ROW
    illegal
};
inline constexpr unsigned op_count = static_cast<unsigned>(Op::illegal);

struct Row {
    std::string_view name; ///< the mnemonic, with an underscore if that is a C++ keyword
    std::uint16_t opcode;
    Format format;
    Unit unit;
    Kind kind;
    std::string_view syntax;
    std::string_view dataflow;

    constexpr std::string_view mnemonic() const { return name.substr(0, name.find('_')); }
    constexpr bool writes() const { return dataflow.starts_with("t="); }
    constexpr std::string_view arguments() const { return dataflow.substr(writes() ? 2 : 0); }
    constexpr bool reads(char operand) const { return arguments().find(operand) != std::string_view::npos; }
    constexpr bool odd_pipe() const { return unit >= Unit::odd_nop; }

    /// Cycles until the result can be used.
    constexpr unsigned latency() const {
        constexpr std::array<unsigned, 12> by_unit{0, 2, 4, 6, 7, 13, 0, 4, 6, 6, 4, 15};
        return by_unit[static_cast<unsigned>(unit)];
    }

    constexpr unsigned opcode_bits() const {
        switch (format) {
        case Format::rrr:
            return 4;
        case Format::unsigned18:
        case Format::hint_absolute:
        case Format::hint_relative:
            return 7;
        case Format::signed10:
        case Format::quad10:
            return 8;
        case Format::signed16:
        case Format::unsigned16:
        case Format::absolute16:
        case Format::relative16:
            return 9;
        case Format::to_integer:
        case Format::to_float:
            return 10;
        default:
            return 11;
        }
    }
};

inline constexpr std::array<Row, op_count> rows{{
#define ROW(name, opcode, format, unit, kind, syntax, dataflow)                                                        \
    {#name, opcode, Format::format, Unit::unit, Kind::kind, syntax, dataflow},
#include "isa/spu/instructions.def"
#undef ROW
}};

constexpr const Row& row(Op op) { return rows[static_cast<unsigned>(op)]; }

inline constexpr unsigned opcode_shift = 21;

/// The instruction for each value of a word's top 11 bits.
inline constexpr std::array<Op, 2048> decode_table = [] {
    std::array<Op, 2048> table{};
    table.fill(Op::illegal);
    for (unsigned n = 0; n < op_count; ++n) {
        for (unsigned low = 0; low < 1U << (11 - rows[n].opcode_bits()); ++low) {
            Op& slot = table[rows[n].opcode + low];
            if (slot != Op::illegal)
                __builtin_trap(); // Two rows share an opcode.
            slot = static_cast<Op>(n);
        }
    }
    return table;
}();

constexpr Op decode(std::uint32_t word) { return decode_table[word >> opcode_shift]; }

/// Optional bits of indirect branches (enable and disable), of `hbr` (prefetch) and of `sync` (channel).
inline constexpr std::uint32_t enable_bit = 1U << 18;
inline constexpr std::uint32_t disable_bit = 1U << 19;
inline constexpr std::uint32_t prefetch_bit = 1U << 20;
inline constexpr std::uint32_t channel_bit = 1U << 20;

/// The lowest bit of the field of register `operand`: 't', 'a', 'b' or 'c'.
constexpr unsigned register_shift(Format format, char operand) {
    if (operand == 't')
        return format == Format::rrr ? 21 : 0;
    if (operand == 'c')
        return 0;
    return operand == 'a' ? 7 : 14;
}

constexpr unsigned register_number(Format format, char operand, std::uint32_t word) {
    return word >> register_shift(format, operand) & 127;
}

/// The immediate as meanings take it: extended, scaled, and made absolute.
constexpr std::uint32_t immediate(Format format, std::uint32_t word, std::uint32_t pc) {
    const auto field = [word](unsigned low, unsigned bits) { return word >> low & ((1U << bits) - 1); };
    const auto signed_field = [word](unsigned low, unsigned bits) {
        return static_cast<std::uint32_t>(static_cast<std::int32_t>(word << (32 - low - bits)) >> (32 - bits));
    };
    switch (format) {
    case Format::signed7:
        return signed_field(14, 7);
    case Format::channel7:
        return field(7, 7);
    case Format::signal14:
        return field(0, 14);
    case Format::to_integer:
        return 173 - field(14, 8);
    case Format::to_float:
        return 155 - field(14, 8);
    case Format::signed10:
        return signed_field(14, 10);
    case Format::quad10:
        return signed_field(14, 10) * 16;
    case Format::signed16:
        return signed_field(7, 16);
    case Format::unsigned16:
        return field(7, 16);
    case Format::absolute16:
    case Format::hint_absolute:
        return field(7, 16) * 4;
    case Format::relative16:
    case Format::hint_relative:
        return (pc + field(7, 16) * 4) & pc_mask;
    case Format::unsigned18:
        return field(7, 18);
    default:
        return 0;
    }
}

/// The address of the branch that a hint is for. Its 9-bit distance is stored in two pieces.
constexpr std::uint32_t hinted_branch(Format format, std::uint32_t word, std::uint32_t pc) {
    const std::uint32_t high = word >> (format == Format::hint_register ? 14 : 23) & 3;
    const std::uint32_t distance = ((high << 7 | (word & 127)) ^ 256) - 256;
    return (pc + distance * 4) & pc_mask;
}

} // namespace cellar::spu
