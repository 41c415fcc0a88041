// Joins each row of the table to its meaning.
//
// A meaning reaches memory and the rest of the machine through `core`, of which the interpreter and the JIT each have
// their own.
#pragma once

#include "isa/ppu/floats.h"
#include "isa/ppu/vector_floats.h"
#include "isa/ppu/vector_integer.h"

namespace cellar::ppu {

template <Op op>
struct Meaning;

#define ROW(name, encoding, traits, dataflow, ...)                                                                     \
    template <>                                                                                                        \
    struct Meaning<Op::name> {                                                                                         \
        static auto call(auto&&... arguments) { return meaning::__VA_ARGS__(arguments...); }                           \
    };
#include "isa/ppu/instructions.def"
#undef ROW

constexpr bool is_among(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

template <char letter>
decltype(auto) register_at(State& state, u32 word) {
    if constexpr (is_among(letter, "dabc"))
        return meaning::as_real(state.fpr[field(letter, word)]);
    else if constexpr (is_among(letter, "vxyz"))
        return state.vr[field(letter, word)];
    else
        return state.gpr[field(letter, word)];
}

template <char letter>
auto operand(auto& core, u32 word) {
    if constexpr (is_among(letter, "DABOdabcvxyz")) {
        return register_at<letter>(core.state(), word);
    } else if constexpr (letter == 'Z') {
        return field('A', word) ? operand<'A'>(core, word) : 0;
    } else if constexpr (is_among(letter, "ekX")) {
        const u64 address = operand<'Z'>(core, word) + (letter == 'X' ? operand<'B'>(core, word) : field(letter, word));
        return core.wide() ? address : static_cast<u32>(address);
    } else {
        return static_cast<u64>(field(letter, word, core.pc()));
    }
}

template <char letter>
decltype(auto) argument(auto& core, u32 word) {
    if constexpr (letter == '$')
        return core;
    else
        return operand<letter>(core, word);
}

/// Describes a result in the condition register.
template <char result>
void record(auto& core, u32 word) {
    if constexpr (result == 'D' || result == 'A') {
        meaning::set_order(core.state(), 0, meaning::as_signed(core, operand<result>(core, word)), i64{0});
    } else if constexpr (result == 'v') {
        const Quad lanes = operand<'v'>(core, word);
        meaning::set_condition(core.state(), 6, !any(~lanes), false, !any(lanes), false);
    } else {
        meaning::set_field(core.state(), 1, meaning::status(core) >> 28);
    }
}

template <Op op>
void execute(auto& core, u32 word) {
    constexpr Row info = row(op);
    const auto call = [&]<std::size_t... n>(std::index_sequence<n...>) {
        return Meaning<op>::call(argument<row(op).arguments()[n]>(core, word)...);
    };
    constexpr auto all = std::make_index_sequence<info.arguments().size()>();
    u64 address = 0;
    if constexpr (info.traits & updates)
        address = operand<info.dataflow.back()>(core, word);
    if constexpr (info.result() == 'v')
        register_at<'v'>(core.state(), word) = Quad(call(all));
    else if constexpr (info.result())
        register_at<info.result()>(core.state(), word) = call(all);
    else
        call(all);
    if constexpr (info.traits & updates)
        register_at<'A'>(core.state(), word) = address;
    if constexpr (info.traits & (records | always_records))
        if (info.is_recording(word))
            record<info.result()>(core, word);
}

/// Whether an enabled exception can keep an instruction from writing its result.
constexpr bool may_be_withheld(Op op) { return row(op).result() == 'd' && (row(op).traits & records); }

/// For such an instruction, while any of fpscr::withholding is set.
template <Op op>
void execute_or_withhold(auto& core, u32 word) {
    double& target = register_at<'d'>(core.state(), word);
    const double kept = target;
    const u32 before = meaning::status(core);
    // The dot would move this instruction's exceptions in among the older ones.
    execute<op>(core, word & ~1U);
    core.use(Unit::none);
    if (core.floats().raised & ((before & fpscr::invalid_enabled ? fpscr::invalid : 0) |
                                (before & fpscr::zero_divide_enabled ? fpscr::zero_divide : 0))) {
        target = kept;
        meaning::set_status(core, fpscr::result_class, before);
    }
    if (row(op).is_recording(word))
        record<'d'>(core, word);
}

} // namespace cellar::ppu
