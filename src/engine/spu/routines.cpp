// Compiled to bitcode, once for each host level: a routine for each instruction, for the JIT to inline.
#include "engine/jit/frame_routines.h"
#include "engine/spu/quick.h"

namespace cellar::spu {
namespace {

/// The `core` that compiled code gives to meanings. The translator sets the float mode and follows branches.
struct Compiling {
    jit::Frame& frame;
    Quad t, a, b, c;
    u32 word;
    u32 address;
    u32 switches;

    State& state() const { return *static_cast<State*>(frame.state); }
    u32 pc() const { return address; }
    Quad operand(char letter, unsigned /*number*/) const {
        return letter == 't' ? t : letter == 'a' ? a : letter == 'b' ? b : c;
    }
    bool tracks_flags() const { return switches & variant::tracks_flags; }
    void use(host::FloatMode /*mode*/) const {}

    U8 load(u32 from) const { return *reinterpret_cast<const U8*>(frame.memory + from); }
    void store(u32 to, U8 value) const { frame.store(to, value); }
    void branch_if(bool taken, u32 target) const {
        frame.taken = taken;
        frame.target = target;
    }
    void hint(u32 /*branch*/, u32 /*target*/) const {}
    void halt_if(bool condition) const { frame.doubt |= condition; }
    void doubt(U32 bits) const { frame.doubt_bits |= bits; }
    bool same_operands() const {
        return register_number(Format::rrr, 'a', word) == register_number(Format::rrr, 'b', word);
    }
    // Only branches that leave interrupts alone, and writes to latches, are compiled.
    void enable_interrupts(bool /*on*/) const {}
    void write_channel(u32 channel, u32 value) const { state().latches[channel - first_latch] = value; }
};

template <Op op, class Version>
Quad routine(Compiling core) {
    if constexpr (row(op).kind != Kind::system || op == Op::wrch)
        return evaluate<op, Version>(core, core.word);
    return Quad{};
}

} // namespace

#define ROUTINE(symbol, name, Version)                                                                                 \
    extern "C" [[gnu::flatten]] Quad symbol(jit::Frame& frame, Quad t, Quad a, Quad b, Quad c, u32 word, u32 pc,       \
                                            u32 switches) {                                                            \
        return routine<Op::name, Version>({frame, t, a, b, c, word, pc, switches});                                    \
    }

#define ROW(name, ...) ROUTINE(exact_##name, name, Meaning<Op::name>)
#include "isa/spu/instructions.def"
#undef ROW

#define QUICK(name)                                                                                                    \
    struct Quick_##name {                                                                                              \
        static auto call(auto&&... arguments) { return quick::name(arguments...); }                                    \
    };                                                                                                                 \
    ROUTINE(quick_##name, name, Quick_##name)
// clang-format off
QUICK(fa) QUICK(fs) QUICK(fm) QUICK(fma) QUICK(fms) QUICK(fnms)
QUICK(fceq) QUICK(fcgt) QUICK(fcmeq) QUICK(fcmgt) QUICK(fi) QUICK(shufb)
QUICK(dfa) QUICK(dfs) QUICK(dfm) QUICK(dfma) QUICK(dfms) QUICK(dfnma) QUICK(dfnms)
// clang-format on

} // namespace cellar::spu
