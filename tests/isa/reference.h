// The SPU's computing instructions again, an element or a bit at a time, in the architecture's own big-endian terms.
#pragma once

#include <cellar/spe.h>

#include <string_view>

namespace cellar::test {

struct Operands {
    Quadword a, b, c, t;
    /// Extended, as the assembler takes it.
    std::int32_t immediate;
};

/// Nothing for an instruction that it does not cover: double precision, estimates, and all that is not plain.
std::optional<Quadword> reference(std::string_view mnemonic, const Operands& operands);

} // namespace cellar::test
