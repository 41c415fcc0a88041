#include "engine/jit/plan.h"

#include "engine/jit/frame.h"

#include <algorithm>
#include <ranges>

namespace cellar::jit {
namespace {

/// About how many values fit in the host's vector registers.
constexpr std::size_t host_registers = 24;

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
    /// Blocks that are entries or have several ways in. The header always is one.
    std::vector<int> joins;
    u64 trips = 0;
    u64 departures = 0;

    bool simple() const { return joins.size() == 1 && ways_out <= 5; }

    /// Whether to leave stores to the ways out. With many of those, the code would be mostly stores.
    bool lazy() const { return simple() || ways_out * most_stale <= 2 * instructions + 200; }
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
        for (const int n : indexes()) {
            decide_flush(n);
            look_ahead(n);
        }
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
        // A loop may pause at a back edge, and whoever looks then must find every register right.
        const bool may_pause =
            std::ranges::any_of(summary.successors, [&](int to) { return plan.loops.back_edges.contains({n, to}); });
        if (may_pause || flow == Flow::jump_indirect || flow == Flow::branch_indirect)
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
            scope.ways_out += !same_scope(n, to);
        for (const Edge& edge : region_.blocks[n].edges) {
            const int to = region_.find(edge.to);
            scope.trips += same_scope(n, to) && plan.loops.back_edges.contains({n, to}) ? edge.count : 0;
            scope.departures += same_scope(n, to) ? 0 : edge.count;
        }
        bool join = region_.blocks[n].entry;
        std::size_t ways_in = 0;
        for (const int from : indexes()) {
            const std::size_t ways = std::ranges::count(summaries_[from].successors, n);
            ways_in += ways;
            join |= ways && (!same_scope(from, n) || plan.loops.back_edges.contains({from, n}));
        }
        if (join || ways_in != 1)
            scope.joins.push_back(n);
    }

    bool worth_replaying(const Scope& scope) const {
        const BlockPlan& header = plan.blocks[scope.joins.front()];
        const std::size_t temporaries = (scope.written & ~header.live).count();
        // A temporary costs about a store on each trip.
        const u64 pauses = scope.trips * scope.instructions / longest_transaction;
        return scope.trips * temporaries >= (scope.departures + pauses) * scope.instructions &&
               temporaries > (header.held & scope.written).count() &&
               temporaries + header.held.count() > host_registers;
    }

    void decide(int n) {
        BlockPlan& planned = plan.blocks[n];
        const Scope& scope = scope_of(n);
        if (plan.loops.scope[n] == 0) {
            planned.held.reset();
            return;
        }
        if (scope.simple() && n == scope.joins.front())
            planned.invariant = ~scope.written;
        planned.continues = scope.simple() && n != scope.joins.front();
        planned.replays = scope.simple() && !region_.guest->shares_memory && worth_replaying(scope);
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
        if (plan.loops.scope[n] && scope_of(n).simple())
            return;
        Registers& flush = plan.blocks[n].flush.set();
        for (const int to : summaries_[n].successors)
            if (to >= 0)
                flush &= plan.blocks[to].live & ~plan.blocks[to].stale;
    }

    void look_ahead(int n) {
        BlockPlan& planned = plan.blocks[n];
        Registers wanted, written;
        for (const int to : summaries_[n].successors)
            if (to >= 0)
                wanted |= plan.blocks[to].takes_raw[0] | plan.blocks[to].takes_raw[1];
        planned.flush_after.resize(planned.instructions.size());
        planned.wanted_raw.resize(planned.instructions.size());
        for (std::size_t index = planned.instructions.size(); index-- > 0;) {
            const Instruction& instruction = planned.instructions[index];
            planned.wanted_raw[index] = wanted;
            if (const int number = instruction.writes; number != no_register) {
                planned.flush_after[index] = planned.flush[number] && !written[number];
                written.set(number);
                wanted.reset(number);
            }
            for (const int number : instruction.reads)
                if (number != no_register && instruction.arithmetic != Lanes::none)
                    wanted.set(number);
        }
    }

    const Region& region_;
    std::vector<Summary> summaries_;
    std::vector<Scope> scopes_;
};

} // namespace

Plan make_plan(const Region& region) { return std::move(Planner(region).plan); }

} // namespace cellar::jit
