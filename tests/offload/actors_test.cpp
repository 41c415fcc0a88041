#include "offload/job.h"
#include "support/tools.h"

#include <chrono>
#include <numeric>
#include <set>

namespace cellar::test {
namespace {

using testing::ElementsAre;

Readonly<std::vector<std::string>> words("words");

struct Store : Actor<Store> {
    Store() = default;
    explicit Store(std::string name) : name(std::move(name)) {}
    void pup(Pup& p) { p(name, seen); }

    void add(int value) { seen.push_back(value); }
    std::vector<int> all() const { return seen; }
    std::string greet(const std::string& other) const { return name + " greets " + other; }
    std::string word(int index) const { return words->at(index); }
    int where() const { return worker(); }
    void go(int destination) { migrate(destination); }
    std::uint64_t address_of(std::unique_ptr<std::vector<int>> values) const { return std::uintptr_t(values->data()); }
    std::tuple<std::vector<double>, std::string, std::vector<std::string>>
    echo(std::vector<double> numbers, std::string text, std::vector<std::string> lines) const {
        return {std::move(numbers), std::move(text), std::move(lines)};
    }

    std::string name;
    std::vector<int> seen;
};

struct Fibonacci : Actor<Fibonacci> {
    Task<int> of(int n) {
        destroy();
        if (n < 2)
            co_return n;
        auto first = create().call<&Fibonacci::of>(n - 1), second = create().call<&Fibonacci::of>(n - 2);
        co_return co_await first + co_await second;
    }
};

struct Cell : Element<Cell> {
    void pup(Pup& p) { p(value, inbox); }

    std::int64_t get() const { return value; }
    void set(std::int64_t given) { value = given; }
    std::vector<int> where() const { return {worker()}; }
    void go(int destination) { migrate(destination); }
    void end() { destroy(); }
    void give(const Callback<int>& done) { contribute<Sum>(1, done); }
    void give_twice(const Callback<std::vector<int>>& least, const Callback<>& met) {
        contribute<Min>(std::vector{static_cast<int>(value), -static_cast<int>(value)}, least);
        contribute(met);
    }
    void announce() { contribute<Sum>(value, array().callback<&Cell::set>()); }
    /// Of wildly different sizes, so that the order of a sum shows.
    float awkward() const { return static_cast<float>(index() % 2 ? 1e8 / index() : -3.1e7 / (index() + 1)); }
    void put(int tag, int item) { inbox.put(tag, item); }
    Task<std::vector<int>> take(std::vector<int> tags) {
        for (int& tag : tags)
            tag = co_await inbox.take(tag);
        co_return tags;
    }
    void relay(int hops) {
        ++value;
        if (hops > 0)
            array()[(index() + 1) % array().size()].send<&Cell::relay>(hops - 1);
    }
    void work_if_first(int count) const {
        const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(index() < count ? 2 : 0);
        while (std::chrono::steady_clock::now() < end) {
        }
    }

