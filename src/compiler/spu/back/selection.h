// Turns one target-neutral node into machine nodes.
//
// A 32-bit scalar lives in a register's first word and a 64-bit one in its first two. The other bytes hold anything, so
// that most scalar operations are the vector ones. Nodes are selected users first, so operands are still neutral.
#pragma once

#include "compiler/back/residues.h"
#include "compiler/spu/back/builder.h"

namespace cellar::compiler::spu {

/// The term for an operand, which is a constant if it can be.
Term term(SDValue value);

// In select_bytes.cpp

/// Selects a node that only moves bytes about, if it is one.
std::optional<Term> select_permutation(const Builder& build, SDValue value);
/// Byte `n` of the result is byte `pattern[n]` of the 32 in `a` and `b`, or zero for `zero_byte`.
Term permute(const Builder& build, const Term& a, const Term& b, const Pattern& pattern);
inline constexpr int zero_byte = 0x80;
/// The same for whole words, with -1 for any and `zero_word` for zero.
Term permute_words(const Builder& build, const Term& a, const Term& b, std::array<int, 4> pattern);
inline constexpr int zero_word = zero_byte / 4;
/// Inserts or extracts an element whose index is not a constant.
Term select_indexed(const Builder& build, SDValue value);
/// The instruction that makes the control for inserting a scalar of this many bytes.
Op insertion_op(unsigned size);

// In select_logic.cpp

Term select_logic(const Builder& build, SDValue value);
Term select_choice(const Builder& build, SDValue value);
SDNode* select_branch(const Builder& build, SDNode* branch);

// In select_arithmetic.cpp

std::optional<Term> select_arithmetic(const Builder& build, SDValue value);

// In select_memory.cpp

/// The address of a symbol or stack slot, perhaps with an offset, if that is what the value is.
std::optional<Term> select_address(const Builder& build, SDValue value);
/// These give the node's results. `residues` may be null.
SmallVector<SDValue, 2> select_load(const Builder& build, const LoadSDNode& load, const Residues* residues);
SDValue select_store(const Builder& build, const StoreSDNode& store, const Residues* residues);

} // namespace cellar::compiler::spu
