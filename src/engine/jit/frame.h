// What compiled code and the runner share. Part of this is compiled to bitcode and inlined into every region.
//
// Compiled code runs as a transaction. It assumes that nothing unusual happens, notes any doubt without branching, and
// logs what its stores overwrite. If it ends in doubt, the runner puts everything back and has the interpreter do that
// stretch again. So extreme floats, halts and stores into code cost compiled code almost nothing, and need no signals.
// A guest that shares its memory runs in the same frame, but logs nothing; its doubt only ends the transaction.
#pragma once

#include "isa/host_float.h"

namespace cellar::jit {

/// In instructions. A region checks its budget only in loops, so it can overrun by its own length.
inline constexpr i64 longest_region = 4096;
inline constexpr i64 longest_transaction = 1 << 15;

inline constexpr u32 no_branch = UINT32_MAX;

struct Transaction {
    i64 budget;
    /// Where to go on, and the branch that led out of the region, if one did.
    u32 pc;
    u32 from;
    u32 logged;
    bool doubt;
    host::FloatMode mode;
    /// For the routines of a guest that shares its memory.
    void* outside;

    alignas(64) u32 addresses[longest_transaction + longest_region];
    U8 overwritten[longest_transaction + longest_region];
};

/// `state` starts with the guest's registers, as quadwords.
using RegionFunction = void(void* state, u8* memory, Transaction* transaction);

/// A region's local variables.
struct Frame {
    void* state;
    u8* memory;
    Transaction* transaction;
    void* outside;
    u64 logged;
    U32 doubt_bits;
    bool doubt;
    host::FloatMode mode;
    bool taken;
    u32 target;

    void store(u32 address, U8 value) {
        transaction->addresses[logged] = address;
        transaction->overwritten[logged++] = *reinterpret_cast<U8*>(memory + address);
        *reinterpret_cast<U8*>(memory + address) = value;
    }
};

/// Takes the registers that Instruction::reads names, and returns the one that it writes.
using Routine = Quad(Frame& frame, Quad, Quad, Quad, Quad, u32 word, u32 pc, u32 variant);

} // namespace cellar::jit
