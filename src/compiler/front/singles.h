// Makes Clang fold `float` as a chip computes it, where that is not as IEEE 754 says.
#pragma once

#include <llvm/ADT/APFloat.h>

#include <cstdint>

namespace cellar::compiler {

/// Converts between a float's bits and numbers in quadruple precision. An inexact number comes truncated.
class Singles {
public:
    virtual ~Singles() = default;
    /// What an instruction reads, and what it writes.
    virtual llvm::APFloat operand(std::uint32_t bits) const = 0;
    virtual std::uint32_t result(const llvm::APFloat& number) const = 0;
    /// The same for literals, integers, and constants that only the chip's range can hold.
    virtual llvm::APFloat widen(std::uint32_t bits) const = 0;
    virtual std::uint32_t narrow(const llvm::APFloat& number) const = 0;
};

/// While this lives, LLVM's single-precision arithmetic is the chip's. Null leaves it alone.
class FoldAs {
public:
    explicit FoldAs(const Singles* singles);
    FoldAs(const FoldAs&) = delete;
    FoldAs& operator=(const FoldAs&) = delete;
    ~FoldAs();
};

} // namespace cellar::compiler
