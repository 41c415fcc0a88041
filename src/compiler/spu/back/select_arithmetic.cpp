// Integer arithmetic. The SPU adds words and halfwords and multiplies 16 bits by 16; the rest is built from those.
#include "compiler/spu/back/selection.h"

namespace cellar::compiler::spu {
namespace {

class Arithmetic {
public:
    Arithmetic(const Builder& build, SDValue value)
        : build(build), value_(value), bits_(value.getScalarValueSizeInBits()), a(term(value.getOperand(0))),
          b(value.getNumOperands() > 1 ? term(value.getOperand(1)) : 0) {}

    Term add() const {
        if (bits_ == 8)
            return join_bytes(build(Op::ah, build(Op::and_, a, high_bytes), b), build(Op::ah, a, b));
        if (bits_ == 64)
            return build(Op::addx, a, b, carry_up(build(Op::cg, a, b), 0));
        for (const unsigned n : {0, 1})
            if (const SDValue product = value_.getOperand(n);
                bits_ == 32 && product.getOpcode() == ISD::MUL && product.hasOneUse() &&
                !term(product.getOperand(1)).is_constant() && is_short(product.getOperand(0)) &&
                is_short(product.getOperand(1)))
                return build(Op::mpya, term(product.getOperand(0)), term(product.getOperand(1)), n ? a : b);
        return build(bits_ == 16 ? Op::ah : Op::a, a, b);
    }

    Term subtract() const {
        if (bits_ == 8)
            return join_bytes(build(Op::sfh, b, build(Op::or_, a, low_bytes)), build(Op::sfh, b, a));
        if (bits_ == 64)
            return build(Op::sfx, b, a, carry_up(build(Op::bg, b, a), -1));
        return build(bits_ == 16 ? Op::sfh : Op::sf, b, a);
    }

    Term multiply() const {
        if (bits_ == 8)
            return join_bytes(multiply_halves(build(Op::and_, a, high_bytes), shift_half(Op::rothm, b, 8)),
                              multiply_halves(a, b));
        if (bits_ == 16)
            return multiply_halves(a, b);
        if (bits_ == 64)
            return multiply_doublewords();
        const bool small_a = fits(0, 16), small_b = fits(1, 16);
        if (is_short(value_.getOperand(0)) && is_short(value_.getOperand(1)))
            return build(Op::mpy, a, b);
        if (const std::optional<i64> factor = b.is_constant() ? splat_value(b.value, 32) : std::nullopt)
            if (const std::optional<Term> shifted = small_a && small_b ? std::nullopt : by_shifts(*factor))
                return *shifted;
        return multiply_words(a, b, small_a, small_b);
    }

    Term multiply_high(bool is_signed) const { return high_product(is_signed); }

    Term shift() const {
        const unsigned kind = value_.getOpcode();
        if (bits_ == 64)
            return shift_doubleword(kind);
        if (kind == ISD::ROTL)
            return build(bits_ == 16 ? Op::roth : Op::rot, a, b);
        if (bits_ == 32)
            return kind == ISD::SHL ? build(Op::shl, a, b)
                                    : build(kind == ISD::SRL ? Op::rotm : Op::rotma, a, negated(b));
        const Op op = kind == ISD::SHL ? Op::shlh : kind == ISD::SRL ? Op::rothm : Op::rotmah;
        if (bits_ == 16)
            return shift_half(op, a, b);
        const Term high = kind == ISD::SHL ? build(Op::and_, a, high_bytes) : a;
        const Term low = kind == ISD::SHL ? a : kind == ISD::SRL ? build(Op::and_, a, low_bytes) : build(Op::xsbh, a);
        return join_bytes(shift_half(op, high, shift_half(Op::rothm, b, 8)), shift_half(op, low, b));
    }

    Term count_ones() const {
        const Term each = build(Op::cntb, a);
        if (bits_ == 8)
            return each;
        if (bits_ == 16)
            return build(Op::ah, build(Op::and_, each, low_bytes), shift_half(Op::rothm, each, 8));
        const Term in_words = build(Op::sumb, each, 0);
        return bits_ == 32 ? in_words : widened(build(Op::a, in_words, build(Op::rotqby, in_words, 4)));
    }

    Term leading_zeros() const {
        const Term each = build(Op::clz, a);
        if (bits_ == 32)
            return each;
        return widened(build(Op::a, each, build(Op::and_, build(Op::rotqby, each, 4), build(Op::ceq, a, 0))));
    }

    Term extend_sign(unsigned from) const {
        if (bits_ == 32)
            return extend_in_word(a, from);
        if (from <= 32)
            return build(Op::xswd, extend_in_word(a, from));
        return permute_words(build, extend_in_word(a, from - 32), a, {0, 5, -1, -1});
    }

