// Comparisons, logic, selects and branches. Most users of a mask can take its inverse for free, so inversions are
// passed up until one does.
#include "compiler/spu/back/selection.h"
#include "compiler/spu/back/target.h"

namespace cellar::compiler::spu {
namespace {

struct Bits {
    Term term;
    bool inverted = false;

    Bits flipped(bool flip = true) const { return {term, inverted != flip}; }
};

Op by_lane(unsigned bits, Op byte, Op half, Op word) { return bits == 8 ? byte : bits == 16 ? half : word; }

/// `relation` is SETEQ, SETGT or SETUGT.
Term relate(const Builder& build, ISD::CondCode relation, EVT type, const Term& a, const Term& b) {
    const unsigned bits = type.getScalarSizeInBits();
    const Term first = build(relation == ISD::SETEQ   ? by_lane(bits, Op::ceqb, Op::ceqh, Op::ceq)
                             : relation == ISD::SETGT ? by_lane(bits, Op::cgtb, Op::cgth, Op::cgt)
                                                      : by_lane(bits, Op::clgtb, Op::clgth, Op::clgt),
                             a, b);
    if (bits < 64)
        return first;
    const Term high = relation == ISD::SETEQ
                          ? build(Op::and_, first, build(Op::rotqby, first, 4))
                          : build(Op::selb, first, build(Op::rotqby, build(Op::clgt, a, b), 4), build(Op::ceq, a, b));
    return type.isVector() ? permute_words(build, high, high, {0, 0, 2, 2}) : high;
}

Bits bits_of(const Builder& build, SDValue value);

Bits compare(const Builder& build, SDValue comparison, bool inverse_is_free) {
    const SDValue left = comparison.getOperand(0), right = comparison.getOperand(1);
    const ISD::CondCode code = cast<CondCodeSDNode>(comparison.getOperand(2))->get();
    const EVT type = left.getValueType();
    const unsigned bits = type.getScalarSizeInBits();
    if (!type.isInteger())
        report_fatal_error("a float comparison reached the selector");
    const Term a = term(left), b = term(right);
    const bool tests_mask = b.is(0) && (ISD::isIntEqualitySetCC(code) || code == ISD::SETLT);
    if (tests_mask && build.dag.ComputeNumSignBits(left) == bits)
        return bits_of(build, left).flipped(code == ISD::SETEQ);
    if (code == ISD::SETNE && b.is(0) && bits < 64)
        return {relate(build, ISD::SETUGT, type, a, b)};
    if (ISD::isIntEqualitySetCC(code))
        return {relate(build, ISD::SETEQ, type, a, b), code == ISD::SETNE};

    const bool is_signed = ISD::isSignedIntSetCC(code), or_equal = ISD::isTrueWhenEqual(code);
    const ISD::CondCode greater = is_signed ? ISD::SETGT : ISD::SETUGT;
    if (type == MVT::i64 && is_signed && (code == ISD::SETLT ? b.is(0) : code == ISD::SETGT && b.is(-1)))
        return {build(Op::cgt, a, -1), code == ISD::SETLT};
    if (code == greater || code == ISD::getSetCCInverse(greater, type))
        return {relate(build, greater, type, a, b), or_equal};
    // Only the second operand can be an immediate.
    if (const ConstantSDNode* limit = isConstOrConstSplat(right); limit && bits < 64 && (inverse_is_free || or_equal)) {
        const APInt& number = limit->getAPIntValue();
        if (!(is_signed ? number.isMinSignedValue() : number.isZero()) && (or_equal || (number - 1).isSignedIntN(10)))
            return {relate(build, greater, type, a, splat(number.getZExtValue() - 1, bits)), !or_equal};
    }
    return {relate(build, greater, type, b, a), or_equal};
}

bool is_inversion(SDValue value) { return value.getOpcode() == ISD::XOR && term(value.getOperand(1)).is(-1); }

Bits bits_of(const Builder& build, SDValue value) {
    value = peekThroughBitcasts(value);
    if (value.getOpcode() == ISD::SETCC)
        return compare(build, value, true);
    return is_inversion(value) ? bits_of(build, value.getOperand(0)).flipped() : Bits{term(value)};
}

Term plain(const Builder& build, const Bits& bits) {
    return bits.inverted ? build(Op::nor, bits.term, bits.term) : bits.term;
}

Term conjunction(const Builder& build, Bits a, Bits b, bool invert) {
    if (a.inverted == b.inverted)
        return build(a.inverted ? (invert ? Op::or_ : Op::nor) : (invert ? Op::nand : Op::and_), a.term, b.term);
    if (a.inverted)
        std::swap(a, b);
    return invert ? build(Op::orc, b.term, a.term) : build(Op::andc, a.term, b.term);
}

/// (a & ~mask) | (b & mask)
std::optional<Term> merge(const Builder& build, SDValue left, SDValue right) {
    if (left.getOpcode() != ISD::AND || right.getOpcode() != ISD::AND)
        return {};
    for (const unsigned i : {1, 0})
        for (const unsigned j : {1, 0}) {
            const Bits clear = bits_of(build, left.getOperand(i)), set = bits_of(build, right.getOperand(j));
            const bool opposite = clear.term.is_constant() && set.term.is_constant()
                                      ? same(clear.term.value, ~set.term.value) && clear.inverted == set.inverted
                                      : clear.term.node == set.term.node && clear.inverted != set.inverted;
            const Term a = term(left.getOperand(1 - i)), b = term(right.getOperand(1 - j));
            if (opposite)
                return set.inverted ? build(Op::selb, b, a, set.term) : build(Op::selb, a, b, set.term);
        }
    return {};
}

Term logic(const Builder& build, SDValue value, bool invert) {
    if (value.getOpcode() == ISD::OR && !invert)
        if (const std::optional<Term> merged = merge(build, value.getOperand(0), value.getOperand(1)))
            return *merged;
    const Bits a = bits_of(build, value.getOperand(0)), b = bits_of(build, value.getOperand(1));
    if (value.getOpcode() == ISD::XOR)
        return build((a.inverted != b.inverted) != invert ? Op::eqv : Op::xor_, a.term, b.term);
    const bool is_or = value.getOpcode() == ISD::OR;
    return conjunction(build, a.flipped(is_or), b.flipped(is_or), invert != is_or);
}

} // namespace

Term select_logic(const Builder& build, SDValue value) {
    if (value.getOpcode() == ISD::SETCC)
        return plain(build, compare(build, value, false));
    if (!is_inversion(value))
        return logic(build, value, false);
    const SDValue inner = peekThroughBitcasts(value.getOperand(0));
    if (ISD::isBitwiseLogicOp(inner.getOpcode()) && inner.hasOneUse())
        return logic(build, inner, true);
    return plain(build, bits_of(build, value));
}

Term select_choice(const Builder& build, SDValue value) {
    const Bits condition = bits_of(build, value.getOperand(0));
    const bool widen = value.getOpcode() == ISD::SELECT && value.getValueSizeInBits() > 32;
    return build(Op::selb, term(value.getOperand(condition.inverted ? 1 : 2)),
                 term(value.getOperand(condition.inverted ? 2 : 1)),
                 widen ? build(Op::fsm, condition.term) : condition.term);
}

SDNode* select_branch(const Builder& build, SDNode* branch) {
    const auto on = [&](unsigned opcode, const Term& tested) {
        return build.dag.getMachineNode(opcode, build.place, MVT::Other, build.in_register(tested),
                                        branch->getOperand(2), branch->getOperand(0));
    };
    const SDValue condition = branch->getOperand(1);
    if (condition.getOpcode() == ISD::SETCC && condition.getOperand(0).getValueType() == MVT::i32 &&
        isNullConstant(condition.getOperand(1))) {
        const SDValue tested = condition.getOperand(0);
        const ISD::CondCode code = cast<CondCodeSDNode>(condition.getOperand(2))->get();
        if (ISD::isIntEqualitySetCC(code) && tested.getOpcode() == ISD::AND && term(tested.getOperand(1)).is(0xffff))
            return on(code == ISD::SETEQ ? SPU::brhz : SPU::brhnz, term(tested.getOperand(0)));
        if (ISD::isIntEqualitySetCC(code))
            return on(code == ISD::SETEQ ? SPU::brz : SPU::brnz, term(tested));
    }
    const Bits mask = bits_of(build, condition);
    // The combiner leaves conditions that are true when not zero, and only a full mask can be inverted.
    if (mask.inverted && build.dag.ComputeNumSignBits(condition) < 32)
        return on(SPU::brnz, term(condition));
    return on(mask.inverted ? SPU::brz : SPU::brnz, mask.term);
}

} // namespace cellar::compiler::spu
