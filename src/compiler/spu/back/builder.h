// Makes machine nodes. It folds constants and picks immediate forms, so its callers write only the general case.
#pragma once

#include "compiler/back/llvm.h"
#include "compiler/spu/back/instructions.h"

namespace cellar::compiler::spu {

/// A register's value: a node, or a constant that is not yet in a register.
struct Term {
    // NOLINTBEGIN(google-explicit-constructor)
    Term(SDValue node) : node(node) {}
    Term(Quad value) : value(value) {}
    Term(i64 word) : value(words(word)) {}
    // NOLINTEND(google-explicit-constructor)

    bool is_constant() const { return !node; }
    bool is(i64 word) const { return is_constant() && same(value, words(word)); }

    SDValue node;
    Quad value{};
};

/// A byte for each place in a register, from the left, or `any_byte`.
using Pattern = std::array<int, 16>;
inline constexpr int any_byte = -1;

/// The constant that is cheapest to make among those that fit the pattern.
Quad cheapest(const Pattern& pattern);

class Builder {
public:
    Builder(SelectionDAG& dag, const SDNode* origin) : dag(dag), place(origin) {}

    /// Applies a pure instruction.
    template <class... Terms>
    Term operator()(Op op, const Terms&... operands) const {
        return apply(op, {Term(operands)...});
    }
    Term apply(Op op, SmallVector<Term, 3> operands) const;
    /// Applies any instruction, after `chain`.
    SDNode* perform(Op op, SmallVector<Term, 3> operands, SDValue chain) const;

    SDValue in_register(const Term& term) const;
    SDValue immediate(i64 value) const { return dag.getTargetConstant(value, place, MVT::i32); }
    SDValue node(unsigned opcode, ArrayRef<SDValue> operands) const {
        return {dag.getMachineNode(opcode, place, MVT::v4i32, operands), 0};
    }

    SelectionDAG& dag;
    SDLoc place;

private:
    SmallVector<SDValue, 4> lower(Op op, ArrayRef<Term> operands) const;
};

} // namespace cellar::compiler::spu
