#include "md/coulomb.h"
#include "offload/job.h"
#include "offload/kernels/kernels.h"

#include <cmath>
#include <random>

namespace cellar::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Floats = std::vector<float>;

struct Runner : Actor<Runner> {
    void pup(Pup& p) { p(values, log); }

    void add(int by) {
        const std::vector<std::int32_t> local(values.size(), 1);
        accelerate<first::Step, &Runner::added>(local, values, by, sum);
        log.push_back(-1);
    }
    void add_then_grow() {
        accelerate<first::Step, &Runner::added>(values, values, 1, sum);
        values.assign(5000, 1);
    }
    void added() { log.push_back(sum); }
    void clear() { values.assign(2, 0); }
    void go(int destination) { migrate(destination); }
    std::vector<std::int64_t> history() const { return log; }

    Task<std::vector<std::int32_t>> use_both() {
        std::vector<std::int32_t> local{1, 2};
        std::int64_t total = 0;
        co_await accelerate<first::Step>(std::vector(2, 10), local, 3, total);
        co_await accelerate<second::Step>(local);
        local.push_back(static_cast<std::int32_t>(total));
        co_return local;
    }
    Task<std::array<std::int32_t, 2>> check_simd() {
        std::array<std::int32_t, 2> results{};
        co_await accelerate<first::CheckSimd>(1, results);
        co_return results;
    }
    /// The forces on both sets, then the energy.
    Task<std::pair<Floats, double>> coulomb(Floats a, Floats b, bool with_energy) {
        Floats forces((a.size() + b.size()) / 4 * 3, NAN);
        const std::size_t split = a.size() / 4 * 3;
        double energy = 0;
        co_await accelerate<md::Coulomb>(a, b, std::span(forces).first(split), std::span(forces).subspan(split),
                                         std::span(&energy, with_energy ? 1 : 0));
        co_return std::pair(forces, energy);
    }

    void lose_output() {
        std::vector<std::int32_t> local(2);
        accelerate<second::Step, &Runner::added>(local);
    }
    void overlap() { add(1), add(1); }
    void run_undefined() { accelerate<first::Undefined, &Runner::added>(); }

    std::vector<std::int32_t> values = std::vector<std::int32_t>(1000);
    std::int64_t sum = 0;
    std::vector<std::int64_t> log;
};

TEST(Job, NothingRunsBetweenAKernelAndItsCallback) {
    run_each_way([]() -> Task<> {
        const Ref<Runner> runner = Runner::create_on(workers() - 1);
        runner.send<&Runner::add>(1);
        runner.send<&Runner::add>(2);
        runner.send<&Runner::clear>();
        runner.send<&Runner::add>(5);
        runner.send<&Runner::go>(0);
        const auto log = co_await runner.call<&Runner::history>();
        EXPECT_THAT(log, ElementsAre(-1, 1000, -1, 3000, -1, 10));
    });
}

TEST(Job, AKernelSeesMembersAsTheMethodLeavesThem) {
    run_each_way([]() -> Task<> {
        const Ref<Runner> runner = Runner::create();
        runner.send<&Runner::add_then_grow>();
        const auto log = co_await runner.call<&Runner::history>();
        EXPECT_THAT(log, ElementsAre(10000));
    });
}

TEST(Job, KernelsOfTwoLibrariesShareADevice) {
    run_each_way([]() -> Task<> {
        const auto values = co_await Runner::create().call<&Runner::use_both>();
        EXPECT_THAT(values, ElementsAre(-31, -32, 63));
    });
}

TEST(Job, BadLaunchesAreExplained) {
    EXPECT_THAT(failure_of([] { Runner::create().send<&Runner::lose_output>(); }),
                HasSubstr("argument 1 of the kernel second::Step is written, but is not a member"));
    EXPECT_THAT(failure_of([] { Runner::create().send<&Runner::overlap>(); }), HasSubstr("one kernel at a time"));
    EXPECT_THAT(failure_of([] { Runner::create().send<&Runner::run_undefined>(); }),
                HasSubstr("the kernel first::Undefined is not compiled"));
}

class OnEachTarget : public testing::TestWithParam<const char*> {
protected:
    void SetUp() override {
        if (failure_of([] {}, options).find("there is no device") != std::string::npos)
            GTEST_SKIP() << "this computer cannot run " << GetParam();
    }
    const Options options{.threads = 1, .device = std::string("host:") + GetParam()};
};
INSTANTIATE_TEST_SUITE_P(, OnEachTarget, testing::Values("plain", "sse2", "avx2", "avx512", "neon"),
                         [](const auto& info) { return info.param; });

TEST_P(OnEachTarget, SimdAgreesWithScalars) {
    const auto start = [&]() -> Task<> {
        const auto results = co_await Runner::create().call<&Runner::check_simd>();
        const std::string target = GetParam();
        EXPECT_THAT(results, ElementsAre(0, target == "avx512" ? 16 : target == "avx2" ? 8 : 4));
    };
    run_with(1, start, options);
}

struct Reference {
    Reference(const Floats& all, std::size_t first_of_b) : forces(all.size() / 4 * 3) {
        const std::size_t count = all.size() / 4;
        for (std::size_t i = 0; i < first_of_b; ++i) {
            for (std::size_t j = first_of_b == count ? i + 1 : first_of_b; j < count; ++j) {
                const auto offset = [&](int axis) { return double{all[4 * i + axis]} - all[4 * j + axis]; };
                const double r = std::hypot(offset(0), offset(1), offset(2));
                const double potential = r == 0 ? 0 : double{all[4 * i + 3]} * all[4 * j + 3] / r;
                energy += potential, energy_scale += std::abs(potential);
                for (int axis = 0; axis < 3 && r != 0; ++axis) {
                    forces[3 * i + axis] += potential * offset(axis) / (r * r);
                    forces[3 * j + axis] -= potential * offset(axis) / (r * r);
                }
            }
        }
    }

