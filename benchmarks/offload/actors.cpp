// The cost of actors and messages within one process.
//
//   actors THREADS     the cases that flow_graph.cpp also has
//   actors cores       a hop between two cores, beside a bare cache line's
//   actors many        ten million elements
#include "common.h"

#include <cellar/offload.h>

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <thread>

using namespace cellar::offload;
using namespace bench;

namespace {

struct Link : Element<Link> {
    void connect() { next = array()[(index() + 1) % array().size()]; }
    void expect(int count, const Callback<>& callback) { missing = count, done = callback; }
    void pass(int hops_left) {
        if (hops_left > 0)
            next.send<&Link::pass>(hops_left - 1);
        else
            array()[0].send<&Link::retire>();
    }
    void retire() {
        if (--missing == 0)
            done();
    }

    Ref<Link> next;
    int missing = 0;
    Callback<> done;
};

struct Empty : Element<Empty> {
    std::int64_t plus(int round) const { return index() + round; }
};

Task<> ring(const char* name, int size, int count, int hops) {
    const auto links = Array<Link>::create(size);
    co_await links.reduce<&Link::connect>();
    Best best;
    for (int attempt = 0; attempt < tries; ++attempt) {
        Future<> done;
        co_await links[0].call<&Link::expect>(count, done.callback());
        best.start();
        for (int token = 0; token < count; ++token)
            links[token].send<&Link::pass>(hops / count);
        co_await done;
        best.stop();
    }
    best.print(name, hops);
}

Task<> sum_all(Array<Empty> elements, int round) {
    const std::int64_t size = elements.size(), sum = co_await elements.reduce<&Empty::plus, Sum>(round);
    require(sum == size * (size - 1) / 2 + size * round);
}

Task<> reduction() {
    const auto elements = Array<Empty>::create(reduction_size);
    Best best;
    for (int attempt = 0; attempt < tries; ++attempt) {
        best.start();
        for (int round = 0; round < reduction_rounds; ++round)
            co_await sum_all(elements, round);
        best.stop();
    }
    best.print("reduction", reduction_rounds);
}

double resident_bytes() {
    double total = 0, resident = 0;
    std::ifstream("/proc/self/statm") >> total >> resident;
    return resident * getpagesize();
}

/// One try, since a second would find its memory already mapped.
Task<> creation(int size) {
    const double before = resident_bytes();
    Best best;
    best.start();
    const auto elements = Array<Empty>::create(size);
    co_await elements.ready();
    best.stop();
    best.print("creation", size);
    std::printf("bytes %.1f\n", (resident_bytes() - before) / size);
    co_await sum_all(elements, 0);
}

/// Two threads, on the first two CPUs that the process may use, take turns to write one word.
void bare_hand_off(int hops) {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    alignas(128) std::atomic<int> turn = 0;
    Best best;
    const auto play = [&](int side) {
        cpu_set_t own;
        CPU_ZERO(&own);
        for (int cpu = 0, seen = 0; cpu < CPU_SETSIZE; ++cpu)
            if (CPU_ISSET(cpu, &allowed) && seen++ == side)
                CPU_SET(cpu, &own);
        sched_setaffinity(0, sizeof own, &own);
        for (int attempt = 0; attempt < tries; ++attempt) {
            if (side == 0)
                best.start();
            for (int hop = attempt * hops + side; hop < (attempt + 1) * hops; hop += 2) {
                while (turn.load(std::memory_order_acquire) != hop) {
                }
                turn.store(hop + 1, std::memory_order_release);
            }
            if (side == 0)
                best.stop();
        }
    };
    std::thread first(play, 0), second(play, 1);
    first.join();
    second.join();
    best.print("bare", hops);
}

Task<> beside_flow_graph() {
    co_await creation(creation_size);
    co_await ring("hop", ring_size, 1, ring_hops);
    co_await ring("message", ring_size, tokens, ring_hops);
    co_await reduction();
}

} // namespace

int main(int argc, char** argv) {
    const std::string what = argc > 1 ? argv[1] : "1";
    if (what == "many")
        return run_main([] { return creation(10 * creation_size); });
    if (what != "cores")
        return run_main(beside_flow_graph, Options{.threads = std::atoi(what.c_str())});
    constexpr int hops = 200'000;
    bare_hand_off(hops);
    return run_main([] { return ring("hop", 2, 1, hops); }, Options{.threads = 2});
}
