// What a PowerPC program can see of its processor. Each register is kept in the form that is quickest to work on.
#pragma once

#include "isa/vector.h"

namespace cellar::ppu {

/// The FPSCR's bits that describe only the latest result are worked out when asked for, from this.
struct LatestFloat {
    u64 a, b, c;
    /// A FloatOp, or 0 if the FPSCR is up to date.
    u8 operation;
    /// The condition code that a later comparison has set, or 0.
    u8 comparison;
};

struct State {
    std::array<u64, 32> gpr;
    /// The bits of doubles.
    std::array<u64, 32> fpr;
    /// With their bytes reversed; see vector.h.
    std::array<Quad, 32> vr;
    /// Any bit set is the VSCR's SAT.
    Quad saturated;
    u64 lr;
    u64 ctr;
    /// A byte for each bit of the condition register, from the left.
    std::array<u8, 32> condition;
    u8 so, ov, ca;
    /// The XER's count for string instructions.
    u8 byte_count;
    bool non_java;
    u32 vrsave;
    u32 partial_fpscr;
    LatestFloat latest;

    // While the core does not run, these give the registers as the architecture lays them out.

    u32 cr() const {
        u32 bits = 0;
        for (const u8 bit : condition)
            bits = bits << 1 | bit;
        return bits;
    }
    void set_cr(u32 bits) {
        for (unsigned n = 0; n < 32; ++n)
            condition[n] = bits >> (31 - n) & 1;
    }
    u32 xer() const { return u32{so} << 31 | ov << 30 | ca << 29 | byte_count; }
    void set_xer(u32 bits) {
        so = bits >> 31, ov = bits >> 30 & 1, ca = bits >> 29 & 1;
        byte_count = bits & 127;
    }
    u32 vscr() const { return non_java << 16 | any(saturated); }
    void set_vscr(u32 bits) {
        non_java = bits >> 16 & 1;
        saturated = words(bits & 1);
    }
    u32 fpscr() const;
    void set_fpscr(u32 bits);
};

} // namespace cellar::ppu
