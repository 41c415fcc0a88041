// The routines that every guest's bitcode holds, so that the translator needs to know no layout.
#pragma once

#include "engine/jit/frame.h"

// NOLINTBEGIN(misc-definitions-in-headers): each module of bitcode includes this once.
namespace cellar::jit {
extern "C" {

u32 frame_begin(Frame& frame, void* state, u8* memory, Transaction& transaction) {
    frame.state = state;
    frame.memory = memory;
    frame.transaction = &transaction;
    frame.outside = transaction.outside;
    frame.logged = transaction.logged;
    frame.doubt_bits = U32{};
    frame.doubt = false;
    frame.mode = transaction.mode;
    return transaction.pc;
}

i64 frame_budget(Frame& frame) { return frame.transaction->budget; }
bool frame_taken(Frame& frame) { return frame.taken; }
u32 frame_target(Frame& frame) { return frame.target; }

void frame_assume(Frame& frame, Quad actual, Quad assumed) { frame.doubt_bits |= actual ^ assumed; }

void frame_undo_store(Frame& frame) {
    const Transaction& transaction = *frame.transaction;
    --frame.logged;
    *reinterpret_cast<U8*>(frame.memory + transaction.addresses[frame.logged]) = transaction.overwritten[frame.logged];
}

void frame_use_mode(Frame& frame, u32 mode) {
    if (static_cast<u32>(frame.mode) != mode) [[unlikely]]
        host::set_mode(static_cast<host::FloatMode>(mode));
    frame.mode = static_cast<host::FloatMode>(mode);
}

/// The sums are of every raw result that nothing else has consumed.
void frame_end(Frame& frame, u32 pc, u32 from, i64 budget, U32 single_sum, U32 double_sum) {
    const U32 single_top = words(0x7f800000), double_top{0, 0x7ff00000, 0, 0x7ff00000};
    const U32 not_finite = ((single_sum & single_top) == single_top) | ((double_sum & double_top) == words(0x7ff00000));
    Transaction& transaction = *frame.transaction;
    transaction.budget = budget;
    transaction.pc = pc;
    transaction.from = from;
    transaction.logged = static_cast<u32>(frame.logged);
    transaction.doubt = frame.doubt | any(frame.doubt_bits | not_finite);
    transaction.mode = frame.mode;
}
}
} // namespace cellar::jit
// NOLINTEND(misc-definitions-in-headers)
