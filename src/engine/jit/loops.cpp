#include "engine/jit/loops.h"

#include <llvm/ADT/GraphTraits.h>
#include <llvm/ADT/SCCIterator.h>

#include <algorithm>
#include <numeric>

namespace {

struct Node {
    std::vector<Node*> successors;
};

} // namespace

template <>
struct llvm::GraphTraits<Node*> {
    using NodeRef = Node*;
    using ChildIteratorType = std::vector<Node*>::iterator;
    static NodeRef getEntryNode(Node* root) { return root; }
    static ChildIteratorType child_begin(NodeRef node) { return node->successors.begin(); }
    static ChildIteratorType child_end(NodeRef node) { return node->successors.end(); }
};

namespace cellar::jit {
namespace {

/// An inner loop that usually runs fewer instructions than this before it ends shares the scope of the loop around it.
constexpr u64 work_for_own_scope = 120;

using Blocks = std::vector<int>;

class Finder {
public:
    explicit Finder(const Region& region) : region_(region) { loops.scope.resize(region.blocks.size()); }

    Loops loops;

    void search(const Blocks& blocks, int scope) {
        for (const Blocks& loop : cycles_among(blocks)) {
            const auto inside = [&](int block) { return std::ranges::binary_search(loop, block); };
            std::vector<u64> entered(region_.blocks.size());
            u64 work = 0, left = 0;
            for (int from = 0; from < std::ssize(region_.blocks); ++from) {
                for (const Edge& edge : region_.blocks[from].edges) {
                    const int to = region_.find(edge.to);
                    if (inside(from) && inside(to))
                        work += edge.count * region_.blocks[from].stored.size();
                    else if (inside(to))
                        entered[to] += edge.count;
                    else if (inside(from))
                        left += edge.count;
                }
            }
            // The header is where the loop is most often entered, or failing that its first block.
            const int header = *std::ranges::max_element(loop, {}, [&](int block) { return entered[block]; });
            const bool own_scope = scope == 0 || work >= work_for_own_scope * left;
            const int inner = own_scope ? loops.scope_count++ : scope;
            for (const int block : loop) {
                loops.scope[block] = inner;
                if (std::ranges::count(region_.blocks[block].edges, region_.blocks[header].pc, &Edge::to))
                    loops.back_edges.emplace(block, header);
            }
            search(loop, inner);
        }
    }

private:
    /// The cycles that remain without the back edges found so far, each in order of address.
    std::vector<Blocks> cycles_among(const Blocks& blocks) const {
        std::vector<Node> nodes(region_.blocks.size());
        Node root;
        for (const int from : blocks) {
            root.successors.push_back(&nodes[from]);
            for (const Edge& edge : region_.blocks[from].edges)
                if (const int to = region_.find(edge.to);
                    std::ranges::binary_search(blocks, to) && !loops.back_edges.contains({from, to}))
                    nodes[from].successors.push_back(&nodes[to]);
        }
        std::vector<Blocks> cycles;
        for (auto component = llvm::scc_begin(&root); !component.isAtEnd(); ++component) {
            if (!component.hasCycle())
                continue;
            Blocks& cycle = cycles.emplace_back();
            for (const Node* node : *component)
                cycle.push_back(static_cast<int>(node - nodes.data()));
            std::ranges::sort(cycle);
        }
        return cycles;
    }

    const Region& region_;
};

} // namespace

void add_entries(Region& region, const Loops& loops) {
    for (const auto& [from, header] : loops.back_edges)
        region.blocks[header].entry = true;
    constexpr std::size_t spacing = 24;
    std::size_t since_entry = 0;
    for (std::size_t n = 0; n < region.blocks.size(); ++n) {
        Block& block = region.blocks[n];
        block.entry |= loops.scope[n] == 0 && since_entry >= spacing;
        since_entry = (block.entry ? 0 : since_entry) + block.stored.size();
    }
}

Loops find_loops(const Region& region) {
    Blocks all(region.blocks.size());
    std::iota(all.begin(), all.end(), 0);
    Finder finder(region);
    finder.search(all, 0);
    return std::move(finder.loops);
}

} // namespace cellar::jit