    Term divide(bool is_signed, bool remainder) const {
        if (!is_signed)
            return divide_words(a, b, remainder, fits(0, 19));
        const Term a_sign = build(Op::cgt, 0, a), b_sign = build(Op::cgt, 0, b);
        const auto negate_if = [&](const Term& x, const Term& sign) { return build(Op::selb, x, negated(x), sign); };
        const Term result =
            divide_words(negate_if(a, a_sign), negate_if(b, b_sign), remainder, is_short(value_.getOperand(0)));
        return negate_if(result, remainder ? a_sign : build(Op::xor_, a_sign, b_sign));
    }

    const Builder& build;

private:
    static constexpr i64 high_bytes = 0xff00ff00, low_bytes = 0x00ff00ff;

    bool fits(unsigned operand, unsigned bits) const {
        return build.dag.computeKnownBits(value_.getOperand(operand)).countMaxActiveBits() <= bits;
    }
    bool is_short(SDValue operand) const { return build.dag.ComputeMaxSignificantBits(operand) <= 16; }

    Term negated(const Term& x) const { return build(Op::sf, x, 0); }
    Term join_bytes(const Term& high, const Term& low) const { return build(Op::selb, low, high, high_bytes); }
    Term widened(const Term& word) const { return build(Op::rotqmby, word, -4); }

    Term shift_half(Op op, const Term& x, const Term& count) const {
        return build(op, x, op == Op::shlh ? count : build(Op::sfh, count, 0));
    }
    Term shift_half(Op op, const Term& x, int count) const { return shift_half(op, x, Term(splat(count, 16))); }

    /// Moves the carry out of each low word to the high word, and gives the low word `none`.
    Term carry_up(const Term& carries, i64 none) const {
        const int last = value_.getValueType().isVector() ? 3 : -1;
        return permute_words(build, carries, none, {1, 4, last, last < 0 ? -1 : 4});
    }

    Term extend_in_word(const Term& x, unsigned from) const {
        if (from == 8 || from == 16)
            return build(Op::xshw, from == 8 ? build(Op::xsbh, x) : x);
        if (from == 1)
            return negated(build(Op::and_, x, 1));
        return build(Op::rotma, build(Op::shl, x, 32 - from), static_cast<i64>(from) - 32);
    }

    Term multiply_halves(const Term& x, const Term& y) const {
        return permute(build, build(Op::mpyhhu, x, y), build(Op::mpyu, x, y),
                       {2, 3, 18, 19, 6, 7, 22, 23, 10, 11, 26, 27, 14, 15, 30, 31});
    }

    Term multiply_words(const Term& x, const Term& y, bool small_x = false, bool small_y = false) const {
        const Term from_x = small_x ? 0 : build(Op::mpyh, x, y), from_y = small_y ? 0 : build(Op::mpyh, y, x);
        return build(Op::a, build(Op::a, from_x, from_y), build(Op::mpyu, x, y));
    }

    /// For a factor that is the sum or difference of two powers of two.
    std::optional<Term> by_shifts(u32 factor) const {
        const u32 lowest = factor & -factor;
        const auto times = [&](u32 power) { return power ? build(Op::shl, a, Log2_32(power)) : 0; };
        if (isPowerOf2_32(factor - lowest))
            return build(Op::a, times(factor - lowest), times(lowest));
        if (factor && llvm::popcount(factor + lowest) <= 1)
            return build(Op::sf, times(lowest), times(factor + lowest));
        if (isPowerOf2_32(lowest - factor))
            return build(Op::sf, times(lowest - factor), times(lowest));
        return {};
    }

    /// The high 32 bits of the product in each word.
    Term high_product(bool is_signed) const {
        const Term swapped = build(Op::rot, b, 16);
        // This sum cannot overflow.
        const Term first = build(Op::a, build(Op::mpyu, a, swapped), build(Op::rotm, build(Op::mpyu, a, b), -16));
        const Term second = build(Op::mpyhhu, a, swapped);
        const Term middle =
            build(Op::rot, build(Op::selb, build(Op::cg, first, second), build(Op::a, first, second), 0xffff0000), 16);
        Term top = build(Op::mpyhhu, a, b);
        if (is_signed)
            top = build(
                Op::sf,
                build(Op::a, build(Op::and_, b, build(Op::cgt, 0, a)), build(Op::and_, a, build(Op::cgt, 0, b))), top);
        return build(Op::a, top, middle);
    }

