// The low bits of addresses, which tell where in a quadword a scalar lies.
#pragma once

#include "compiler/back/llvm.h"

namespace cellar::compiler {

/// Unlike LLVM's own analysis, this one follows loops to a fixed point and has no limit of depth.
class Residues {
public:
    static constexpr unsigned bits = 4;

    explicit Residues(const Function& function);
    KnownBits of(const Value* value) const;

private:
    std::optional<KnownBits> so_far(const Value* value) const;
    std::optional<KnownBits> compute(const Instruction& instruction) const;
    KnownBits leaf(const Value* value) const;

    const DataLayout& layout_;
    DenseMap<const Value*, KnownBits> known_;
};

} // namespace cellar::compiler
