// Which compiled regions one core is using, and which of its memory they depend on.
#pragma once

#include "engine/jit/compiled.h"

#include <atomic>

namespace cellar::jit {

class CodeMap {
public:
    explicit CodeMap(const Guest& guest);

    /// The region to run from this address, if any.
    const Compiled* at(u32 pc) const { return entries_[pc / instruction_size]; }
    /// Whether there is one, and the interpreter would not be quicker.
    bool worth_entering(u32 pc) const { return worth_entering_[pc / instruction_size]; }
    const std::vector<CompiledPointer>& installed() const { return installed_; }
    bool has(const CompiledPointer& compiled) const;

    /// Does nothing, and returns false, if the memory does not hold the region's code.
    bool install(const CompiledPointer& compiled, Memory memory);
    void clear();

    /// Whether an installed region holds the instruction at this address.
    bool watches(u32 address) const { return users_[address / instruction_size] != 0; }
    /// Whether it watches any of the four in this quadword.
    bool may_hold(u32 address) const { return load_as<u64>(&users_[address / instruction_size]) != 0; }
    /// Whether any of these addresses lies between the first instruction watched and the last.
    bool may_watch(std::span<const u32> addresses) const;

    /// Whether a write has ever made it drop a region.
    bool has_changed() const { return changed_; }
    /// Notes a write that may have changed code. Any thread may call this; others than the core's must fence first.
    void overwritten(u32 address, u32 size);
    void suspect_everything() { suspect_ = true; }
    /// Drops the regions that such writes have changed.
    void refresh(Memory memory) {
        if (suspect_.load(std::memory_order_acquire)) [[unlikely]]
            drop_changed(memory);
    }

private:
    static constexpr u32 line_size = 128;

    void drop_changed(Memory memory);
    void drop(std::size_t index);
    void claim_entries(const Compiled& compiled);

    engine::SparseArray<const Compiled*> entries_;
    engine::SparseArray<bool> worth_entering_;
    /// For each instruction, how many installed regions hold it.
    engine::SparseArray<u16> users_;
    std::vector<CompiledPointer> installed_;
    u32 lowest_ = UINT32_MAX;
    u32 highest_ = 0;
    bool changed_ = false;
    /// A bit for each line that has held compiled code, for other threads to test.
    engine::SparseArray<std::atomic<u64>> lines_;
    std::atomic<bool> suspect_ = false;
};

} // namespace cellar::jit
