#include "engine/jit/region.h"

#include "engine/jit/frame.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <map>
#include <queue>
#include <set>

namespace cellar::jit {
namespace {

static_assert(region_limit <= longest_region);

/// Code that keeps rewriting itself is left to the interpreter.
constexpr u8 too_many_rewrites = 8;

class Grower {
public:
    Grower(const Guest& guest, u32 variant, Memory memory, const Profile& profile, const Coverage& covered, bool whole)
        : guest_(guest), variant_(variant), memory_(memory), profile_(profile), covered_(covered), whole_(whole) {}

    /// Whether it left out something that it wanted.
    bool full = false;

    Region grow(u32 seed) {
        want(seed);
        for (std::size_t repeated = 0; !wanted_.empty();) {
            const Wanted next = wanted_.top();
            wanted_.pop();
            const bool room =
                taken_.size() < region_limit && (next.fresh || next.pc == seed || may_repeat(next.pc, repeated));
            full |= !room;
            // What there is no room for may still lie inside a run that was taken.
            const std::size_t before = taken_.size();
            if (leaders_.insert(next.pc).second && room)
                take_run(next.pc);
            repeated += next.fresh ? 0 : taken_.size() - before;
        }
        Region region{&guest_, variant_, seed};
        if (taken_.contains(seed))
            split_into_blocks(region);
        return region;
    }

private:
    struct Taken {
        u32 stored;
        Instruction instruction;
    };

    /// Code that is not yet compiled comes first, and what is much colder than the seed last. Among the rest the search
    /// is depth first, which takes whole functions.
    struct Wanted {
        bool fresh;
        bool warm;
        u32 order;
        u32 pc;
        auto operator<=>(const Wanted&) const = default;
    };

    /// A region that cannot hold everything repeats other regions only until it can hand over to one.
    bool may_repeat(u32 pc, std::size_t repeated) const {
        return whole_ || (covered_(pc) != Covered::entry && repeated < region_limit / 10);
    }

    /// A return is followed last, so that the function is finished first.
    bool follows_call(u32 pc) const {
        pc = (pc - instruction_size) & (guest_.memory_size - 1);
        return guest_.instruction_at(memory_, pc, variant_).resumes;
    }

    bool was_run(u32 branch) const { return profile_.at(branch).passed || profile_.at(branch).first.count; }

    /// A large program also gets the first run of each path not yet taken, ranked with the branch to it. Many are taken
    /// sooner or later, and such a program is too large to compile again each time.
    void want(u32 pc, std::optional<u32> branch = {}, bool last = false) {
        const Profile::Site& site = profile_.at(branch.value_or(pc));
        const u32 heat = branch ? site.passed + site.first.count : std::max(site.heat, site.arrivals);
        seed_heat_ = seed_heat_ ? seed_heat_ : std::max(heat, 1U);
        wanted_.push({covered_(pc) == Covered::no, u64{heat} * 64 >= seed_heat_, last ? 0 : ++order_, pc});
    }

    std::vector<Edge> edges_of(u32 pc, const Instruction& instruction) const {
        const Edge passed{guest_.after(pc), profile_.at(pc).passed};
        std::vector<Edge> edges = profile_.jumps_from(pc);
        if (instruction.flow == Flow::jump || instruction.flow == Flow::branch) {
            // Other targets belong to code that was here before.
            std::erase_if(edges, [&](const Edge& edge) { return edge.to != instruction.target; });
            if (edges.empty() && instruction.target != passed.to)
                edges.push_back({instruction.target, 0});
        }
        const bool conditional = instruction.flow == Flow::branch || instruction.flow == Flow::branch_indirect;
        if (conditional || (instruction.flow == Flow::jump ? edges.empty() : passed.count > 0))
            edges.push_back(passed);
        std::ranges::sort(edges, {}, &Edge::to);
        return edges;
    }

    /// Takes instructions up to the next branch.
    void take_run(u32 pc) {
        for (; !taken_.contains(pc) && taken_.size() < region_limit; pc = guest_.after(pc)) {
            const u32 stored = memory_.stored_at(pc);
            const Instruction instruction = guest_.describe(guest_.word_of(stored), pc, variant_, false);
            if (profile_.at(pc).rewrites >= too_many_rewrites)
                return;
            if (instruction.resumes && profile_.at(guest_.after(pc)).arrivals)
                want(guest_.after(pc));
            if (instruction.flow == Flow::outside)
                return;
            taken_.emplace(pc, Taken{stored, instruction});
            if (instruction.flow != Flow::next) {
                for (const Edge& edge : edges_of(pc, instruction))
                    if (edge.count && instruction.flow >= Flow::jump_indirect && follows_call(edge.to))
                        want(edge.to, {}, true);
                    else if (edge.count || instruction.flow == Flow::jump)
                        want(edge.to);
                    else if (!whole_ && was_run(pc))
                        want(edge.to, pc);
                    else
                        wanted_cold_.push_back(edge.to);
                return;
            }
        }
    }

