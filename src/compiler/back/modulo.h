// Modulo scheduling: a time for each operation of a loop, such that rounds can start a fixed interval apart.
//
// Times are counted back from the branch that ends a round. Whatever has an effect lies in the last interval, so the
// earlier stages only compute, and do no harm when they run for a round that never comes. A loop then needs no count of
// its rounds and no epilogue.
#pragma once

#include "compiler/back/core.h"

namespace cellar::compiler {

struct LoopGraph {
    struct Use {
        int producer;
        int rounds; ///< 1 if the value is the previous round's

        bool operator==(const Use&) const = default;
    };
    struct Operation {
        Timing timing;
        bool pinned = false; ///< to the last interval
        SmallVector<Use, 3> uses;
    };
    /// `to`, that many rounds later, issues at least `cycles` after `from`.
    struct Order {
        int from, to, cycles, rounds;
    };

    /// In the program's order. The last is the branch back.
    std::vector<Operation> operations;
    /// Besides those that the uses imply.
    std::vector<Order> orders;
};

struct LoopPlan {
    int interval = 0;
    /// How many times the kernel is written out, so that a value can live that many intervals in one register.
    int copies = 1;
    /// Those of the graph, then moves that let values live longer still.
    std::vector<LoopGraph::Operation> operations;
    /// For each operation, the cycles by which it precedes its round's last branch.
    std::vector<int> before_end;

    /// How many rounds ahead of the last stage an operation runs.
    int ahead(int operation) const { return before_end[operation] / interval; }
    /// The operations in the order of the kernel.
    std::vector<int> order() const;
};

struct LoopLimits {
    int registers; ///< for the values that the loop makes
    int growth;    ///< in instructions
    double rounds; ///< expected
};

std::optional<LoopPlan> plan_loop(const LoopGraph& graph, const LoopLimits& limits);

} // namespace cellar::compiler