    Term multiply_doublewords() const {
        const auto extended = [&](unsigned n) {
            return build.dag.ComputeMaxSignificantBits(value_.getOperand(n)) <= 32;
        };
        const bool is_unsigned = fits(0, 32) && fits(1, 32), is_signed = !is_unsigned && extended(0) && extended(1);
        Term high = high_product(is_signed);
        if (!is_unsigned && !is_signed) {
            const Term crossed = multiply_words(a, permute_words(build, b, b, {1, 0, 3, 2}));
            high = build(Op::a, high, build(Op::a, crossed, build(Op::rotqby, crossed, 12)));
        }
        return permute_words(build, high, multiply_words(a, b), {1, 5, 3, 7});
    }

    Term shift_doubleword(unsigned kind) const {
        const auto by_bytes = [&](Op by_bits, Op plain, const Term& x, const Term& count) {
            return count.is_constant() ? build(plain, x, build(Op::rotma, count, -3)) : build(by_bits, x, count);
        };
        if (kind == ISD::SHL)
            return by_bytes(Op::shlqbybi, Op::shlqby,
                            build(Op::shlqbi, permute_words(build, a, a, {0, 1, zero_word, zero_word}), b), b);
        if (kind == ISD::ROTL)
            return by_bytes(Op::rotqbybi, Op::rotqby, build(Op::rotqbi, permute_words(build, a, a, {0, 1, 0, 1}), b),
                            b);
        const Term sign = kind == ISD::SRA ? build(Op::fsm, build(Op::cgt, 0, a)) : 0;
        const Term bits_moved = build(Op::rotqmbi, build(Op::xor_, a, sign), negated(b));
        return build(Op::xor_, by_bytes(Op::rotqmbybi, Op::rotqmby, bits_moved, build(Op::sf, b, 7)), sign);
    }

    /// Multiplies by a float reciprocal that is a little too small, so each round leaves a remainder that is not
    /// negative. A round finds 20 bits of the quotient, and the last leaves it at most one short.
    Term divide_words(const Term& dividend, const Term& divisor, bool remainder, bool one_round) const {
        constexpr i64 one = 0x3f800000;
        const Term real = build(Op::cuflt, divisor, 0);
        const Term estimate = build(Op::fi, real, build(Op::frest, real));
        const Term reciprocal =
            build(Op::a, build(Op::fma, build(Op::fnms, real, estimate, one), estimate, estimate), -4);
        Term quotient = 0, rest = dividend;
        for (int round = 0; round < (one_round ? 1 : 2); ++round) {
            const Term part = build(Op::cfltu, build(Op::fm, build(Op::cuflt, rest, 0), reciprocal), 0);
            quotient = build(Op::a, quotient, part);
            rest = build(Op::sf, multiply_words(part, divisor, round == 1), rest);
        }
        const Term done = build(Op::clgt, divisor, rest);
        return remainder ? build(Op::selb, build(Op::sf, divisor, rest), rest, done)
                         : build(Op::a, build(Op::a, quotient, 1), done);
    }

    SDValue value_;
    unsigned bits_;
    Term a, b;
};

} // namespace

std::optional<Term> select_arithmetic(const Builder& build, SDValue value) {
    const auto of = [&] { return Arithmetic(build, value); };
    const auto operand = [&](unsigned n) { return term(value.getOperand(n)); };
    const auto sign_bits = [&] {
        return splat(u64{1} << (value.getScalarValueSizeInBits() - 1), value.getScalarValueSizeInBits());
    };
    switch (const unsigned kind = value.getOpcode()) {
    case ISD::ADD:
        return of().add();
    case ISD::SUB:
        return of().subtract();
    case ISD::MUL:
        return of().multiply();
    case ISD::MULHU:
    case ISD::MULHS:
        return of().multiply_high(kind == ISD::MULHS);
    case ISD::UDIV:
    case ISD::SDIV:
    case ISD::UREM:
    case ISD::SREM:
        return of().divide(kind == ISD::SDIV || kind == ISD::SREM, kind == ISD::UREM || kind == ISD::SREM);
    case ISD::SHL:
    case ISD::SRL:
    case ISD::SRA:
    case ISD::ROTL:
        return of().shift();
    case ISD::CTPOP:
        return of().count_ones();
    case ISD::CTLZ:
        return of().leading_zeros();
    case ISD::SIGN_EXTEND_INREG:
        return of().extend_sign(cast<VTSDNode>(value.getOperand(1))->getVT().getFixedSizeInBits());
    case ISD::SIGN_EXTEND:
        return build(Op::xswd, build(Op::rotqby, operand(0), 12));
    case ISD::ABDU:
        return build(Op::absdb, operand(0), operand(1));
    case ISD::AVGCEILU:
        return build(Op::avgb, operand(0), operand(1));
    case ISD::FNEG:
        return build(Op::xor_, operand(0), sign_bits());
    case ISD::FABS:
        return build(Op::andc, operand(0), sign_bits());
    default:
        return {};
    }
}

} // namespace cellar::compiler::spu
