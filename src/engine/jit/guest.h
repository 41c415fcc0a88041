// All that the JIT knows of an instruction set.
#pragma once

#include "isa/host_float.h"

#include <cellar/options.h>

#include <array>
#include <atomic>
#include <optional>
#include <span>
#include <string_view>

namespace cellar::jit {

inline constexpr u32 instruction_size = 4;
inline constexpr unsigned most_registers = 128;
inline constexpr int no_register = -1;

enum class Flow : u8 {
    next,
    jump,
    branch,
    jump_indirect,
    branch_indirect,
    outside, ///< only the interpreter runs it
};

enum class Lanes : u8 { none, single, double_ };

struct Instruction {
    /// The function in the guest's bitcode that runs it, of the type Routine in frame.h.
    std::string_view routine;
    /// Use the routine's "quick_" version, which is right only for ordinary operands.
    bool quick = false;
    Flow flow = Flow::next;
    u32 target = 0;
    /// Whether control comes to the next instruction later, as after a call.
    bool resumes = false;
    bool stores = false;
    int writes = no_register;
    std::array<int, 4> reads{no_register, no_register, no_register, no_register};
    /// The index in `reads` of an operand that seldom varies, and is worth compiling in if the profile says so.
    int often_constant = -1;
    std::optional<host::FloatMode> mode;
    /// Set for host arithmetic that passes on any infinity or NaN in its operands. Its result is "raw": it is right
    /// only if it is finite, and a single's zero may have the wrong sign.
    Lanes arithmetic = Lanes::none;
    /// Whether the sign of a zero operand is of no account to it.
    bool ignores_zero_sign = false;
};

/// A guest's memory, as a place to read code from.
struct Memory {
    static constexpr u32 page_size = 4096;

    // NOLINTNEXTLINE(google-explicit-constructor)
    Memory(const u8* bytes, const std::atomic<u8>* pages = nullptr) : bytes(bytes), pages(pages) {}

    bool is_readable(u32 address) const { return !pages || (pages[address / page_size] & 1); }
    /// Zero where nothing may be read.
    u32 stored_at(u32 pc) const { return is_readable(pc) ? load_as<u32>(bytes + pc) : 0; }

    const u8* bytes;
    /// A byte for each page, whose lowest bit says that it may be read. Null if all may.
    const std::atomic<u8>* pages;
};

struct Guest {
    std::string_view name;
    /// A power of two, at which addresses wrap.
    u64 memory_size;
    /// Instructions are stored in the guest's byte order.
    u32 (*word_of)(u32 stored);
    /// `variant` is the guest's own set of switches for code generation. `careful` rules out the quick version.
    Instruction (*describe)(u32 word, u32 pc, u32 variant, bool careful);
    std::span<const u8> avx2_bitcode;
    std::span<const u8> avx512_bitcode;
    /// Whether other cores see its stores at once. Its code then cannot be undone, and so must be exact, and its
    /// routines reach its registers themselves.
    bool shares_memory = false;

    std::span<const u8> bitcode(HostLevel level) const {
        return level == HostLevel::avx512 ? avx512_bitcode : avx2_bitcode;
    }
    Instruction instruction_at(Memory memory, u32 pc, u32 variant) const {
        return describe(word_of(memory.stored_at(pc)), pc, variant, false);
    }
    u32 after(u32 pc) const { return (pc + instruction_size) & (memory_size - 1); }
};

} // namespace cellar::jit
