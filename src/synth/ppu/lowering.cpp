// Operations on the PPU. Comparisons use cr7, and constants pass through the 16 bytes below the stack pointer.
#include "synth/ppu/backend.h"

#include <algorithm>

namespace cellar::synth::ppu {
namespace {

constexpr u32 condition_field = 7, less_bit = 4 * condition_field, greater_bit = less_bit + 1, equal_bit = less_bit + 2;
constexpr u32 if_set = 12, if_clear = 4;
constexpr i32 scratch = -16;

void load_word(Stream& code, const Register& to, u32 word) {
    if (fits_signed(static_cast<i32>(word), 16))
        code << li(to, static_cast<i32>(word));
    else if (code << lis(to, word >> 16); word & 0xffff)
        code << ori(to, to, word & 0xffff);
}

void load_through_memory(Stream& code, const Register& to, Type type, const Quadword& bits) {
    Evaluation evaluation(code);
    const Register word = evaluation.temporary(r);
    for (u32 n = 0; n < (to.bank == &v ? 4 : size_of(type) / 4); ++n) {
        if (n == 0 || bits[n] != bits[n - 1])
            load_word(code, word, bits[n]);
        code << stw(word, scratch + 4 * static_cast<i32>(n), r[1]);
    }
    if (to.bank == &v)
        code << li(word, scratch) << lvx(to, r[1], word);
    else
        code << (type == Type::f64 ? lfd : lfs)(to, scratch, r[1]);
}

/// Adds a comparison, and gives the bit that holds its answer and the value that means yes.
std::pair<u32, bool> compare(Evaluation& evaluation, Operator op, Type type, const Bank& bank, const Value& x,
                             const Value& y) {
    const Register first = evaluation.hold(x, bank, type);
    if (&bank == &f)
        evaluation.code << fcmpu(condition_field, first, evaluation.hold(y, bank, type));
    else if (y.integer() >= 0 && y.integer() <= INT16_MAX)
        evaluation.code << (is_signed(type) ? cmpwi : cmplwi)(condition_field, first, *y.integer());
    else
        evaluation.code << (is_signed(type) ? cmpw : cmplw)(condition_field, first, evaluation.hold(y, bank, type));
    if (op == Operator::equal || op == Operator::unequal)
        return {equal_bit, op == Operator::equal};
    const u32 bit = op == Operator::less || op == Operator::less_equal ? less_bit : greater_bit;
    if (op == Operator::less_equal || op == Operator::greater_equal)
        evaluation.code << cror(bit, bit, equal_bit);
    return {bit, true};
}

std::optional<Value> lower_word(Operator op, Type type, const Value& x, const Value& y) {
    // clang-format off
    switch (op) {
    case Operator::add: return add.ex(x, y);
    case Operator::subtract: return sub.ex(x, y);
    case Operator::multiply: return mullw.ex(x, y);
    case Operator::divide: return (is_signed(type) ? divw : divwu).ex(x, y);
    case Operator::and_: return and_.ex(x, y);
    case Operator::or_: return or_.ex(x, y);
    case Operator::xor_: return xor_.ex(x, y);
    case Operator::shift_left: return slw.ex(x, y);
    case Operator::shift_right: return (is_signed(type) ? sraw : srw).ex(x, y);
    case Operator::negate: return neg.ex(x);
    case Operator::invert: return not_.ex(x);
    default: return std::nullopt;
    }
    // clang-format on
}

std::optional<Value> lower_float(Evaluation& evaluation, Operator op, bool single, const Value& x, const Value& y,
                                 const Value& z) {
    // clang-format off
    switch (op) {
    case Operator::add: return (single ? fadds : fadd).ex(x, y);
    case Operator::subtract: return (single ? fsubs : fsub).ex(x, y);
    case Operator::multiply: return (single ? fmuls : fmul).ex(x, y);
    case Operator::divide: return (single ? fdivs : fdiv).ex(x, y);
    case Operator::negate: return fneg.ex(x);
    case Operator::absolute: return ppu::fabs.ex(x);
    case Operator::root: return (single ? fsqrts : fsqrt).ex(x);
    case Operator::multiply_add: return (single ? fmadds : ppu::fmadd).ex(x, y, z);
    case Operator::multiply_subtract: return (single ? fmsubs : ppu::fmsub).ex(x, y, z);
    // clang-format on
    case Operator::select: {
        const Register chosen = evaluation.temporary(f);
        const Label done = evaluation.code.label();
        evaluation.code << fmr(chosen, *y.held_in());
        branch_if(evaluation.code, x.as(Type::bits), done);
        evaluation.code << fmr(chosen, *z.held_in()) << done;
        return chosen;
    }
    default:
        return std::nullopt;
    }
}

std::optional<Value> lower_float_vector(Evaluation& evaluation, Operator op, const Value& x, const Value& y,
                                        const Value& z) {
    const auto hold = [&](const Value& value) { return Value(evaluation.hold(value, v), Type::f32); };
    // clang-format off
    switch (op) {
    case Operator::add: return vaddfp.ex(x, y);
    case Operator::subtract: return vsubfp.ex(x, y);
    case Operator::multiply: return vmaddfp.ex(x, y, vslw.ex(vspltisw.ex(-1), vspltisw.ex(-1))); // Adds minus zero.
    case Operator::multiply_add: return vmaddfp.ex(x, y, z);
    case Operator::equal: return vcmpeqfp.ex(x, y);
    case Operator::greater: return vcmpgtfp.ex(x, y);
    case Operator::greater_equal: return vcmpgefp.ex(x, y);
    // clang-format on
    case Operator::divide: {
        const Value rough = hold(vrefp.ex(y)), inverse = hold(vmaddfp.ex(vnmsubfp.ex(y, rough, 1.0), rough, rough));
        const Value guess = hold(x * inverse);
        return vmaddfp.ex(vnmsubfp.ex(y, guess, x), inverse, guess);
    }
    case Operator::root: {
        const Value inverse = hold(vrsqrtefp.ex(x)), half = hold(inverse * 0.5), rough = hold(x * inverse);
        const Value guess = hold(vmaddfp.ex(vnmsubfp.ex(rough, rough, x), half, rough));
        return select(x == 0.0, x, vmaddfp.ex(vnmsubfp.ex(guess, guess, x), half, guess));
    }
    default:
        return std::nullopt;
    }
}

std::optional<Value> lower_integer_vector(Operator op, Type type, const Value& x, const Value& y) {
    const Value zero = vspltisw.ex(0), sixteen = vspltisw.ex(-16);
    switch (op) {
    case Operator::add:
        return by_width(type, vaddubm, vadduhm, vadduwm).ex(x, y);
    case Operator::subtract:
        return by_width(type, vsububm, vsubuhm, vsubuwm).ex(x, y);
    case Operator::multiply:
        if (size_of(type) == 4)
            return vadduwm.ex(vmulouh.ex(x, y), vslw.ex(vmsumuhm.ex(x, vrlw.ex(y, sixteen), zero), sixteen));
        return size_of(type) == 2 ? std::optional(vmladduhm.ex(x, y, zero)) : std::nullopt;
    case Operator::shift_left:
        return by_width(type, vslb, vslh, vslw).ex(x, y);
    case Operator::shift_right:
        return (is_signed(type) ? by_width(type, vsrab, vsrah, vsraw) : by_width(type, vsrb, vsrh, vsrw)).ex(x, y);
    case Operator::equal:
        return by_width(type, vcmpequb, vcmpequh, vcmpequw).ex(x, y);
    case Operator::greater:
        return (is_signed(type) ? by_width(type, vcmpgtsb, vcmpgtsh, vcmpgtsw)
                                : by_width(type, vcmpgtub, vcmpgtuh, vcmpgtuw))
            .ex(x, y);
    default:
        return std::nullopt;
    }
}

std::optional<Value> lower_vector(Evaluation& evaluation, Operator op, Type type, const Value& x, const Value& y,
                                  const Value& z) {
    // clang-format off
    switch (op) {
    case Operator::and_: return vand.ex(x, y);
    case Operator::or_: return vor.ex(x, y);
    case Operator::xor_: return vxor.ex(x, y);
    case Operator::invert: return vnor.ex(x, x);
    case Operator::select: return vsel.ex(z, y, x);
    default: break;
    }
    // clang-format on
    if (type == Type::f64)
        return std::nullopt;
    return type == Type::f32 ? lower_float_vector(evaluation, op, x, y, z) : lower_integer_vector(op, type, x, y);
}

/// The forms with a displacement and with an index.
std::pair<Mnemonic, Mnemonic> scalar_access(const Bank& bank, Type type, bool storing) {
    using Pair = std::pair<Mnemonic, Mnemonic>;
    if (&bank == &f)
        return type == Type::f32 ? (storing ? Pair(stfs, stfsx) : Pair(lfs, lfsx))
                                 : (storing ? Pair(stfd, stfdx) : Pair(lfd, lfdx));
    if (storing)
        return {by_width(type, stb, sth, stw), by_width(type, stbx, sthx, stwx)};
    return type == Type::i16 ? Pair(lha, lhax) : Pair(by_width(type, lbz, lhz, lwz), by_width(type, lbzx, lhzx, lwzx));
}

} // namespace

const Bank& PpuBackend::bank_for(Type type, bool vector) const {
    if (vector ? type == Type::f64 : size_of(type) < 4)
        refuse("the PPU has no {} of {}. Use {}", vector ? "vectors" : "scalars", name_of(type),
               vector ? "scalars" : "i32, u32 or a vector");
    return vector ? v : is_float(type) ? f : r;
}

Value PpuBackend::constant(const Bank& bank, Type type, const Quadword& bits) const {
    if (&bank == &f && !is_float(type))
        refuse("a number for a float register needs a type. Assign it to a variable of f32 or f64");
    if (&bank == &v && std::ranges::count(bits, bits[0]) == 4) {
        for (const auto& [splat, repeat] : {std::pair(vspltisw, 1U), {vspltish, 0x10001U}, {vspltisb, 0x1010101U}})
            if (const auto small = static_cast<i8>(bits[0]);
                fits_signed(small, 5) && (small & UINT32_MAX / repeat) * repeat == bits[0])
                return splat.ex(small);
    }
    const auto recipe = [type, bits](Stream& code, const Register& to, std::span<const Operand>) {
        to.bank == &r ? load_word(code, to, bits[0]) : load_through_memory(code, to, type, bits);
    };
    return {bank, recipe, {}};
}

Value PpuBackend::copy(const Register& from) const {
    return (from.bank == &r ? mr : from.bank == &f ? fmr : vmr).ex(from);
}

std::optional<Value> PpuBackend::lower(Evaluation& evaluation, Operator op, Type type,
                                       std::span<const Value> operands) const {
    const Value &x = operands.front(), &y = operands[operands.size() > 1], &z = operands.back();
    const Bank& bank = *y.node().bank;
    if (&bank == &v)
        return lower_vector(evaluation, op, type, x, y, z);
    if (&bank == &f ? !is_float(type) : size_of(type) != 4 || is_float(type))
        refuse("a {} register cannot compute in {}. Give it a type that it holds", bank.name, name_of(type));
    if (is_comparison(op)) {
        const auto [bit, yes] = compare(evaluation, op, type, bank, x, y);
        const Value flag = rlwinm.ex(mfcr.ex(), bit + 1, 31, 31);
        return yes ? neg.ex(flag) : addi.ex(flag, -1);
    }
    return &bank == &f ? lower_float(evaluation, op, type == Type::f32, x, y, z) : lower_word(op, type, x, y);
}

std::optional<Value> PpuBackend::lower_immediate(Operator op, Type type, const Value& x, i64 y) const {
    if (x.node().bank != &r || size_of(type) != 4 || !fits_signed(y, 16) || x.held_in()->number == 0)
        return std::nullopt;
    // clang-format off
    switch (op) {
    case Operator::add: return addi.ex(x, y);
    case Operator::multiply: return mulli.ex(x, y);
    case Operator::or_: return y < 0 ? std::nullopt : std::optional(ori.ex(x, y));
    case Operator::xor_: return y < 0 ? std::nullopt : std::optional(xori.ex(x, y));
    case Operator::shift_left: return rlwinm.ex(x, y, 0, 31 - y);
    case Operator::shift_right: return is_signed(type) ? srawi.ex(x, y) : rlwinm.ex(x, -y & 31, y, 31);
    default: return std::nullopt;
    }
    // clang-format on
}

Instruction PpuBackend::branch_if(Evaluation& evaluation, const Value& condition, Label target) const {
    const Value::Node& node = condition.node();
    if (node.bank == &v || !node.bank)
        refuse("the PPU cannot branch on a vector. Compare with Rc set, and branch on cr6");
    if (!node.is_operation() || !is_comparison(node.op))
        return branch_if(evaluation, condition != 0, target);
    const auto [bit, yes] =
        compare(evaluation, node.op, node.operand_type, *node.operand_bank, node.operands[0], node.operands[1]);
    return bc(yes ? if_set : if_clear, bit, target);
}

Instruction PpuBackend::access(Evaluation& evaluation, bool storing, Type type, const Register& data,
                               const Register& base, const Value& offset) const {
    if (data.bank == &v)
        return offset.integer() == 0 ? (storing ? stvx : lvx)(data, 0, base)
                                     : (storing ? stvx : lvx)(data, base, evaluation.hold(offset, r));
    const auto [displaced, indexed] = scalar_access(*data.bank, type, storing);
    const Instruction move = offset.integer() && fits_signed(*offset.integer(), 16)
                                 ? displaced(data, *offset.integer(), base)
                                 : indexed(data, base, evaluation.hold(offset, r));
    if (type != Type::i8 || storing)
        return move;
    evaluation.code.add(move);
    return extsb(data, data);
}

} // namespace cellar::synth::ppu
