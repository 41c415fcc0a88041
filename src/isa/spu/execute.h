// Joins each row of the table to its meaning.
//
// A meaning takes the operands that its row's dataflow names, in whatever lane types suit it. It reaches everything
// else through `core`, of which the interpreter and the JIT each have their own.
#pragma once

#include "isa/spu/control.h"
#include "isa/spu/double.h"
#include "isa/spu/integer.h"
#include "isa/spu/permute.h"
#include "isa/spu/single.h"

#include <utility>

namespace cellar::spu {

template <Op op>
struct Meaning;

#define ROW(name, ...)                                                                                                 \
    template <>                                                                                                        \
    struct Meaning<Op::name> {                                                                                         \
        static auto call(auto&&... arguments) { return meaning::name(arguments...); }                                  \
    };
#include "isa/spu/instructions.def"
#undef ROW

template <Op op, char letter>
decltype(auto) argument(auto& core, u32 word) {
    constexpr Format format = row(op).format;
    if constexpr (letter == '$')
        return core;
    else if constexpr (letter == 'w')
        return word;
    else if constexpr (letter == 'i')
        return immediate(format, word, core.pc());
    else
        return core.operand(letter, register_number(format, letter, word));
}

/// Runs an instruction, and returns the value for register t if it writes one.
template <Op op, class Version = Meaning<op>>
Quad evaluate(auto& core, u32 word) {
    constexpr std::string_view letters = row(op).arguments();
    return [&]<std::size_t... n>(std::index_sequence<n...>) {
        if constexpr (row(op).writes()) {
            return Quad(Version::call(argument<op, row(op).arguments()[n]>(core, word)...));
        } else {
            Version::call(argument<op, row(op).arguments()[n]>(core, word)...);
            return Quad{};
        }
    }(std::make_index_sequence<letters.size()>());
}

} // namespace cellar::spu
