// Operations on the SPU.
#include "synth/spu/backend.h"

#include <algorithm>

namespace cellar::synth::spu {
namespace {

void load_word(Stream& code, const Register& to, u32 word) {
    if (fits_signed(static_cast<i32>(word), 16))
        code << il(to, static_cast<i32>(word));
    else if (word < 1 << 18)
        code << ila(to, word);
    else if (word >> 16 == (word & 0xffff))
        code << ilh(to, word >> 16);
    else if (code << ilhu(to, word >> 16); word & 0xffff)
        code << iohl(to, word & 0xffff);
}

/// One bit of the quotient each time round, in all four words.
Value divide_words(Evaluation& evaluation, const Value& dividend, const Value& divisor) {
    const auto word = [&] { return Variable(evaluation.code, evaluation.temporary(r), Type::u32); };
    Variable quotient = word(), rest = word(), goes = word();
    quotient = dividend;
    rest = 0;
    for ([[maybe_unused]] const Variable& bit : count(evaluation.code, 32)) {
        goes = rest.as(Type::i32) >> 31;
        rest = rest << 1 | quotient >> 31;
        goes = goes | (rest >= divisor);
        rest -= divisor & goes;
        quotient = (quotient << 1) - goes;
    }
    return quotient;
}

/// Truncation leaves a quotient or root one unit low where it should be exact. `remainder` tests the next one up.
Value round_up_if_exact(Evaluation& evaluation, const Value& estimate, const auto& remainder) {
    const Value low = evaluation.hold(estimate, r), high = evaluation.hold(ai.ex(low, 1), r);
    return selb.ex(low, high, cgti.ex(remainder(abs(high.as(Type::f32))), -1) & fcmgt.ex(low, 0.0));
}

std::optional<Value> lower_single(Evaluation& evaluation, Operator op, const Value& x, const Value& y, const Value& z) {
    const auto hold = [&](const Value& value) { return Value(evaluation.hold(value, r), Type::f32); };
    // clang-format off
    switch (op) {
    case Operator::add: return fa.ex(x, y);
    case Operator::subtract: return fs.ex(x, y);
    case Operator::multiply: return fm.ex(x, y);
    case Operator::multiply_add: return fma.ex(x, y, z);
    case Operator::multiply_subtract: return fms.ex(x, y, z);
    case Operator::equal: return fceq.ex(x, y);
    case Operator::greater: return fcgt.ex(x, y);
    // clang-format on
    case Operator::divide: {
        const Value inverse = hold(fi.ex(y, frest.ex(y))), guess = hold(x * inverse);
        return round_up_if_exact(evaluation, fma.ex(fnms.ex(y, guess, x), inverse, guess),
                                 [&](const Value& high) { return fnms.ex(abs(y), high, abs(x)); });
    }
    case Operator::root: {
        const Value inverse = hold(fi.ex(x, frsqest.ex(x))), guess = hold(x * inverse);
        return round_up_if_exact(evaluation, fma.ex(fnms.ex(guess, guess, x), inverse * 0.5, guess),
                                 [&](const Value& high) { return fnms.ex(high, high, x); });
    }
    default:
        return std::nullopt;
    }
}

std::optional<Value> lower_double(Evaluation& evaluation, Operator op, const Value& x, const Value& y, const Value& z) {
    // clang-format off
    switch (op) {
    case Operator::add: return dfa.ex(x, y);
    case Operator::subtract: return dfs.ex(x, y);
    case Operator::multiply: return dfm.ex(x, y);
    case Operator::equal: return dfceq.ex(x, y);
    case Operator::greater: return dfcgt.ex(x, y);
    // clang-format on
    case Operator::multiply_add: {
        const Register sum = evaluation.temporary(r);
        evaluation.code << ori(sum, *z.held_in(), 0) << dfma(sum, *x.held_in(), *y.held_in());
        return sum;
    }
    default:
        return std::nullopt;
    }
}

/// Bytes are added as halfwords, twice: the second time with no carry to come from the low ones.
Value on_bytes(Evaluation& evaluation, const Mnemonic& on_halves, const Value& x, const Value& y) {
    const Value high = evaluation.hold(ilh.ex(0xff00), r);
    return selb.ex(on_halves.ex(x, y), on_halves.ex(and_.ex(x, high), y), high);
}

std::optional<Value> lower_integer(Evaluation& evaluation, Operator op, Type type, const Value& x, const Value& y) {
    const bool bytes = size_of(type) == 1, words = size_of(type) == 4;
    if (bytes && op >= Operator::multiply && op <= Operator::shift_right)
        return std::nullopt;
    switch (op) {
    case Operator::add:
        return bytes ? on_bytes(evaluation, ah, x, y) : (words ? a : ah).ex(x, y);
    case Operator::subtract:
        return bytes ? on_bytes(evaluation, sfh, y, x) : (words ? sf : sfh).ex(y, x);
    case Operator::multiply:
        return words ? a.ex(a.ex(mpyh.ex(x, y), mpyh.ex(y, x)), mpyu.ex(x, y))
                     : selb.ex(mpyu.ex(x, y), shli.ex(mpyhhu.ex(x, y), 16), ilhu.ex(0xffff));
    case Operator::divide:
        return type == Type::u32 ? std::optional(divide_words(evaluation, x, y)) : std::nullopt;
    case Operator::shift_left:
        return (words ? shl : shlh).ex(x, y);
    case Operator::shift_right:
        return words ? (is_signed(type) ? rotma : rotm).ex(x, sfi.ex(y, 0))
                     : (is_signed(type) ? rotmah : rothm).ex(x, sfhi.ex(y, 0));
    case Operator::equal:
        return by_width(type, ceqb, ceqh, ceq).ex(x, y);
    case Operator::greater:
        return (is_signed(type) ? by_width(type, cgtb, cgth, cgt) : by_width(type, clgtb, clgth, clgt)).ex(x, y);
    default:
        return std::nullopt;
    }
}

} // namespace

Value SpuBackend::constant(const Bank& /*bank*/, Type /*type*/, const Quadword& bits) const {
    const auto recipe = [bits](Stream& code, const Register& to, std::span<const Operand>) {
        load_word(code, to, bits[0]);
        for (std::size_t n = 1; n < bits.size(); ++n) {
            if (std::ranges::find(bits, bits[n]) != &bits[n])
                continue;
            u32 bytes = 0;
            for (const u32 word : bits)
                bytes = bytes << 4 | (word == bits[n] ? 15 : 0);
            Evaluation evaluation(code);
            const Register word = evaluation.temporary(r), mask = evaluation.temporary(r);
            load_word(code, word, bits[n]);
            code << fsmbi(mask, bytes) << selb(to, to, word, mask);
        }
    };
    return {r, recipe, {}};
}

std::optional<Value> SpuBackend::lower(Evaluation& evaluation, Operator op, Type type,
                                       std::span<const Value> operands) const {
    const Value &x = operands.front(), &y = operands[operands.size() > 1], &z = operands.back();
    // clang-format off
    switch (op) {
    case Operator::and_: return and_.ex(x, y);
    case Operator::or_: return or_.ex(x, y);
    case Operator::xor_: return xor_.ex(x, y);
    case Operator::invert: return nor.ex(x, x);
    case Operator::select: return selb.ex(z, y, x);
    default: break;
    }
    // clang-format on
    return type == Type::f32   ? lower_single(evaluation, op, x, y, z)
           : type == Type::f64 ? lower_double(evaluation, op, x, y, z)
                               : lower_integer(evaluation, op, type, x, y);
}

std::optional<Value> SpuBackend::lower_immediate(Operator op, Type type, const Value& x, i64 y) const {
    const bool words = size_of(type) == 4;
    if (!fits_signed(y, 10) ||
        (size_of(type) == 1 && (op < Operator::and_ || op == Operator::shift_left || op == Operator::shift_right)))
        return std::nullopt;
    switch (op) {
    case Operator::add:
        return (words ? ai : ahi).ex(x, y);
    case Operator::and_:
        return by_width(type, andbi, andhi, andi).ex(x, y);
    case Operator::or_:
        return by_width(type, orbi, orhi, ori).ex(x, y);
    case Operator::xor_:
        return by_width(type, xorbi, xorhi, xori).ex(x, y);
    case Operator::shift_left:
        return (words ? shli : shlhi).ex(x, y);
    case Operator::shift_right:
        return (is_signed(type) ? (words ? rotmai : rotmahi) : (words ? rotmi : rothmi)).ex(x, -y);
    case Operator::equal:
        return by_width(type, ceqbi, ceqhi, ceqi).ex(x, y);
    case Operator::greater:
        return (is_signed(type) ? by_width(type, cgtbi, cgthi, cgti) : by_width(type, clgtbi, clgthi, clgti)).ex(x, y);
    default:
        return std::nullopt;
    }
}

Instruction SpuBackend::branch_if(Evaluation& evaluation, const Value& condition, Label target) const {
    // The opposite comparison is one instruction where these are two.
    if (const Value::Node& node = condition.node();
        node.is_operation() && size_of(node.operand_type) == 4 && !is_float(node.operand_type)) {
        const Value &x = node.operands.front(), &y = node.operands.back();
        if (node.op == Operator::unequal || node.op == Operator::less_equal || node.op == Operator::greater_equal)
            return brz(evaluation.hold(node.op == Operator::unequal      ? x == y
                                       : node.op == Operator::less_equal ? x > y
                                                                         : x < y,
                                       r),
                       target);
    }
    return brnz(evaluation.hold(condition, r), target);
}

Instruction SpuBackend::access(Evaluation& evaluation, bool storing, Type /*type*/, const Register& data,
                               const Register& base, const Value& offset) const {
    if (offset.integer() && lqd.form().fields[1].fits(*offset.integer()))
        return (storing ? stqd : lqd)(data, *offset.integer(), base);
    return (storing ? stqx : lqx)(data, base, evaluation.hold(offset, r));
}

} // namespace cellar::synth::spu
