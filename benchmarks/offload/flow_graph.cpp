// The cases of actors.cpp in oneTBB's flow graph. A serial node stands for an actor.
//
//   flow_graph THREADS
#include "common.h"

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>

#include <atomic>
#include <deque>

using namespace bench;
namespace flow = tbb::flow;

namespace {

using Node = flow::function_node<std::int64_t, std::int64_t>;

void ring(const char* name, int count) {
    using Link = flow::function_node<int>;
    flow::graph graph;
    std::deque<Link> links;
    std::vector<Link*> next(ring_size);
    std::atomic<int> retired = 0;
    for (int n = 0; n < ring_size; ++n) {
        links.emplace_back(graph, flow::serial, [&, n](int hops_left) {
            if (hops_left > 0)
                next[n]->try_put(hops_left - 1);
            else
                ++retired;
        });
        next[(n + ring_size - 1) % ring_size] = &links.back();
    }
    Best best;
    for (int attempt = 0; attempt < tries; ++attempt) {
        best.start();
        for (int token = 0; token < count; ++token)
            links[token].try_put(ring_hops / count);
        graph.wait_for_all();
        best.stop();
    }
    require(retired == count * tries);
    best.print(name, ring_hops);
}

void reduction() {
    flow::graph graph;
    flow::broadcast_node<std::int64_t> source(graph);
    std::int64_t sum = 0;
    flow::function_node<std::int64_t> total(graph, flow::serial, [&](std::int64_t value) { sum += value; });
    std::deque<Node> nodes;
    for (int n = 0; n < reduction_size; ++n) {
        nodes.emplace_back(graph, flow::serial, [n](std::int64_t round) { return n + round; });
        make_edge(source, nodes.back());
        make_edge(nodes.back(), total);
    }
    Best best;
    for (int attempt = 0; attempt < tries; ++attempt) {
        best.start();
        for (std::int64_t round = 0; round < reduction_rounds; ++round) {
            sum = 0;
            source.try_put(round);
            graph.wait_for_all();
            require(sum == reduction_size * (reduction_size - 1) / 2 + reduction_size * round);
        }
        best.stop();
    }
    best.print("reduction", reduction_rounds);
}

void creation() {
    flow::graph graph;
    std::deque<Node> nodes;
    Best best;
    best.start();
    for (int n = 0; n < creation_size; ++n)
        nodes.emplace_back(graph, flow::serial, [n](std::int64_t round) { return n + round; });
    best.stop();
    best.print("creation", creation_size);
}

} // namespace

int main(int argc, char** argv) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, argc > 1 ? std::atoi(argv[1]) : 1);
    // In this order, no case runs in a heap that a million freed nodes have scattered.
    ring("hop", 1);
    ring("message", tokens);
    reduction();
    creation();
}
