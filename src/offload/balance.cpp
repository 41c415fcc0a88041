// Load balancing by refinement: elements stay where they are unless a move relieves the busiest worker.
#include "offload/worker.h"

#include <set>

namespace cellar::offload {
namespace detail {

std::vector<std::vector<Move>> plan_moves(const std::vector<std::vector<Load>>& loads) {
    // Below this much over the mean, the differences are mostly noise.
    constexpr double tolerance = 1.03;
    std::vector<std::multimap<double, Address>> movable(loads.size());
    std::set<std::pair<double, int>> totals;
    double mean = 0;
    for (int worker = 0; const std::vector<Load>& own : loads) {
        double total = 0;
        for (const Load& load : own) {
            total += load.seconds;
            if (load.movable && load.seconds > 0)
                movable[worker].emplace(load.seconds, load.element);
        }
        mean += total / static_cast<double>(loads.size());
        totals.emplace(total, worker++);
    }

    std::vector<std::vector<Move>> moves(loads.size());
    while (totals.size() > 1 && totals.rbegin()->first > mean * tolerance) {
        const auto [most, giver] = totals.extract(std::prev(totals.end())).value();
        const auto [least, taker] = *totals.begin();
        // Half the gap is ideal, and anything less than the gap helps. A worker with nothing to give drops out.
        auto choice = movable[giver].upper_bound((most - least) / 2);
        if (choice != movable[giver].begin())
            --choice;
        if (choice == movable[giver].end() || (least + choice->first) * tolerance >= most)
            continue;
        moves[giver].push_back({choice->second, taker});
        totals.erase(totals.begin());
        totals.emplace(most - choice->first, giver);
        totals.emplace(least + choice->first, taker);
        movable[giver].erase(choice);
    }
    return moves;
}

std::vector<Load> Worker::take_loads() {
    std::vector<Load> loads;
    for (auto& [collection, part] : shards_) {
        if (!part.shape().balanced)
            continue;
        for (ActorBase* element : part.residents()) {
            if (!element->portable_kind().make)
                throw Error(text(describe(*element), " is in a balanced array, but cannot migrate; ",
                                 "give it a public pup and a default constructor"));
            Life& life = life_of(*element);
            loads.push_back({address_of(*element), std::exchange(life.load, 0.0F), life.pins == 0});
        }
    }
    return loads;
}

std::size_t Worker::shed(const std::vector<Move>& moves) {
    std::size_t count = 0;
    for (const Move& move : moves) {
        if (ActorBase* element = shard(move.element.collection).find(move.element.key)) {
            ask_to_migrate(*element, move.worker);
            settle(*element);
            ++count;
        }
    }
    return count;
}

} // namespace detail

Task<std::size_t> balance() {
    using namespace detail;
    std::vector<Future<std::vector<Load>>> reports;
    reports.reserve(workers());
    for (int worker = 0; worker < workers(); ++worker)
        reports.push_back(Worker::at(worker).call<&Worker::take_loads>());
    std::vector<std::vector<Load>> loads;
    loads.reserve(reports.size());
    for (auto& report : reports)
        loads.push_back(co_await report);

    std::vector<Future<std::size_t>> orders;
    for (int worker = 0; std::vector<Move> & moves : plan_moves(loads))
        orders.push_back(Worker::at(worker++).call<&Worker::shed>(std::move(moves)));
    std::size_t moved = 0;
    for (auto& order : orders)
        moved += co_await order;
    co_return moved;
}

} // namespace cellar::offload
