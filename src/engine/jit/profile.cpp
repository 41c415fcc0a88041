#include "engine/jit/profile.h"

#include <algorithm>

namespace cellar::jit {

u32& Profile::other_edge(u32 from, u32 to) {
    constexpr std::size_t most_targets = 512;
    std::vector<Edge>& edges = other_edges_[from];
    auto found = std::ranges::find(edges, to, &Edge::to);
    if (found == edges.end()) {
        if (edges.size() == most_targets)
            edges.pop_back();
        return edges.emplace_back(to, 0).count;
    }
    // Frequent targets drift to the front.
    if (found != edges.begin() && found->count > found[-1].count) {
        std::iter_swap(found, found - 1);
        --found;
    }
    return found->count;
}

std::vector<Edge> Profile::jumps_from(u32 pc) const {
    std::vector<Edge> edges;
    if (const auto others = other_edges_.find(pc); others != other_edges_.end())
        edges = others->second;
    if (at(pc).first.count)
        edges.push_back(at(pc).first);
    return edges;
}

void Profile::clear() {
    sites_.zero();
    other_edges_.clear();
}

} // namespace cellar::jit
