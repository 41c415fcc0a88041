// A region: the blocks that are compiled into one host function.
//
// It follows whatever the program has been seen to do, across calls, returns and jump tables, and has many entries.
#pragma once

#include "engine/jit/profile.h"

#include <functional>

namespace cellar::jit {

struct Block {
    u32 pc = 0;
    /// As they lie in the guest's memory.
    std::vector<u32> stored;
    /// For an indirect branch, the targets seen; otherwise all of them. They may lead out of the region.
    std::vector<Edge> edges;
    bool entry = false;
    /// See is_brief.
    bool brief = false;

    u32 size() const { return static_cast<u32>(stored.size()) * instruction_size; }
    u32 last_pc() const { return pc + size() - instruction_size; }
};

/// An instruction whose often-constant operand is taken to have this value.
struct Assumption {
    u32 pc;
    std::array<u32, 4> value;
};

struct Region {
    const Guest* guest = nullptr;
    u32 variant = 0;
    /// The entry that it was grown from, by which the disk cache knows it.
    u32 seed = 0;
    /// All in order of address.
    std::vector<Block> blocks;
    std::vector<u32> careful;
    std::vector<Assumption> assumptions;

    /// The index of the block that starts there, or -1.
    int find(u32 pc) const;
    /// The instruction that it has for this address, or null.
    const u32* stored_at(u32 pc) const;
    const Assumption* assumption_at(u32 pc) const;
    std::size_t instruction_count() const;
    Instruction instruction(const Block& block, std::size_t index) const;
    /// Whether that memory holds the code that the region was made from.
    bool matches(Memory memory) const;
    /// A hash of all but the counts.
    u64 shape() const;
};

/// The most instructions that grow_region takes.
inline constexpr std::size_t region_limit = 3000;

/// How the instruction at an address lies in the regions that there are already.
enum class Covered : u8 { no, inside, entry };
using Coverage = std::function<Covered(u32 pc)>;

/// Grows a region from `seed` along the profile's edges. It is empty if `seed` cannot be compiled.
Region grow_region(const Guest& guest, u32 variant, Memory memory, const Profile& profile, const Coverage& covered,
                   u32 seed);

/// Whether every path from this entry leaves the region in less time than it takes to start a transaction.
bool is_brief(const Region& region, const Block& entry);

/// Teaches a profile what was known when a region was made.
void learn(Profile& profile, const Region& region);
/// Whether the region takes for granted something that the profile has since seen to be false.
bool is_disproved(const Profile& profile, const Region& region);

} // namespace cellar::jit