    void split_into_blocks(Region& region) {
        leaders_.insert(wanted_cold_.begin(), wanted_cold_.end());
        std::map<u32, u32> from_inside;
        u32 count = 0;
        bool open = false;
        for (const auto& [pc, taken] : taken_) {
            if (!open) {
                const bool fallen_into =
                    !region.blocks.empty() && region.blocks.back().last_pc() + instruction_size == pc;
                count = (fallen_into ? count : 0) + profile_.at(pc).arrivals;
                region.blocks.push_back({pc});
            }
            Block& block = region.blocks.back();
            block.stored.push_back(taken.stored);
            const std::optional<Quad> constant = profile_.constant_operand(pc);
            if (constant && taken.instruction.often_constant >= 0)
                region.assumptions.push_back({pc, std::bit_cast<std::array<u32, 4>>(*constant)});
            if (taken.instruction.quick && profile_.at(pc).careful)
                region.careful.push_back(pc);
            const u32 next = guest_.after(pc);
            open = taken.instruction.flow == Flow::next && next && taken_.contains(next) && !leaders_.contains(next);
            if (taken.instruction.flow != Flow::next) {
                block.edges = edges_of(pc, taken.instruction);
                for (const Edge& edge : block.edges)
                    from_inside[edge.to] += edge.count;
                count = 0;
            } else if (!open) {
                block.edges = {{next, std::max(count, 1U)}};
            }
        }
        for (Block& block : region.blocks)
            block.entry = block.pc == region.seed || profile_.at(block.pc).arrivals > from_inside[block.pc];
    }

    const Guest& guest_;
    u32 variant_;
    Memory memory_;
    const Profile& profile_;
    const Coverage& covered_;
    bool whole_;
    std::priority_queue<Wanted> wanted_;
    u32 order_ = 0;
    u32 seed_heat_ = 0;
    /// Targets of edges never taken. They join the region only if something else leads to them.
    std::vector<u32> wanted_cold_;
    std::set<u32> leaders_;
    std::map<u32, Taken> taken_;
};

} // namespace

int Region::find(u32 pc) const {
    const auto block = std::ranges::lower_bound(blocks, pc, {}, &Block::pc);
    return block != blocks.end() && block->pc == pc ? static_cast<int>(block - blocks.begin()) : -1;
}

const u32* Region::stored_at(u32 pc) const {
    const auto after = std::ranges::upper_bound(blocks, pc, {}, &Block::pc);
    if (after == blocks.begin() || pc > after[-1].last_pc())
        return nullptr;
    return &after[-1].stored[(pc - after[-1].pc) / instruction_size];
}

const Assumption* Region::assumption_at(u32 pc) const {
    const auto found = std::ranges::lower_bound(assumptions, pc, {}, &Assumption::pc);
    return found != assumptions.end() && found->pc == pc ? &*found : nullptr;
}

std::size_t Region::instruction_count() const {
    std::size_t count = 0;
    for (const Block& block : blocks)
        count += block.stored.size();
    return count;
}

Instruction Region::instruction(const Block& block, std::size_t index) const {
    const u32 pc = block.pc + static_cast<u32>(index) * instruction_size;
    return guest->describe(guest->word_of(block.stored[index]), pc, variant, std::ranges::binary_search(careful, pc));
}

bool Region::matches(Memory memory) const {
    return std::ranges::all_of(blocks, [memory](const Block& block) {
        for (u32 page = block.pc / Memory::page_size; memory.pages && page <= block.last_pc() / Memory::page_size;
             ++page)
            if (!memory.is_readable(page * Memory::page_size))
                return false;
        return std::memcmp(block.stored.data(), memory.bytes + block.pc, block.size()) == 0;
    });
}

u64 Region::shape() const {
    std::vector<u32> words = careful;
    words.push_back(variant);
    for (const Assumption& assumption : assumptions) {
        words.push_back(assumption.pc);
        words.insert(words.end(), assumption.value.begin(), assumption.value.end());
    }
    for (const Block& block : blocks) {
        words.push_back(block.pc | block.entry);
        words.insert(words.end(), block.stored.begin(), block.stored.end());
        for (const Edge& edge : block.edges)
            words.push_back(edge.to);
    }
    return llvm::xxh3_64bits({reinterpret_cast<const u8*>(words.data()), words.size() * sizeof(u32)});
}

Region grow_region(const Guest& guest, u32 variant, Memory memory, const Profile& profile, const Coverage& covered,
                   u32 seed) {
    // Where all that is connected fits, one region can replace the others.
    Grower whole(guest, variant, memory, profile, covered, true);
    Region region = whole.grow(seed);
    if (!whole.full)
        return region;
    // A part would only take the entry away from a region that may be larger.
    return covered(seed) == Covered::entry ? Region{}
                                           : Grower(guest, variant, memory, profile, covered, false).grow(seed);
}

void learn(Profile& profile, const Region& region) {
    for (const u32 pc : region.careful)
        profile.at(pc).careful = true;
    for (const Assumption& assumption : region.assumptions)
        profile.assume_operand(assumption.pc, std::bit_cast<Quad>(assumption.value));
    for (const Block& block : region.blocks)
        if (region.instruction(block, block.stored.size() - 1).flow != Flow::next)
            for (const Edge& edge : block.edges)
                profile.count_at_least(block.last_pc(), edge.to, edge.count);
}

bool is_brief(const Region& region, const Block& entry) {
    constexpr std::size_t brief = 16;
    const auto ends_soon = [&](const auto& self, const Block& block, std::size_t length) -> bool {
        length += block.stored.size();
        return length < brief && std::ranges::all_of(
                                     block.edges,
                                     [&](const Edge& edge) {
                                         const int to = region.find(edge.to);
                                         return to < 0 || self(self, region.blocks[to], length);
                                     });
    };
    return ends_soon(ends_soon, entry, 0);
}

bool is_disproved(const Profile& profile, const Region& region) {
    for (const Assumption& assumption : region.assumptions)
        if (profile.at(assumption.pc).repeats == Profile::varies)
            return true;
    for (const Block& block : region.blocks)
        for (u32 n = 0; n < block.stored.size(); ++n)
            if (profile.at(block.pc + n * instruction_size).careful && region.instruction(block, n).quick)
                return true;
    return false;
}

} // namespace cellar::jit
