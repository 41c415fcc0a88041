// The instruction table as data, and the decoder derived from it.
#pragma once

#include "isa/vector.h"

#include <string_view>

namespace cellar::ppu {

/// The top six bits of the word, and what its low eleven must be.
struct Encoding {
    u32 primary, value = 0, mask = 0;
    /// Whether bit 10 asks for overflow to be recorded, or for a vector comparison to be.
    bool spare_bit = false;
};

/// The architecture's names for the forms.
namespace form {
constexpr Encoding P(u32 primary) { return {primary}; }
constexpr Encoding X(u32 primary, u32 code) { return {primary, code << 1, 0x7fe}; }
constexpr Encoding XO(u32 code) { return {31, code << 1, 0x3fe, true}; }
constexpr Encoding XS(u32 code) { return {31, code << 2, 0x7fc}; }
constexpr Encoding A(u32 primary, u32 code) { return {primary, code << 1, 0x3e}; }
constexpr Encoding DS(u32 primary, u32 code) { return {primary, code, 3}; }
constexpr Encoding MD(u32 code) { return {30, code << 2, 0x1c}; }
constexpr Encoding MDS(u32 code) { return {30, code << 1, 0x1e}; }
constexpr Encoding VX(u32 code) { return {4, code, 0x7ff}; }
constexpr Encoding VC(u32 code) { return {4, code, 0x3ff, true}; }
constexpr Encoding VA(u32 code) { return {4, code, 0x3f}; }
} // namespace form

enum Trait : u8 {
    records = 1, ///< has a form, written with a dot, that describes its result in the condition register
    always_records = 2,
    dotted = 4,  ///< is written with a dot, and sets the condition itself
    updates = 8, ///< leaves its address in register A
    branches = 16,
    outside = 32, ///< only the interpreter runs it
    enables = 64, ///< may enable a float exception, which most compiled code does not heed
};

enum class Op : u16 {
#define ROW(name, ...) name,
#include "isa/ppu/instructions.def"
#undef ROW
    illegal
};
inline constexpr unsigned op_count = static_cast<unsigned>(Op::illegal);

struct Row {
    std::string_view name; ///< the mnemonic, with an underscore for a dot or after a C++ keyword
    Encoding encoding;
    u8 traits;
    std::string_view dataflow;

    constexpr std::string_view mnemonic() const { return name.substr(0, name.find('_')); }
    /// The letter of the register that it writes, or 0.
    constexpr char result() const { return dataflow.size() > 1 && dataflow[1] == '=' ? dataflow[0] : '\0'; }
    constexpr std::string_view arguments() const { return dataflow.substr(result() ? 2 : 0); }
    constexpr bool is_recording(u32 word) const {
        return (traits & always_records) || ((traits & records) && (word & (result() == 'v' ? 0x400 : 1)));
    }
};

inline constexpr std::array<Row, op_count> rows = [] {
    using namespace form; // NOLINT(google-build-using-namespace)
    return std::array<Row, op_count>{{
#define ROW(name, encoding, traits, dataflow, ...) {#name, encoding, traits, dataflow},
#include "isa/ppu/instructions.def"
#undef ROW
    }};
}();

constexpr const Row& row(Op op) { return rows[static_cast<unsigned>(op)]; }

/// For each primary opcode, where its instructions start in `decode_table`, and which low bits choose among them.
struct Group {
    u16 first, mask;
};
inline constexpr std::array<Group, 65> groups = [] {
    std::array<Group, 65> all{};
    for (const Row& row : rows)
        all[row.encoding.primary].mask |= row.encoding.mask ? std::bit_ceil(row.encoding.mask + 1) - 1 : 0;
    for (std::size_t n = 1; n < all.size(); ++n)
        all[n].first = all[n - 1].first + all[n - 1].mask + 1;
    return all;
}();

inline constexpr auto decode_table = [] {
    std::array<Op, groups.back().first> table{};
    for (Op& slot : table)
        slot = Op::illegal;
    for (unsigned n = 0; n < op_count; ++n) {
        const Encoding encoding = rows[n].encoding;
        const u32 free = groups[encoding.primary].mask & ~encoding.mask;
        u32 bits = 0;
        do {
            Op& slot = table[groups[encoding.primary].first + (encoding.value | bits)];
            if (slot != Op::illegal)
                __builtin_trap(); // Two rows share an encoding.
            slot = static_cast<Op>(n);
        } while ((bits = (bits - free) & free) != 0);
    }
    return table;
}();

constexpr Op decode(u32 word) { return decode_table[groups[word >> 26].first + (word & groups[word >> 26].mask)]; }

inline constexpr u32 link_bit = 1, absolute_bit = 2;

/// The number in the word that a dataflow letter names: a register's, an immediate, or an address's displacement.
constexpr i64 field(char letter, u32 word, u32 pc = 0) {
    const auto bits = [word](unsigned low, unsigned count) -> i64 { return word >> low & ((1U << count) - 1); };
    const i64 base = word & absolute_bit ? 0 : pc;
    // clang-format off
    switch (letter) {
    case 'D': case 'R': case 'd': case 'v': case '1': return bits(21, 5);
    case 'A': case 'Z': case 'O': case 'a': case 'x': case '2': return bits(16, 5);
    case 'B': case 'b': case 'y': case '3': return bits(11, 5);
    case 'c': case 'z': case '4': return bits(6, 5);
    case '5': return bits(1, 5);
    case 's': case 'e': return static_cast<i16>(word);
    case 'k': return static_cast<i16>(word & ~3U);
    case 'u': return bits(0, 16);
    case 'i': return (bits(16, 5) ^ 16) - 16;
    case 'h': return bits(1, 1) << 5 | bits(11, 5);
    case 'm': return bits(5, 1) << 5 | bits(6, 5);
    case 'F': return bits(23, 3);
    case 'G': return bits(18, 3);
    case 'l': return bits(21, 1);
    case 'L': return base + ((bits(2, 24) ^ 1 << 23) - (1 << 23)) * 4;
    case 'T': return base + static_cast<i16>(word & ~3U);
    case 'S': return bits(11, 5) << 5 | bits(16, 5);
    case 'M': return bits(12, 8);
    case 'N': return bits(17, 8);
    case 'I': return bits(12, 4);
    default: return word;
    }
    // clang-format on
}

/// The special registers that a program may use.
namespace special {
inline constexpr u32 xer = 1, lr = 8, ctr = 9, vrsave = 256, time_base = 268, time_base_upper = 269, version = 287;
constexpr bool is_writable(u32 number) { return number == xer || number == lr || number == ctr || number == vrsave; }
constexpr bool is_readable(u32 number) {
    return is_writable(number) || number == time_base || number == time_base_upper || number == version;
}
} // namespace special

} // namespace cellar::ppu
