// The search is Rau's iterative one, run backwards in time: an operation goes as late as its users allow, and one that
// finds no room turns out others, which are placed again.
#include "compiler/back/modulo.h"

#include <numeric>
#include <set>

namespace cellar::compiler {
namespace {

using Operation = LoopGraph::Operation;
using Order = LoopGraph::Order;

constexpr int nobody = -1;
constexpr int most_copies = 6;
/// A longer kernel is beyond the reach of a hint before it.
constexpr int longest_copied_kernel = 150;
/// Moves take as long as the slowest pipe's simplest instruction.
constexpr std::array<Timing, 2> move_timings{{{0, 2}, {1, 4}}};

/// Who has each pipe in each cycle of the interval.
class Slots {
public:
    explicit Slots(int interval) : owners_(interval, {nobody, nobody}) {}

    template <class Visit>
    void visit(const Timing& timing, int before_end, Visit visit) {
        const auto size = static_cast<int>(owners_.size());
        for (int n = 0; n < std::max(timing.hold, 1); ++n)
            for (const int pipe : {0, 1})
                if (timing.hold || pipe == timing.pipe)
                    visit(owners_[((before_end - n) % size + size) % size][pipe]);
    }

    bool is_free(const Timing& timing, int before_end) {
        bool free = true;
        visit(timing, before_end, [&](int owner) { free &= owner == nobody; });
        return free;
    }
    void give(const Timing& timing, int before_end, int to) {
        visit(timing, before_end, [&](int& owner) { owner = to; });
    }

private:
    std::vector<std::array<int, 2>> owners_;
};

class Planner {
public:
    Planner(const LoopGraph& graph, const LoopLimits& limits)
        : graph_(graph), limits_(limits), count_(static_cast<int>(graph.operations.size())), orders_(graph.orders),
          leaving_(count_), entering_(count_) {
        for (const auto [n, operation] : enumerate(graph.operations))
            for (const LoopGraph::Use use : operation.uses)
                orders_.push_back({use.producer, static_cast<int>(n), timing(use.producer).latency, use.rounds});
        stable_sort(orders_, [](const Order& a, const Order& b) { return a.to < b.to; });
        for (Order& order : orders_) {
            // Within a cycle, pipe 0 comes first.
            order.cycles = std::max<int>(order.cycles, timing(order.from).pipe >= timing(order.to).pipe);
            leaving_[order.from].push_back(order);
            entering_[order.to].push_back(order);
        }
    }

    std::optional<LoopPlan> run() {
        int interval = busiest_pipe();
        for (int step = 64; step > 0; step /= 2)
            while (!depths(interval + step - 1))
                interval += step;
        for (int tries = 0; tries < 24 && interval * limits_.rounds < best_cost_;
             ++tries, interval += 1 + interval * tries / 200) {
            std::vector<int> in_order(count_);
            std::iota(in_order.begin(), in_order.end(), 0);
            // The first is quicker, and the second keeps fewer values alive.
            for (const std::vector<int>& priorities : {depths(interval).value_or(in_order), in_order})
                if (std::optional<LoopPlan> plan = place(interval, priorities))
                    for (; plan->copies <= most_copies && consider(*plan); ++plan->copies) {
                    }
            if (best_ && interval > best_->interval * 1.05 + 1)
                break;
        }
        return best_;
    }

private:
    const Timing& timing(int n) const { return graph_.operations[n].timing; }

    int busiest_pipe() const {
        std::array<int, 2> cycles{};
        for (const Operation& operation : graph_.operations)
            for (const int pipe : {0, 1})
                cycles[pipe] += operation.timing.hold ? operation.timing.hold : operation.timing.pipe == pipe;
        return std::max(cycles[0], cycles[1]);
    }

    /// The longest path to each operation, or nothing if some cycle of dependences does not fit the interval.
    std::optional<std::vector<int>> depths(int interval) const {
        std::vector<int> depth(count_);
        for (int sweep = 0; sweep < 24; ++sweep) {
            bool changed = false;
            for (const Order& order : orders_)
                if (const int reached = depth[order.from] + order.cycles - order.rounds * interval;
                    reached > depth[order.to]) {
                    depth[order.to] = reached;
                    changed = true;
                }
            if (!changed)
                return depth;
        }
        return {};
    }

    std::optional<LoopPlan> place(int interval, const std::vector<int>& priorities) const {
        const int branch = count_ - 1;
        Slots slots(interval);
        std::vector<int> at(count_, nobody), last_at(count_, nobody);
        std::set<std::tuple<bool, int, int>> waiting;
        const auto wait = [&](int n) { waiting.emplace(n == branch, priorities[n], n); };
        const auto turn_out = [&](int n) {
            slots.give(timing(n), std::exchange(at[n], nobody), nobody);
            wait(n);
        };
        for (int n = 0; n < count_; ++n)
            wait(n);
        for (int budget = 12 * count_; !waiting.empty(); --budget) {
            const int n = std::get<2>(waiting.extract(std::prev(waiting.end())).value());
            int least = 0;
            for (const Order& order : leaving_[n])
                if (at[order.to] != nobody)
                    least = std::max(least, at[order.to] + order.cycles - order.rounds * interval);
            const int most = n == branch ? 0 : graph_.operations[n].pinned ? interval - 1 : least + interval - 1;
            if (budget == 0 || least > most)
                return {};
            int time = least;
            while (time <= most && !slots.is_free(timing(n), time))
                ++time;
            if (time > most)
                time = last_at[n] >= least && last_at[n] < most ? last_at[n] + 1 : least;
            slots.visit(timing(n), time, [&](int owner) {
                if (owner != nobody)
                    turn_out(owner);
            });
            slots.give(timing(n), at[n] = last_at[n] = time, n);
            for (const Order& order : entering_[n])
                if (order.from != n && at[order.from] != nobody &&
                    at[order.from] < time + order.cycles - order.rounds * interval)
                    turn_out(order.from);
        }
        return LoopPlan{.interval = interval, .operations = graph_.operations, .before_end = at};
    }

