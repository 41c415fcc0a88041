// Meanings of loads, stores, branches, and the instructions that reach outside the core.
#pragma once

#include "isa/spu/state.h"

namespace cellar::spu::meaning {

inline U8 lqa(auto& core, u32 i) { return reverse(core.load(i & quad_mask)); }
inline U8 lqr(auto& core, u32 i) { return lqa(core, i); }
inline U8 lqd(auto& core, U32 a, u32 i) { return lqa(core, preferred(a) + i); }
inline U8 lqx(auto& core, U32 a, U32 b) { return lqa(core, preferred(a) + preferred(b)); }
inline void stqa(auto& core, U8 t, u32 i) { core.store(i & quad_mask, reverse(t)); }
inline void stqr(auto& core, U8 t, u32 i) { stqa(core, t, i); }
inline void stqd(auto& core, U8 t, U32 a, u32 i) { stqa(core, t, preferred(a) + i); }
inline void stqx(auto& core, U8 t, U32 a, U32 b) { stqa(core, t, preferred(a) + preferred(b)); }

inline void heqi(auto& core, U32 a, u32 i) { core.halt_if(preferred(a) == i); }
inline void hgti(auto& core, U32 a, u32 i) { core.halt_if(static_cast<i32>(preferred(a)) > static_cast<i32>(i)); }
inline void hlgti(auto& core, U32 a, u32 i) { core.halt_if(preferred(a) > i); }
inline void heq(auto& core, U32 a, U32 b) { heqi(core, a, preferred(b)); }
inline void hgt(auto& core, U32 a, U32 b) { hgti(core, a, preferred(b)); }
inline void hlgt(auto& core, U32 a, U32 b) { hlgti(core, a, preferred(b)); }

inline U32 link(auto& core) { return in_preferred((core.pc() + 4) & pc_mask); }
inline u32 preferred_half(U32 x) { return preferred(x) & 0xffff; }

inline void br(auto& core, u32 i) { core.branch_if(true, i); }
inline void bra(auto& core, u32 i) { br(core, i); }
inline U32 brsl(auto& core, u32 i) {
    br(core, i);
    return link(core);
}
inline U32 brasl(auto& core, u32 i) { return brsl(core, i); }
inline void brz(auto& core, U32 t, u32 i) { core.branch_if(preferred(t) == 0, i); }
inline void brnz(auto& core, U32 t, u32 i) { core.branch_if(preferred(t) != 0, i); }
inline void brhz(auto& core, U32 t, u32 i) { core.branch_if(preferred_half(t) == 0, i); }
inline void brhnz(auto& core, U32 t, u32 i) { core.branch_if(preferred_half(t) != 0, i); }

/// A taken indirect branch may also turn interrupts on or off.
inline void branch_indirect(auto& core, bool taken, u32 target, u32 word) {
    core.branch_if(taken, target & pc_mask);
    if (taken && (word & (enable_bit | disable_bit)))
        core.enable_interrupts((word & enable_bit) != 0);
}
inline void bi(auto& core, U32 a, u32 word) { branch_indirect(core, true, preferred(a), word); }
inline U32 bisl(auto& core, U32 a, u32 word) {
    bi(core, a, word);
    return link(core);
}
inline U32 bisled(auto& core, U32 a, u32 word) {
    branch_indirect(core, core.event_waits(), preferred(a), word);
    return link(core);
}
inline void iret(auto& core, u32 word) { branch_indirect(core, true, core.state().srr0, word); }
inline void biz(auto& core, U32 t, U32 a, u32 w) { branch_indirect(core, preferred(t) == 0, preferred(a), w); }
inline void binz(auto& core, U32 t, U32 a, u32 w) { branch_indirect(core, preferred(t) != 0, preferred(a), w); }
inline void bihz(auto& core, U32 t, U32 a, u32 w) { branch_indirect(core, preferred_half(t) == 0, preferred(a), w); }
inline void bihnz(auto& core, U32 t, U32 a, u32 w) { branch_indirect(core, preferred_half(t) != 0, preferred(a), w); }

inline void hbr(auto& core, U32 a, u32 word) {
    if (!(word & prefetch_bit))
        core.hint(hinted_branch(Format::hint_register, word, core.pc()), preferred(a) & pc_mask);
}
inline void hbra(auto& core, u32 i, u32 word) { core.hint(hinted_branch(Format::hint_absolute, word, core.pc()), i); }
inline void hbrr(auto& core, u32 i, u32 word) { hbra(core, i, word); }

inline void stop(auto& core, u32 i) { core.stop(i); }
inline void stopd(auto& core) { core.stop(0x3fff); }
inline void nop() {}
inline void lnop() {}
inline void sync(auto& core) { core.synchronize(); }
inline void dsync(auto& core) { core.synchronize(); }
// The Cell has no special registers.
inline U32 mfspr() { return U32{}; }
inline void mtspr() {}

inline U32 rdch(auto& core, u32 channel) { return in_preferred(core.read_channel(channel)); }
inline U32 rchcnt(auto& core, u32 channel) { return in_preferred(core.count_channel(channel)); }
inline void wrch(auto& core, u32 channel, U32 t) { core.write_channel(channel, preferred(t)); }

} // namespace cellar::spu::meaning
