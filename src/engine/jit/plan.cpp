#include "engine/jit/plan.h"

#include <ranges>

namespace cellar::jit {
namespace {

/// How a block treats the values that arrive in it.
struct Summary {
    Registers read;
    Registers written;
    /// Read by anything but arithmetic on singles, and on doubles.
    std::array<Registers, 2> read_otherwise;
    /// Block indexes, with -1 for the world outside.
    std::vector<int> successors;
};

struct Scope {
    Registers written;
    std::set<host::FloatMode> modes;
    std::size_t instructions = 0;
    std::size_t ways_out = 0;
    std::size_t most_stale = 0;

    /// Whether to leave stores to the ways out. With many of those, the code would be mostly stores.
    bool lazy() const { return ways_out * most_stale <= 2 * instructions + 200; }
};

class Planner {
public:
    explicit Planner(const Region& region) : region_(region), summaries_(region.blocks.size()) {
        plan.blocks.resize(region.blocks.size());
        plan.loops = find_loops(region);
        scopes_.resize(plan.loops.scope_count);
        for (const int n : indexes())
            summarise(n);
        solve(&BlockPlan::live, [&](int /*from*/, int to) { return to < 0 ? ~Registers() : plan.blocks[to].live; });
        solve(&BlockPlan::held,
              [&](int from, int to) { return same_scope(from, to) ? plan.blocks[to].held : Registers(); });
        for (const int n : indexes())
            measure(n);
        for (const int n : indexes())
            decide(n);
        for (const int n : indexes())
            decide_flush(n);
    }

    Plan plan;

private:
    std::ranges::iota_view<int, int> indexes() const { return {0, static_cast<int>(region_.blocks.size())}; }
    Scope& scope_of(int n) { return scopes_[plan.loops.scope[n]]; }
    bool same_scope(int from, int to) const { return to >= 0 && plan.loops.scope[to] == plan.loops.scope[from]; }

    void summarise(int n) {
        const Block& block = region_.blocks[n];
        BlockPlan& planned = plan.blocks[n];
        Summary& summary = summaries_[n];
        for (std::size_t index = 0; index < block.stored.size(); ++index) {
            const Instruction& instruction = planned.instructions.emplace_back(region_.instruction(block, index));
            for (const int source : instruction.reads) {
                if (source == no_register || summary.written[source])
                    continue;
                summary.read.set(source);
                for (const Lanes lanes : {Lanes::single, Lanes::double_})
                    if (instruction.arithmetic != lanes)
                        summary.read_otherwise[index_of(lanes)].set(source);
            }
            if (instruction.writes != no_register)
                summary.written.set(instruction.writes);
            if (instruction.mode)
                scope_of(n).modes.insert(*instruction.mode);
        }
        for (const Edge& edge : block.edges)
            summary.successors.push_back(region_.find(edge.to));
        const Flow flow = planned.instructions.back().flow;
        planned.open_ended = flow == Flow::jump_indirect || flow == Flow::branch_indirect;
        if (planned.open_ended)
            summary.successors.push_back(-1);
        scope_of(n).written |= summary.written;
        scope_of(n).instructions += block.stored.size();
    }

    /// Backward liveness, where `along` says what an edge needs.
    void solve(Registers BlockPlan::* set, auto along) {
        for (bool changed = true; changed;) {
            changed = false;
            for (const int n : indexes() | std::views::reverse) {
                Registers after;
                for (const int to : summaries_[n].successors)
                    after |= along(n, to);
                const Registers before = summaries_[n].read | (after & ~summaries_[n].written);
                changed |= before != plan.blocks[n].*set;
                plan.blocks[n].*set = before;
            }
        }
    }

    void measure(int n) {
        Scope& scope = scope_of(n);
        scope.most_stale = std::max(scope.most_stale, (plan.blocks[n].held & scope.written).count());
        for (const int to : summaries_[n].successors)
            scope.ways_out += !same_scope(n, to) || plan.loops.back_edges.contains({n, to});
    }

    void decide(int n) {
        BlockPlan& planned = plan.blocks[n];
        const Scope& scope = scope_of(n);
        if (plan.loops.scope[n] == 0) {
            planned.held.reset();
            return;
        }
        if (scope.lazy())
            planned.stale = planned.held & scope.written;
        if (scope.modes.size() == 1)
            planned.mode = *scope.modes.begin();
        const Summary& summary = summaries_[n];
        Registers live_after;
        for (const int to : summary.successors)
            live_after |= to < 0 ? ~Registers() : plan.blocks[to].live;
        for (const std::size_t lanes : {0, 1})
            planned.takes_raw[lanes] =
                planned.stale & summary.read & ~summary.read_otherwise[lanes] & (summary.written | ~live_after);
    }

    void decide_flush(int n) {
        Registers& flush = plan.blocks[n].flush.set();
        for (const int to : summaries_[n].successors)
            if (to >= 0)
                flush &= plan.blocks[to].live & ~plan.blocks[to].stale;
    }

    const Region& region_;
    std::vector<Summary> summaries_;
    std::vector<Scope> scopes_;
};

} // namespace

Plan make_plan(const Region& region) { return std::move(Planner(region).plan); }

} // namespace cellar::jit
