// Meanings of branches, traps, and the instructions on special registers.
#pragma once

#include "isa/ppu/integer.h"
#include "isa/ppu/table.h"

namespace cellar::ppu::meaning {

/// Calls `each` with 0 to count - 1, without a loop, so that compiled code names each register outright.
template <u32 count>
void unrolled(auto each) {
    [&]<u32... n>(std::integer_sequence<u32, n...>) { (each(n), ...); }(std::make_integer_sequence<u32, count>());
}

/// Bits of a branch's options.
inline constexpr u64 ignores_condition = 16, on_true = 8, ignores_count = 4, on_zero = 2;

inline void bc(auto& core, u32 word, u64 options, u64 bit, u64 target) {
    State& state = core.state();
    bool taken = (options & ignores_condition) || (state.condition[bit] != 0) == ((options & on_true) != 0);
    if (!(options & ignores_count))
        taken &= (as_signed(core, --state.ctr) == 0) == ((options & on_zero) != 0);
    if (word & link_bit)
        state.lr = core.pc() + 4;
    core.branch_if(taken, target & ~u64{3});
}
inline void b(auto& core, u32 word, u64 target) { bc(core, word, ignores_condition | ignores_count, 0, target); }
inline void bclr(auto& core, u32 word, u64 options, u64 bit) { bc(core, word, options, bit, core.state().lr); }
inline void bcctr(auto& core, u32 word, u64 options, u64 bit) { bc(core, word, options, bit, core.state().ctr); }
inline void sc(auto& core) { core.call_system(); }
inline void privileged(auto& core) { core.refuse_privileged(); }

template <class T>
void trap(auto& core, u64 conditions, u64 a, u64 b) {
    const T x = a, y = b;
    const std::make_unsigned_t<T> u = a, v = b;
    if (conditions & ((x < y) << 4 | (x > y) << 3 | (x == y) << 2 | (u < v) << 1 | (u > v)))
        core.trap();
}

template <u64 (*logic)(u64, u64)>
void on_condition(auto& core, u64 to, u64 a, u64 b) {
    auto& bits = core.state().condition;
    bits[to] = logic(bits[a], bits[b]) & 1;
}

inline void set_field(State& state, u64 field, u64 bits) {
    set_condition(state, field, bits & 8, bits & 4, bits & 2, bits & 1);
}

inline void mcrf(auto& core, u64 to, u64 from) {
    unrolled<4>([&](u32 n) { core.state().condition[4 * to + n] = core.state().condition[4 * from + n]; });
}
inline void mcrxr(auto& core, u64 to) {
    State& state = core.state();
    set_field(state, to, state.xer() >> 28);
    state.set_xer(state.byte_count);
}
/// As mfocrf, it reads only the field that its mask names.
inline u64 mfcr(auto& core, u32 word) {
    const u64 fields = word & 1 << 20 ? field('M', word) : 0xff;
    u32 bits = 0;
    unrolled<32>([&](u32 n) {
        if (fields & 0x80 >> n / 4)
            bits |= core.state().condition[n] << (31 - n);
    });
    return bits;
}
inline void mtcrf(auto& core, u64 fields, u64 bits) {
    unrolled<8>([&](u32 n) {
        if (fields & 0x80 >> n)
            set_field(core.state(), n, bits >> (28 - 4 * n));
    });
}

inline u64 mfspr(auto& core, u64 number) {
    const State& state = core.state();
    switch (number) {
    case special::xer:
        return state.xer();
    case special::lr:
        return state.lr;
    case special::ctr:
        return state.ctr;
    case special::vrsave:
        return state.vrsave;
    case special::time_base:
        return core.time_base();
    case special::time_base_upper:
        return core.time_base() >> 32;
    case special::version: // Linux answers for this one. It is a PS3's.
        return 0x00700501;
    default:
        core.refuse_privileged();
        return 0;
    }
}

inline void mtspr(auto& core, u64 number, u64 value) {
    State& state = core.state();
    if (number == special::xer)
        state.set_xer(value);
    else if (number == special::lr)
        state.lr = value;
    else if (number == special::ctr)
        state.ctr = value;
    else if (number == special::vrsave)
        state.vrsave = value;
    else
        core.refuse_privileged();
}

} // namespace cellar::ppu::meaning