    std::int64_t value = index();
    Inbox<int> inbox;
};

struct Voxel : Element<Voxel, 3> {
    std::vector<Index<3>> name() const { return {index()}; }
};

TEST(Job, CallsKeepTheirOrderAndReturnValues) {
    run_each_way([]() -> Task<> {
        const Ref<Store> store = Store::create_on(workers() - 1, "Ada");
        std::vector<int> sent(3000);
        std::iota(sent.begin(), sent.end(), 0);
        for (const int value : sent)
            store.send<&Store::add>(value);
        EXPECT_EQ(co_await store.call<&Store::all>(), sent);
        EXPECT_EQ(co_await store.call<&Store::greet>("Bo"), "Ada greets Bo");
        EXPECT_EQ(co_await store.call<&Store::where>(), workers() - 1);
    });
}

TEST(Job, ArgumentsAreMovedWithinAProcess) {
    run_with(2, []() -> Task<> {
        auto values = std::make_unique<std::vector<int>>(100);
        const auto address = std::uintptr_t(values->data());
        auto seen = Store::create_on(1).call<&Store::address_of>(std::move(values));
        EXPECT_EQ(co_await seen, address);
    });
}

TEST(Job, LargeAndSmallArgumentsArriveWholeAndInOrder) {
    run_with(2, []() -> Task<> {
        const Ref<Store> store = Store::create_on(workers() - 1);
        using Echoed = std::tuple<std::vector<double>, std::string, std::vector<std::string>>;
        std::vector<std::pair<Echoed, Future<Echoed>>> calls;
        for (int n = 0; n < 90; ++n) {
            std::vector<double> numbers(n % 3 ? n : 50000);
            std::iota(numbers.begin(), numbers.end(), n);
            const Echoed sent{numbers, std::string(n % 4 ? 3 : 70000, static_cast<char>(n)),
                              std::vector<std::string>(n % 5 ? 1 : 30000, std::to_string(n))};
            calls.emplace_back(sent, store.call<&Store::echo>(numbers, std::get<1>(sent), std::get<2>(sent)));
        }
        for (auto& [sent, reply] : calls)
            EXPECT_TRUE(co_await reply == sent);
    });
}

TEST(Job, ActorsCreateAndDestroyActors) {
    run_each_way([]() -> Task<> { EXPECT_EQ(co_await Fibonacci::create().call<&Fibonacci::of>(14), 377); });
}

TEST(Job, ReadonlyGlobalsReachEveryWorker) {
    run_with(2, []() -> Task<> {
        words.set({"one", "two"});
        for (int each = 0; each < workers(); ++each)
            EXPECT_EQ(co_await Store::create_on(each).call<&Store::word>(1), "two");
    });
    words.set({});
}

TEST(Job, ElementsArePlacedAsAsked) {
    run_each_way([]() -> Task<> {
        using InOrder = Reproducible<Concatenate>;
        const auto blocks = co_await Array<Cell>::create(2 * workers()).reduce<&Cell::where, InOrder>();
        const Layout<1> layout{2 * workers() + 1, Placement::round_robin};
        const auto turns = co_await Array<Cell>::create(layout).reduce<&Cell::where, InOrder>();
        const auto group = Group<Cell>::create();
        const auto members = co_await group.reduce<&Cell::where, InOrder>();
        for (int n = 0; n < 2 * workers(); ++n) {
            EXPECT_EQ(blocks.at(n), n / 2);
            EXPECT_EQ(turns.at(n), n % workers());
            EXPECT_EQ(members.at(n / 2), n / 2);
        }
        group.local().value = 7;
        EXPECT_EQ(co_await group[0].call<&Cell::get>(), 7);
    });
}

TEST(Job, ElementsKnowTheirIndices) {
    run_each_way([]() -> Task<> {
        const auto dense = Array<Voxel, 3>::create({{2, 3, 4}});
        const auto names = co_await dense.reduce<&Voxel::name, Reproducible<Concatenate>>();
        EXPECT_EQ(names.size(), 24);
        EXPECT_THAT(names.at(17), ElementsAre(1, 1, 1));

        const auto sparse = SparseArray<Voxel, 3>::create();
        const Index<3> far{-(1 << 20), (1 << 20) - 1, -1};
        auto early = sparse[far].call<&Voxel::name>();
        sparse.insert(far);
        const auto name = co_await early;
        EXPECT_THAT(name, ElementsAre(far));
    });
}

TEST(Job, SparseReductionsFollowInsertionAndDestruction) {
    run_each_way([]() -> Task<> {
        const auto cells = SparseArray<Cell>::create();
        EXPECT_EQ((co_await cells.reduce<&Cell::get, Sum>()), 0);
        for (const std::int64_t index : {std::int64_t{-1}, std::int64_t{5}, std::int64_t{1} << 50})
            cells.insert(index);
        EXPECT_EQ((co_await cells.reduce<&Cell::get, Sum>()), (std::int64_t{1} << 50) + 4);

        co_await cells[5].call<&Cell::go>(workers() - 1);
        Future<int> count;
        cells[-1].send<&Cell::give>(count.callback());
        cells[std::int64_t{1} << 50].send<&Cell::give>(count.callback());
        cells[5].send<&Cell::end>();
        EXPECT_EQ(co_await count, 2);
        co_await quiescence();
        cells.insert(5);
        EXPECT_EQ((co_await cells.reduce<&Cell::get, Min>()), -1);
        EXPECT_EQ(co_await cells[5].call<&Cell::get>(), 5);
    });
}

TEST(Job, ContributionsReachFuturesAndBroadcasts) {
    run_each_way([]() -> Task<> {
        for (const int size : {1, 100}) {
            const auto cells = Array<Cell>::create(size);
            Future<std::vector<int>> least;
            Future<> met;
            cells.broadcast<&Cell::give_twice>(least.callback(), met.callback());
            co_await met;
            const std::vector<int> values = co_await least;
            EXPECT_THAT(values, ElementsAre(0, 1 - size));
            cells.broadcast<&Cell::announce>();
            co_await quiescence();
            EXPECT_EQ(co_await cells[size - 1].call<&Cell::get>(), size * (size - 1) / 2);
            cells.destroy();
        }
    });
}

TEST(Job, ReproducibleSumsIgnoreWorkersAndMigration) {
    run_each_way([]() -> Task<> {
        const auto cells = Array<Cell>::create({200, Placement::round_robin});
        float in_order = 0;
        for (int n = 0; n < 200; ++n) {
            in_order += co_await cells[n].call<&Cell::awkward>();
            cells[n].send<&Cell::go>(n / 7 % workers());
        }
        EXPECT_EQ((co_await cells.reduce<&Cell::awkward, Reproducible<Sum>>()), in_order);
    });
}

TEST(Job, AnInboxGivesValuesInTheOrderAwaited) {
    run_each_way([]() -> Task<> {
        const Ref<Cell> cell = Array<Cell>::create(9)[8];
        cell.send<&Cell::put>(3, 30);
        auto taken = cell.call<&Cell::take>(std::vector{1, 2, 2, 3});
        cell.send<&Cell::go>(0);
        for (const int item : {20, 21, 10})
            cell.send<&Cell::put>(item / 10, item);
        const std::vector<int> items = co_await taken;
        EXPECT_THAT(items, ElementsAre(10, 20, 21, 30));
        co_await quiescence();
        EXPECT_EQ((co_await cell.call<&Cell::where>()).at(0), 0);
    });
}

TEST(Job, QuiescenceWaitsForTheLastMessage) {
    run_each_way([]() -> Task<> {
        const auto cells = Array<Cell>::create({10, Placement::round_robin});
        for (int round = 1; round <= 3; ++round) {
            cells.broadcast<&Cell::set>(0);
            cells.broadcast<&Cell::relay>(0);
            co_await quiescence();
            cells.broadcast<&Cell::relay>(99);
            co_await quiescence();
            EXPECT_EQ((co_await cells.reduce<&Cell::get, Sum>()), 1010);
        }
    });
}

TEST(Job, BalancingSpreadsTheBusyElements) {
    run_with(2, []() -> Task<> {
        const auto cells = Array<Cell>::create({.size = 16 * workers(), .balanced = true});
        co_await cells.reduce<&Cell::work_if_first>(16);
        EXPECT_GT(co_await balance(), 0);
        co_await quiescence();
        const auto places = co_await cells.reduce<&Cell::where, Reproducible<Concatenate>>();
        EXPECT_GT(std::set(places.begin(), places.begin() + 16).size(), 1);
        EXPECT_EQ((co_await cells.reduce<&Cell::get, Max>()), cells.size() - 1);
    });
}

TEST(Job, EndJobEndsOneThatWouldGoOn) {
    const auto start = [] {
        Array<Cell>::create(8).broadcast<&Cell::relay>(INT32_MAX);
        Store::create_on(workers() - 1)
            .send<&Store::echo>(std::vector<double>(1 << 20), "", std::vector<std::string>());
        offload::end_job(3);
    };
    EXPECT_EQ(run(start, {.threads = 2}), 3);
}

TEST(Checkpoints, RestoreEverythingOnOtherWorkers) {
    const Scratch scratch;
    const Checkpoint checkpoint(scratch / "state");
    run_with(3, [&]() -> Task<> {
        words.set({"kept"});
        const auto dense = Array<Cell>::create(50);
        const auto sparse = SparseArray<Cell>::create();
        const Ref<Store> store = Store::create_on(2, "Ada");
        sparse.insert(-9);
        dense[0].send<&Cell::put>(1, 11);
        dense[0].send<&Cell::go>(2);
        dense[1].send<&Cell::relay>(999);
        store.send<&Store::go>(1);
        co_await checkpoint.save(dense, sparse, store, store.callback<&Store::add>());
    });
    words.set({});
    for (const int threads : {1, 4}) {
        run_with(threads, [&]() -> Task<> {
            Array<Cell> dense;
            SparseArray<Cell> sparse;
            Ref<Store> store;
            Callback<int> add;
            checkpoint.restore(dense, sparse, store, add);
            for (int n = 0; n < 8; ++n) {
                EXPECT_EQ(co_await Store::create_on(2 % workers(), "New").call<&Store::word>(0), "kept");
                EXPECT_EQ(co_await Array<Cell>::create(2)[1].call<&Cell::get>(), 1);
            }
            add(4);
            EXPECT_EQ((co_await store.call<&Store::all>()).at(0), 4);
            EXPECT_EQ(co_await store.call<&Store::greet>("Bo"), "Ada greets Bo");
            EXPECT_EQ((co_await dense.reduce<&Cell::get, Sum>()), 49 * 50 / 2 + 1000);
            EXPECT_EQ((co_await dense[0].call<&Cell::take>(std::vector(1, 1))).at(0), 11);
            EXPECT_EQ((co_await sparse.reduce<&Cell::get, Sum>()), -9);
        });
    }
    words.set({});
}

struct Listener : Element<Listener> {
    void hear(int number) { heard += std::to_string(number); }
    std::string report() const { return index() == 0 ? "az" + heard : "by"; }

    std::string heard;
};

TEST(Job, AnArraysCallbackKeepsItsPlaceAndStringsReduceWhole) {
    run_each_way([]() -> Task<> {
        const auto listeners = Array<Listener>::create(2);
        const Callback<int> hear = listeners.callback<&Listener::hear>();
        hear(1);
        listeners.broadcast<&Listener::hear>(2);
        const std::string least = co_await listeners.reduce<&Listener::report, Min>();
        EXPECT_EQ(least, "az12");
        hear(3);
        listeners.destroy();
    });
}

} // namespace
} // namespace cellar::test
