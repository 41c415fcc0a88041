// Checks the plans for random loops against the rules that they must keep.
#include "compiler/back/modulo.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace cellar::compiler {
namespace {

LoopGraph random_loop(std::mt19937& random) {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const int count = 2 + below(60);
    LoopGraph graph;
    for (int n = 0; n < count; ++n) {
        const bool last = n == count - 1, slow = !last && below(40) == 0;
        LoopGraph::Operation operation{{slow   ? 0
                                        : last ? 1
                                               : below(2),
                                        slow ? 13 : 2 + 2 * below(3), slow ? 7 : 0},
                                       last || below(8) == 0};
        for (int k = below(3); k > 0; --k)
            operation.uses.push_back(n > 0 && below(6) ? LoopGraph::Use{below(n), 0}
                                                       : LoopGraph::Use{below(count - 1), 1});
        if (operation.pinned && !last)
            graph.orders.push_back({n, count - 1, 0, 0});
        graph.operations.push_back(operation);
    }
    return graph;
}

/// The operation of the graph whose value a use finally reads, through any moves.
LoopGraph::Use origin(const LoopPlan& plan, int count, LoopGraph::Use use) {
    while (use.producer >= count) {
        const LoopGraph::Use moved = plan.operations[use.producer].uses[0];
        use = {moved.producer, use.rounds + moved.rounds};
    }
    return use;
}

TEST(ModuloSchedule, KeepsEveryDependenceAndSharesNoSlot) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp)
    int planned = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const LoopGraph graph = random_loop(random);
        const auto count = static_cast<int>(graph.operations.size());
        const std::optional<LoopPlan> plan = plan_loop(graph, {.registers = 100, .growth = 400, .rounds = 16});
        if (!plan)
            continue;
        ++planned;
        SCOPED_TRACE(trial);
        EXPECT_EQ(plan->order().back(), count - 1);
        std::set<std::pair<int, int>> slots;
        for (const auto [n, operation] : enumerate(plan->operations)) {
            const int time = -plan->before_end[n];
            EXPECT_TRUE(!operation.pinned || plan->ahead(n) == 0);
            for (int cycle = 0; cycle < std::max(operation.timing.hold, 1); ++cycle)
                for (const int pipe : {0, 1})
                    if (operation.timing.hold || pipe == operation.timing.pipe)
                        EXPECT_TRUE(
                            slots.emplace((time + cycle + 1000 * plan->interval) % plan->interval, pipe).second);
            for (const auto [k, use] : enumerate(operation.uses)) {
                const int age = time + use.rounds * plan->interval + plan->before_end[use.producer];
                EXPECT_GE(age, plan->operations[use.producer].timing.latency);
                EXPECT_LE(age, plan->copies * plan->interval);
                if (static_cast<int>(n) < count)
                    EXPECT_EQ(origin(*plan, count, use), graph.operations[n].uses[k]);
            }
        }
    }
    EXPECT_GT(planned, 280);
}

} // namespace
} // namespace cellar::compiler
