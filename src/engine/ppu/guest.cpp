#include "engine/ppu/guest.h"

#include "engine/ppu/core.h"
#include "isa/ppu/control.h"

namespace cellar::ppu {
namespace {

using jit::Flow;

bool is_compiled(Op op, u32 word) {
    if (op == Op::mfspr || op == Op::mftb || op == Op::mtspr)
        return (op == Op::mtspr ? special::is_writable : special::is_readable)(field('S', word));
    return op != Op::illegal && !(row(op).traits & outside);
}

jit::Instruction describe(u32 word, u32 pc, u32 /*variant*/, bool /*careful*/) {
    const Op op = decode(word);
    if (!is_compiled(op, word))
        return {.flow = Flow::outside, .resumes = true};
    jit::Instruction instruction{.routine = row(op).name};
    if (row(op).traits & branches) {
        constexpr u64 unconditional = meaning::ignores_condition | meaning::ignores_count;
        const bool always = op == Op::b || (field('1', word) & unconditional) == unconditional;
        const bool direct = op == Op::b || op == Op::bc;
        instruction.flow =
            direct ? (always ? Flow::jump : Flow::branch) : (always ? Flow::jump_indirect : Flow::branch_indirect);
        instruction.target = field(op == Op::b ? 'L' : 'T', word, pc);
        instruction.resumes = word & link_bit;
    }
    if (row(op).traits & enables)
        instruction.flow = Flow::branch_indirect;
    return instruction;
}

// NOLINTBEGIN(modernize-avoid-c-arrays): only the compiler knows their sizes.
alignas(16) constexpr u8 avx2_routines[] = {
#include "ppu_avx2.inc"
};
alignas(16) constexpr u8 avx512_routines[] = {
#include "ppu_avx512.inc"
};
// NOLINTEND(modernize-avoid-c-arrays)

} // namespace

constinit const jit::Guest guest{.name = "ppu",
                                 .memory_size = window_size,
                                 .word_of = [](u32 stored) { return __builtin_bswap32(stored); },
                                 .describe = describe,
                                 .avx2_bitcode = avx2_routines,
                                 .avx512_bitcode = avx512_routines,
                                 .shares_memory = true};

} // namespace cellar::ppu
