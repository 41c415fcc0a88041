// The loops of a region.
#pragma once

#include "engine/jit/region.h"

#include <set>

namespace cellar::jit {

struct Loops {
    /// For each block, its scope: the innermost loop around it that is worth moving registers in and out for. Scope 0
    /// is all that lies in no loop.
    std::vector<int> scope;
    int scope_count = 1;
    /// Pairs of block indexes. Every cycle holds one of these edges.
    std::set<std::pair<int, int>> back_edges;
};

/// Finds nested strongly connected components, so that loops with several entries count too.
Loops find_loops(const Region& region);

/// Makes an entry of each loop header, where a pause resumes, and of a block here and there outside the loops, where
/// one costs little and lets the interpreter and other regions hand over.
void add_entries(Region& region, const Loops& loops);

} // namespace cellar::jit
