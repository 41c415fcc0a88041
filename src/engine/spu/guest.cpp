#include "engine/spu/guest.h"

#include "engine/spu/quick.h"

namespace cellar::spu {
namespace {

using jit::Flow;

Flow flow_of(Op op, u32 word, u32 switches) {
    const bool sets_interrupts = word & (enable_bit | disable_bit);
    switch (row(op).kind) {
    case Kind::jump:
        return Flow::jump;
    case Kind::branch:
        return Flow::branch;
    case Kind::jump_indirect:
        return sets_interrupts ? Flow::outside : Flow::jump_indirect;
    case Kind::branch_indirect:
        return sets_interrupts ? Flow::outside : Flow::branch_indirect;
    case Kind::system: {
        const bool latch = op == Op::wrch && is_latch(immediate(Format::channel7, word, 0));
        return latch && !(switches & variant::latches_watched) ? Flow::next : Flow::outside;
    }
    default:
        return Flow::next;
    }
}

void describe_shortcut(jit::Instruction& instruction, Op op, u32 switches, bool careful) {
    const Shortcut sort = shortcut(op);
    const bool arithmetic = sort == Shortcut::single || sort == Shortcut::double_;
    if (sort == Shortcut::double_)
        instruction.mode = host::FloatMode::nearest;
    else if (sort == Shortcut::single || op == Op::fi || row(op).format == Format::to_float)
        instruction.mode = host::FloatMode::truncate;
    instruction.ignores_zero_sign = sort == Shortcut::single || sort == Shortcut::single_comparison ||
                                    row(op).format == Format::to_integer || op == Op::frsqest || op == Op::fi;
    instruction.quick = sort != Shortcut::none && !careful && !(arithmetic && (switches & variant::tracks_flags)) &&
                        !(sort == Shortcut::double_ && (switches & variant::directed_rounding));
    if (instruction.quick && arithmetic)
        instruction.arithmetic = sort == Shortcut::single ? jit::Lanes::single : jit::Lanes::double_;
}

jit::Instruction describe(u32 word, u32 pc, u32 switches, bool careful) {
    const Op op = decode(word);
    if (op == Op::illegal)
        return {.flow = Flow::outside};
    const Row& info = row(op);
    jit::Instruction instruction{
        .routine = info.name, .flow = flow_of(op, word, switches), .target = immediate(info.format, word, pc)};
    instruction.resumes = instruction.flow == Flow::outside || (instruction.flow != Flow::next && info.writes());
    instruction.stores = info.kind == Kind::store;
    if (info.kind == Kind::hint) {
        instruction.routine = row(Op::lnop).name;
        return instruction;
    }
    if (info.writes())
        instruction.writes = static_cast<int>(register_number(info.format, 't', word));
    for (std::size_t n = 0; n < instruction.reads.size(); ++n)
        if (const char letter = "tabc"[n]; info.reads(letter))
            instruction.reads[n] = static_cast<int>(register_number(info.format, letter, word));
    if (op == Op::shufb)
        instruction.often_constant = 3;
    describe_shortcut(instruction, op, switches, careful);
    return instruction;
}

// NOLINTBEGIN(modernize-avoid-c-arrays): only the compiler knows their sizes.
alignas(16) constexpr u8 avx2_routines[] = {
#include "spu_avx2.inc"
};
alignas(16) constexpr u8 avx512_routines[] = {
#include "spu_avx512.inc"
};
// NOLINTEND(modernize-avoid-c-arrays)

} // namespace

constinit const jit::Guest guest{"spu",    store_size,    [](u32 stored) { return __builtin_bswap32(stored); },
                                 describe, avx2_routines, avx512_routines};

} // namespace cellar::spu
