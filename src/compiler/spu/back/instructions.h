// What the back end knows of instructions beyond their rows.
#pragma once

#include "isa/spu/table.h"
#include "isa/vector.h"

#include <optional>
#include <span>
#include <string>

namespace cellar::compiler::spu {

using cellar::spu::Kind;
using cellar::spu::Op;
using cellar::spu::row;

/// Byte `n` of a register, counted from the left.
inline u8 byte_of(Quad value, unsigned n) { return U8(value)[15 - n]; }

inline void set_byte(Quad& value, unsigned n, u8 byte) {
    U8 all = value;
    all[15 - n] = byte;
    value = all;
}

inline bool same(Quad a, Quad b) { return !any(a ^ b); }

/// A register with `value` in each lane of that many bits.
Quad splat(u64 value, unsigned bits);
/// The reverse, with the sign extended.
std::optional<i64> splat_value(Quad value, unsigned bits);

/// The letters of the registers and immediate that an instruction takes.
std::string operand_letters(Op op);

/// Whether an instruction does nothing but compute a register from its operands.
bool is_pure(Op op);
/// Runs a pure instruction. An immediate is given in every word.
Quad evaluate(Op op, std::span<const Quad> operands);

/// An instruction whose second register may be replaced by a constant, and the one that then does the same.
struct ImmediateForm {
    Op with_register;
    Op with_immediate;
    unsigned lane_bits; ///< 0 if only the preferred word is read
    int count_mask = 0; ///< for shifts, the bits that count; negative where the count is negated

    /// The immediate that stands for a register with this value.
    std::optional<int> immediate_for(Quad value) const;
};
std::span<const ImmediateForm> immediate_forms();

bool commutes(Op op);
/// By its mnemonic.
std::optional<Op> op_named(std::string_view name);

} // namespace cellar::compiler::spu