    double error_of(const Floats& found) const {
        double error = 0, size = 1e-300;
        for (std::size_t n = 0; n < forces.size(); ++n)
            error += std::pow(found.at(n) - forces[n], 2), size += forces[n] * forces[n];
        return std::sqrt(error / size);
    }

    std::vector<double> forces;
    double energy = 0, energy_scale = 0;
};

TEST_P(OnEachTarget, CoulombAgreesWithDoubles) {
    const auto start = []() -> Task<> {
        std::mt19937 random(1);
        std::uniform_real_distribution<float> within(-1, 1);
        const Ref<Runner> runner = Runner::create();
        for (int round = 0; round < 40; ++round) {
            const std::size_t limit = round < 4 ? 1100 : 70, in_a = round < 4 ? limit : 1 + random() % limit;
            const std::size_t in_b = round % 2 ? 0 : round < 4 ? limit : 1 + random() % limit;
            Floats all(4 * (in_a + in_b));
            for (std::size_t n = 0; n < all.size(); ++n)
                all[n] = within(random) * (n % 4 == 3 ? 1.0F : 20.0F);
            // Twins, at the origin where the kernel's padding is.
            std::fill_n(all.begin(), 3, 0), std::fill_n(all.end() - 4, 3, 0);

            const bool with_energy = round % 4 < 2;
            const auto middle = all.begin() + 4 * in_a;
            auto call =
                runner.call<&Runner::coulomb>(Floats(all.begin(), middle), Floats(middle, all.end()), with_energy);
            const auto [forces, energy] = co_await call;
            const Reference reference(all, in_a);
            EXPECT_LT(reference.error_of(forces), 2e-6) << in_a << " and " << in_b;
            EXPECT_NEAR(energy, with_energy ? reference.energy : 0, 2e-6 * reference.energy_scale);
        }
    };
    run_with(1, start, options);
}

// Tokens hop between elements at random while the elements migrate, run kernels, take broadcasts and contribute.
struct Wanderer : Element<Wanderer> {
    static constexpr int count = 23, hops = 60, rounds = 12;

    Wanderer() = default;
    explicit Wanderer(std::uint32_t seed) : state(seed * count + static_cast<std::uint32_t>(index())) {}
    void pup(Pup& p) { p(state, seen, beats, flips, sign); }

    int below(int bound) { return static_cast<int>((state = state * 1664525 + 1013904223) >> 8) % bound; }
    void stir() {
        if (below(3) == 0)
            migrate(below(workers()));
        if (below(4) == 0)
            accelerate<second::Step, &Wanderer::flipped>(sign);
    }
    void flipped() { ++flips; }

    void visit(int token, int hop, std::vector<int> load) {
        if (sign != (flips % 2 ? -1 : 1) || !std::ranges::all_of(load, [&](int each) { return each == token; }))
            throw Error("a method saw a kernel's unfinished work, or a damaged load");
        seen.push_back(token * hops + hop);
        load.resize(below(50) == 0 ? 20000 : below(8), token);
        if (hop + 1 < hops)
            array()[below(count)].send<&Wanderer::visit>(token, hop + 1, std::move(load));
        stir();
    }
    void beat(int round, const Callback<int>& done) {
        beats.push_back(round);
        contribute<Sum>(1, done);
        visit(round * count + static_cast<int>(index()), 0, {});
    }
    Task<int> count_in() {
        co_await array()[below(count)].call<&Wanderer::stir>();
        co_return 1;
    }
    std::vector<int> visits() const { return seen; }
    std::vector<int> all_beats() const { return beats; }

    std::uint32_t state = 0;
    std::vector<int> seen, beats;
    int flips = 0;
    std::int32_t sign = 1;
};

/// Whether the values are each number below `bound`, that many times.
bool each_times(std::vector<int> values, int bound, int times) {
    std::ranges::sort(values);
    int n = 0;
    return std::ssize(values) == bound * times && std::ranges::all_of(values, [&](int v) { return v == n++ / times; });
}

Task<> race(std::uint32_t seed) {
    constexpr int count = Wanderer::count, rounds = Wanderer::rounds;
    const auto array =
        Array<Wanderer>::create({count, seed % 2 ? Placement::blocks : Placement::round_robin, true}, seed);
    std::vector<Future<int>> counts;
    for (int round = 0; round < rounds; ++round) {
        array.broadcast<&Wanderer::beat>(round, counts.emplace_back().callback());
        // Rounds of `contribute` are matched by their order, so each broadcast must land before the next.
        EXPECT_EQ(co_await counts.back(), count);
        counts.back() = array.reduce<&Wanderer::count_in, Sum>();
        if (round % 3 == 0)
            co_await balance();
    }
    for (Future<int>& each : counts)
        EXPECT_EQ(co_await each, count);
    co_await quiescence();
    EXPECT_TRUE(
        each_times(co_await array.reduce<&Wanderer::visits, Concatenate>(), rounds * count * Wanderer::hops, 1));
    EXPECT_TRUE(each_times(co_await array.reduce<&Wanderer::all_beats, Concatenate>(), rounds, count));
    array.destroy();
}

TEST(Job, MessagesRacingWithMigrationArriveExactlyOnce) {
    const char* scale = std::getenv("CELLAR_TEST_SCALE");
    for (int seed = 0; seed < 3 * (scale ? std::atoi(scale) : 1); ++seed) {
        SCOPED_TRACE(seed);
        run_with(1 + seed % 3, [&] { return race(seed); });
    }
}

} // namespace
} // namespace cellar::test
