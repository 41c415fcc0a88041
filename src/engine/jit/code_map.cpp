#include "engine/jit/code_map.h"

namespace cellar::jit {
namespace {

/// Calls visit(word index, mask) for the bits from `first` to `last` of an array of words.
void for_each_word(u32 first, u32 last, auto visit) {
    for (u32 word = first / 64; word <= last / 64; ++word) {
        const u64 from_first = word == first / 64 ? ~u64{0} << first % 64 : ~u64{0};
        visit(word, word == last / 64 ? from_first & ~u64{0} >> (63 - last % 64) : from_first);
    }
}

} // namespace

CodeMap::CodeMap(const Guest& guest)
    : entries_(guest.memory_size / instruction_size), worth_entering_(guest.memory_size / instruction_size),
      users_(guest.memory_size / instruction_size), lines_((guest.memory_size / line_size + 63) / 64) {}

bool CodeMap::has(const CompiledPointer& compiled) const { return std::ranges::count(installed_, compiled) > 0; }

void CodeMap::claim_entries(const Compiled& compiled) {
    for (const Block& block : compiled.region.blocks) {
        const Compiled*& entry = entries_[block.pc / instruction_size];
        if (block.entry && (!entry || entry->made_at < compiled.made_at)) {
            entry = &compiled;
            worth_entering_[block.pc / instruction_size] = !block.brief;
        }
    }
}

bool CodeMap::install(const CompiledPointer& compiled, Memory memory) {
    if (has(compiled)) {
        claim_entries(*compiled);
        return true;
    }
    // The lines are marked first: then either another thread's write sees the mark, or this sees the write.
    const Region& region = compiled->region;
    for (const Block& block : region.blocks)
        for_each_word(block.pc / line_size, block.last_pc() / line_size, [this](u32 word, u64 mask) {
            if ((lines_[word] & mask) != mask)
                lines_[word] |= mask;
        });
    if (!region.matches(memory))
        return false;
    for (const Block& block : region.blocks)
        for (u32 n = 0; n < block.stored.size(); ++n)
            ++users_[block.pc / instruction_size + n];
    lowest_ = std::min(lowest_, region.blocks.front().pc & ~15U);
    highest_ = std::max(highest_, region.blocks.back().last_pc());
    installed_.push_back(compiled);
    claim_entries(*compiled);

    // A region that has lost all its entries to newer ones is of no more use.
    for (std::size_t n = installed_.size(); n-- > 0;)
        if (std::ranges::none_of(installed_[n]->region.blocks,
                                 [&](const Block& block) { return at(block.pc) == installed_[n].get(); }))
            drop(n);
    return true;
}

void CodeMap::drop(std::size_t index) {
    for (const Block& block : installed_[index]->region.blocks) {
        if (at(block.pc) == installed_[index].get()) {
            entries_[block.pc / instruction_size] = nullptr;
            worth_entering_[block.pc / instruction_size] = false;
        }
        for (u32 n = 0; n < block.stored.size(); ++n)
            --users_[block.pc / instruction_size + n];
    }
    installed_.erase(installed_.begin() + static_cast<std::ptrdiff_t>(index));
}

void CodeMap::clear() {
    while (!installed_.empty())
        drop(installed_.size() - 1);
    lowest_ = UINT32_MAX;
    highest_ = 0;
    lines_.zero();
}

bool CodeMap::may_watch(std::span<const u32> addresses) const {
    u32 nearest = UINT32_MAX;
    for (const u32 address : addresses)
        nearest = std::min(nearest, address - lowest_);
    return nearest <= highest_ - lowest_;
}

void CodeMap::overwritten(u32 address, u32 size) {
    for_each_word(address / line_size, (address + size - 1) / line_size, [this](u32 word, u64 mask) {
        if (lines_[word] & mask)
            suspect_ = true;
    });
}

void CodeMap::drop_changed(Memory memory) {
    suspect_ = false;
    for (std::size_t n = installed_.size(); n-- > 0;) {
        if (!installed_[n]->region.matches(memory)) {
            drop(n);
            changed_ = true;
        }
    }
}

} // namespace cellar::jit
