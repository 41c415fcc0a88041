// Folds multiplications, negations and absolute values into the float instructions that use them.
#include "compiler/spu/back/opaque.h"
#include "compiler/spu/back/steps.h"

#include <llvm/Transforms/Utils/Local.h>

namespace cellar::compiler::spu {
namespace {

using namespace PatternMatch;

bool may_contract(const Value* value, std::initializer_list<Op> ops) {
    const std::optional<Op> op = opaque_op(value);
    return op && is_contained(ops, *op) && isa<FPMathOperator>(value) && cast<Instruction>(value)->hasAllowContract();
}

bool is_sum(const Value* value) { return may_contract(value, {Op::fa, Op::fs, Op::dfa, Op::dfs}); }

/// As in GCC, a product is fused only if all its uses can be, so that they agree.
bool is_fusable(const Value* value) { return may_contract(value, {Op::fm, Op::dfm}) && all_of(value->users(), is_sum); }

/// ±a × b ± c
Value* multiply_add(IRBuilderBase& builder, Value* a, Value* b, Value* c, bool minus_product, bool minus_c) {
    for (const auto [operand, minus] : {std::pair{&a, &minus_product}, {&b, &minus_product}, {&c, &minus_c}})
        if (Value* inner = nullptr; match(*operand, m_FNeg(m_Value(inner)))) {
            *operand = inner;
            *minus = !*minus;
        }
    const bool single = a->getType()->getScalarType()->isFloatTy();
    // dfnms and dfnma negate the result, which gives zero the wrong sign.
    if (minus_product && (!single || minus_c)) {
        b = builder.CreateFNeg(b);
        minus_product = false;
    }
    const Op op = minus_product ? Op::fnms : minus_c ? (single ? Op::fms : Op::dfms) : (single ? Op::fma : Op::dfma);
    return create_opaque(builder, op, a->getType(), {a, b, c});
}

/// The value whose magnitude this is.
Value* within_magnitude(Value* value) {
    Value* inner = nullptr;
    const APFloat* number = nullptr;
    return match(value, m_FAbs(m_Value(inner)))                       ? inner
           : match(value, m_APFloat(number)) && !number->isNegative() ? value
                                                                      : nullptr;
}

Value* fuse(Instruction& call, Op op) {
    IRBuilder<> builder(&call);
    const auto operand = [&](unsigned n) { return call.getOperand(n); };
    if (is_sum(&call))
        for (const unsigned n : {0, 1})
            if (const bool minus = op == Op::fs || op == Op::dfs; is_fusable(operand(n))) {
                const auto* product = cast<Instruction>(operand(n));
                return multiply_add(builder, product->getOperand(0), product->getOperand(1), operand(1 - n),
                                    minus && n == 1, minus && n == 0);
            }
    const auto negated = [&](unsigned n) { return match(operand(n), m_FNeg(m_Value())); };
    if ((op == Op::fma && (negated(0) || negated(1) || negated(2))) || (op == Op::dfma && negated(2)))
        return multiply_add(builder, operand(0), operand(1), operand(2), false, false);
    if ((op == Op::fcgt || op == Op::fceq) && within_magnitude(operand(0)) && within_magnitude(operand(1)))
        return create_opaque(builder, op == Op::fcgt ? Op::fcmgt : Op::fcmeq, call.getType(),
                             {within_magnitude(operand(0)), within_magnitude(operand(1))});
    return nullptr;
}

} // namespace

bool fuse_floats(Function& function) {
    SmallVector<WeakTrackingVH> unused;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        const std::optional<Op> op = opaque_op(&instruction);
        if (Value* fused = op ? fuse(instruction, *op) : nullptr) {
            instruction.replaceAllUsesWith(fused);
            unused.append(instruction.op_begin(), instruction.op_end());
            instruction.eraseFromParent();
        }
    }
    const bool changed = !unused.empty();
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
    return changed;
}

} // namespace cellar::compiler::spu
