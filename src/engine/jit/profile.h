// What the interpreter has seen of a program.
#pragma once

#include "engine/jit/guest.h"
#include "engine/pages.h"

#include <unordered_map>
#include <vector>

namespace cellar::jit {

struct Edge {
    u32 to;
    u32 count;
};

class Profile {
public:
    struct Site {
        /// How often control went on from here to the next instruction, and to the first other place that it went to.
        u32 passed;
        Edge first;
        /// The sum of the edges that lead here.
        u32 arrivals;
        /// Also counts arrivals from compiled code. Those stay out of the edges, whose ratios they would spoil.
        u32 heat;
        /// Its quick version would have been wrong.
        bool careful;
        /// How often a store has changed it after it was compiled.
        u8 rewrites;
    };

    explicit Profile(const Guest& guest) : guest_(guest), sites_(guest.memory_size / instruction_size) {}

    Site& at(u32 pc) const { return sites_[pc / instruction_size]; }

    void count(u32 from, u32 to) {
        if (u32& counter = edge(from, to); counter < saturated) {
            ++counter;
            ++at(to).arrivals;
        }
    }
    void count_at_least(u32 from, u32 to, u32 count) {
        if (u32& counter = edge(from, to); counter < count) {
            at(to).arrivals += count - counter;
            counter = count;
        }
    }

    /// The edges seen out of a branch, other than to the next instruction.
    std::vector<Edge> jumps_from(u32 pc) const;
    void clear();

private:
    static constexpr u32 saturated = 1 << 24;

    u32& edge(u32 from, u32 to) {
        Site& site = at(from);
        if (to == guest_.after(from))
            return site.passed;
        if (site.first.count == 0)
            site.first.to = to;
        return site.first.to == to ? site.first.count : other_edge(from, to);
    }
    u32& other_edge(u32 from, u32 to);

    const Guest& guest_;
    engine::SparseArray<Site> sites_;
    std::unordered_map<u32, std::vector<Edge>> other_edges_;
};

} // namespace cellar::jit
