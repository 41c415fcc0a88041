// What the PPU's floats need beyond the host's arithmetic.
//
// An ordinary operation is the host's own, with the host rounding as the program asks. The host's sticky flags stand
// for the FPSCR's, and the bits that describe the latest result are worked out only when the program reads them, by
// doing that operation again exactly. Any NaN takes the exact way at once. VMX rounds in its own way and raises no
// flags, so the host's mode is switched between the two.
#pragma once

#include "isa/ppu/state.h"

namespace cellar::ppu {

namespace fpscr {
inline constexpr u32 fx = 1U << 31, fex = 1 << 30, vx = 1 << 29;
inline constexpr u32 overflow = 1 << 28, underflow = 1 << 27, zero_divide = 1 << 26, inexact = 1 << 25;
inline constexpr u32 signalling = 1 << 24, infinity_less_infinity = 1 << 23, infinity_by_infinity = 1 << 22;
inline constexpr u32 zero_by_zero = 1 << 21, infinity_times_zero = 1 << 20, bad_comparison = 1 << 19;
inline constexpr u32 bad_root = 1 << 9, bad_conversion = 1 << 8;
inline constexpr u32 invalid = 0x01f80700, exceptions = invalid | overflow | underflow | zero_divide | inexact;
inline constexpr u32 rounded_up = 1 << 18, rounded = 1 << 17, result_class = 0x1f000, comparison = 0xf000;
inline constexpr u32 rounding = 3;
/// With one of these set, an operation that raises its exception leaves the target as it was.
inline constexpr u32 invalid_enabled = 0x80, zero_divide_enabled = 0x10,
                     withholding = invalid_enabled | zero_divide_enabled;

/// Sets exception bits, and the summaries of them.
constexpr u32 raise(u32 status, u32 raised = 0) {
    status = (status & ~(vx | fex)) | raised | (raised & exceptions & ~status ? fx : 0);
    status |= status & invalid ? vx : 0;
    return status | (status >> 22 & status & 0xf8 ? fex : 0);
}
} // namespace fpscr

/// Operands are in the assembler's order.
enum class FloatOp : u8 {
    none,
    add,
    subtract,
    multiply,
    divide,
    root,
    madd,
    msub,
    nmadd,
    nmsub,
    round,
    inverse,
    inverse_root,
    from_long,
    to_word,
    to_word_cut,
    to_long,
    to_long_cut,
};
/// Added to a FloatOp.
inline constexpr u8 single_precision = 0x80;

/// Whether a finite double is too large to be a single's value.
constexpr bool is_beyond_single(u64 bits) { return (bits >> 52 & 0x7ff) - 0x47f < 0x7ff - 0x47f; }

struct FloatResult {
    u64 bits;
    /// The FPSCR's bits for this operation alone, without summaries.
    u32 status;
};

/// In integers, whatever the host's mode. `rounding` is the FPSCR's.
FloatResult compute_exactly(u8 operation, u64 a, u64 b, u64 c, u32 rounding);

/// What the host's float mode is set for.
enum class Unit : u16 { none, scalar, vector };

/// One for each core. Compiled code can refer to nothing outside itself, so it reaches the slow ways through here.
struct FloatUnit {
    FloatUnit();

    /// Exceptions that the FPSCR does not show yet.
    u32 raised = 0;
    u32 rounding = 0;
    bool invalid_enabled = false;
    Unit current = Unit::none;

    /// `setting` is the FPSCR for the scalar unit, and whether denormals are flushed for the vector one.
    void (*change)(FloatUnit& self, Unit to, u32 setting);
    double (*exactly)(FloatUnit& self, u8 operation, double a, double b, double c);
    /// Returns the whole FPSCR.
    u32 (*settle)(FloatUnit& self, u32 partial, u8 operation, u8 comparison, double a, double b, double c);
    /// For singles that are not ordinary numbers.
    double (*widen)(u32 single);
    u32 (*narrow)(u64 bits);
    /// Puts the right NaN in each lane that has one.
    Quad (*choose_nans)(Quad result, Quad a, Quad b, Quad c);
    F32 (*power_of_two)(F32 x);
    F32 (*logarithm)(F32 x);
};

} // namespace cellar::ppu
