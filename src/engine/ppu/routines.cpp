// Compiled to bitcode, once for each host level: a routine for each instruction, for the JIT to inline.
#include "engine/jit/frame_routines.h"
#include "engine/ppu/link.h"

namespace cellar::ppu {
namespace {

struct Compiling : Linked {
    jit::Frame& frame;
    /// Whether the address comes from the stack, thread or table pointer, and so is no device's.
    bool trusted;
    /// Whether it lies within a frame that has been touched already, and so cannot fault.
    bool safe;

    template <class T>
    T read(u64 from) const {
        if (!safe)
            link.pc = address;
        return trusted ? read_memory<T, false>(link, memory, from) : read_memory<T, true>(link, memory, from);
    }
    template <class T>
    void write(u64 to, T value) const {
        if (!safe)
            link.pc = address;
        trusted ? write_memory<T, false>(link, memory, to, value) : write_memory<T, true>(link, memory, to, value);
    }

    void use(Unit unit) const {
        if (static_cast<Unit>(frame.mode) != unit) [[unlikely]]
            change_unit(unit);
        frame.mode = static_cast<host::FloatMode>(unit);
    }
    void branch_if(bool taken, u64 target) const {
        frame.taken = taken;
        frame.target = within_window(target);
    }
    // Only special registers that exist are compiled.
    void refuse_privileged() const {}
};

template <Op op>
void routine(jit::Frame& frame, u32 word, u32 pc, u32 switches) {
    if constexpr (!(row(op).traits & outside)) {
        constexpr bool displaced = row(op).dataflow.ends_with('e') || row(op).dataflow.ends_with('k');
        const i64 base = displaced ? field('A', word) : 0;
        Compiling core{{*static_cast<State*>(frame.state), *static_cast<Link*>(frame.outside), frame.memory, pc,
                        bool(switches & variant::wide)},
                       frame,
                       base == 1 || base == 2 || base == 13,
                       base == 1 && !(row(op).traits & updates) && field('s', word) >= 0};
        if constexpr (may_be_withheld(op))
            if ((switches & variant::heeds_enables) && (core.state().partial_fpscr & fpscr::withholding)) [[unlikely]]
                return execute_or_withhold<op>(core, word);
        execute<op>(core, word);
        // The doubt keeps the runner from going on in other code of this variant.
        if constexpr (row(op).traits & enables) {
            core.branch_if(!(switches & variant::heeds_enables) && (core.state().partial_fpscr & fpscr::withholding),
                           pc + 4);
            frame.doubt |= frame.taken;
        }
    }
}

} // namespace

#define ROW(name, ...)                                                                                                 \
    extern "C" [[gnu::flatten]] Quad exact_##name(jit::Frame& frame, Quad, Quad, Quad, Quad, u32 word, u32 pc,         \
                                                  u32 switches) {                                                      \
        routine<Op::name>(frame, word, pc, switches);                                                                  \
        return Quad{};                                                                                                 \
    }
#include "isa/ppu/instructions.def"
#undef ROW

} // namespace cellar::ppu