    /// In half cycles, so that pipe 0 comes before pipe 1.
    static int moment(const LoopPlan& plan, int n, int rounds = 0) {
        return 2 * (rounds * plan.interval - plan.before_end[n]) + plan.operations[n].timing.pipe;
    }

    /// A register is written again after all copies of the kernel. A value needed later is moved to another first.
    static bool add_moves(LoopPlan& plan) {
        Slots slots(plan.interval);
        std::vector<SmallVector<std::pair<int, int>>> users(plan.operations.size());
        for (const auto [n, operation] : enumerate(plan.operations)) {
            slots.give(operation.timing, plan.before_end[n], n);
            for (const auto [k, use] : enumerate(operation.uses))
                users[use.producer].emplace_back(n, k);
        }
        for (int value = 0; value < static_cast<int>(users.size()); ++value) {
            const int overwritten = moment(plan, value, plan.copies);
            SmallVector<std::pair<int, int>> late;
            int needed = INT_MAX, rounds = 1;
            for (const auto [user, k] : users[value])
                if (const int back = plan.operations[user].uses[k].rounds; moment(plan, user, back) > overwritten) {
                    late.emplace_back(user, k);
                    needed = std::min(needed, back * plan.interval - plan.before_end[user]);
                    rounds = std::min(rounds, back);
                }
            if (late.empty())
                continue;
            const int made = plan.operations[value].timing.latency - plan.before_end[value];
            std::optional<std::pair<int, Timing>> found;
            for (int time = std::min(overwritten >> 1, rounds * plan.interval); time >= made && !found; --time)
                for (const Timing& move : move_timings)
                    if (2 * time + move.pipe < overwritten && time + move.latency <= needed &&
                        slots.is_free(move, -time))
                        found = {time, move};
            if (!found)
                return false;
            // After the end of its value's round, a move belongs to the next.
            const int own_rounds = found->first > 0, move = static_cast<int>(users.size());
            slots.give(found->second, -found->first, move);
            plan.operations.push_back({.timing = found->second, .uses = {{value, own_rounds}}});
            plan.before_end.push_back(own_rounds * plan.interval - found->first);
            for (const auto [user, k] : late)
                plan.operations[user].uses[k] = {move, plan.operations[user].uses[k].rounds - own_rounds};
            users.push_back(late);
        }
        return true;
    }

    static int most_live(const LoopPlan& plan) {
        std::vector<int> last_use(plan.operations.size(), INT_MIN), live(plan.interval);
        for (const auto [n, operation] : enumerate(plan.operations))
            for (const LoopGraph::Use use : operation.uses)
                last_use[use.producer] =
                    std::max(last_use[use.producer], use.rounds * plan.interval - plan.before_end[n]);
        for (const auto [n, last] : enumerate(last_use))
            for (int time = -plan.before_end[n]; time < last; ++time)
                ++live[(time % plan.interval + plan.interval) % plan.interval];
        return *max_element(live);
    }

    /// Returns whether more copies might do better.
    bool consider(LoopPlan plan) {
        if (plan.copies > 1 && plan.copies * count_ > longest_copied_kernel)
            return false;
        if (!add_moves(plan))
            return true;
        int growth = plan.copies * static_cast<int>(plan.operations.size()) - count_, start_up = 0;
        for (const auto [n, time] : enumerate(plan.before_end)) {
            growth += plan.ahead(n);
            start_up = std::max(start_up, time + 1 - plan.interval);
        }
        // Copies each have their own way out of the loop, which takes a jump.
        const double cost = plan.interval * limits_.rounds + start_up + (plan.copies > 1 ? 8 : 0) + growth * 0.02;
        if (growth <= limits_.growth && cost < best_cost_ && most_live(plan) <= limits_.registers) {
            best_cost_ = cost;
            best_ = std::move(plan);
        }
        return false;
    }

    const LoopGraph& graph_;
    LoopLimits limits_;
    int count_;
    std::vector<Order> orders_;
    std::vector<SmallVector<Order>> leaving_, entering_;
    std::optional<LoopPlan> best_;
    double best_cost_ = std::numeric_limits<double>::max();
};

} // namespace

std::vector<int> LoopPlan::order() const {
    std::vector<int> all(operations.size());
    std::iota(all.begin(), all.end(), 0);
    const auto slot = [&](int n) { return std::pair(-(before_end[n] % interval), operations[n].timing.pipe); };
    sort(all, [&](int a, int b) { return slot(a) < slot(b); });
    return all;
}

std::optional<LoopPlan> plan_loop(const LoopGraph& graph, const LoopLimits& limits) {
    return Planner(graph, limits).run();
}

} // namespace cellar::compiler
