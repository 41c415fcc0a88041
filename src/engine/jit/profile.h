// What the interpreter has seen of a program.
#pragma once

#include "engine/jit/guest.h"
#include "engine/pages.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

namespace cellar::jit {

struct Edge {
    u32 to;
    u32 count;
};

class Profile {
public:
    static constexpr u8 varies = UINT8_MAX;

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
        /// How many times running its often-constant operand has been the same, or `varies`.
        u8 repeats;
    };

    explicit Profile(const Guest& guest)
        : guest_(guest), sites_(guest.memory_size / instruction_size), operands_(guest.memory_size / instruction_size) {
    }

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

    void see_operand(u32 pc, Quad value) {
        u8& repeats = at(pc).repeats;
        if (repeats == varies)
            return;
        Quad& seen = operands_[pc / instruction_size];
        repeats = repeats && any(seen ^ value) ? varies : std::min(repeats + 1, varies - 1);
        seen = value;
    }
    /// The operand's value, if it has been seen often enough and never differed.
    std::optional<Quad> constant_operand(u32 pc) const {
        constexpr u8 enough = 16;
        const bool constant = at(pc).repeats >= enough && at(pc).repeats != varies;
        return constant ? std::optional(operands_[pc / instruction_size]) : std::nullopt;
    }
    /// Takes on trust that an operand is constant, unless it is known not to be.
    void assume_operand(u32 pc, Quad value) {
        see_operand(pc, value);
        at(pc).repeats = std::max<u8>(at(pc).repeats, varies - 1);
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
    engine::SparseArray<Quad> operands_;
    std::unordered_map<u32, std::vector<Edge>> other_edges_;
};

} // namespace cellar::jit
