#include "offload/job.h"
#include "offload_pup/sample.h"
#include "support/tools.h"

namespace cellar::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<int> numbers_in(const Bytes& bytes) {
    std::vector<int> numbers(bytes.size());
    std::ranges::transform(bytes, numbers.begin(), [](std::byte byte) { return static_cast<int>(byte); });
    return numbers;
}

template <class To, class From>
To passed(const From& from) {
    To to{};
    unpack(pack(from), to);
    return to;
}

TEST(Pup, KeepsItsFormat) {
    EXPECT_THAT(numbers_in(pack(300U, -2, 1.0F, std::string("a"), std::vector<std::uint16_t>{0x102})),
                testing::ElementsAre(0xac, 2, 3, 0, 0, 0x80, 0x3f, 1, 'a', 1, 2, 2, 1));
}

TEST(Pup, ReturnsWhatWasPackedAndMeasuresIt) {
    Sample reused;
    for (int seed = 0; seed < 300; ++seed) {
        const Sample value = sample(seed);
        const Bytes bytes = pack(value);
        unpack(bytes, reused);
        ASSERT_TRUE(reused == value) << seed;
        Pup measure;
        measure(value);
        ASSERT_EQ(measure.size(), bytes.size());
    }
    EXPECT_EQ(**passed<std::unique_ptr<std::shared_ptr<const int>>>(std::optional(std::make_shared<int>(7))), 7);
}

TEST(Pup, ChangesTheWidthOfIntegersThatFit) {
    using Wide = std::vector<std::int64_t>;
    using Narrow = std::vector<std::int32_t>;
    EXPECT_EQ(passed<Narrow>(Wide{INT32_MIN, -1, INT32_MAX}), (Narrow{INT32_MIN, -1, INT32_MAX}));
    EXPECT_EQ(passed<Wide>(Narrow{INT32_MIN, 5}), (Wide{INT32_MIN, 5}));
    EXPECT_EQ(passed<std::int32_t>(std::int64_t{INT32_MIN}), INT32_MIN);
    const auto too_large = ThrowsMessage<Error>(HasSubstr("too large for its type"));
    EXPECT_THAT([] { passed<Narrow>(Wide{std::int64_t{INT32_MAX} + 1}); }, too_large);
    EXPECT_THAT([] { passed<std::int32_t>(std::int64_t{INT32_MIN} - 1); }, too_large);
    EXPECT_THAT([] { passed<std::uint32_t>(std::uint64_t{1} << 32); }, too_large);
}

TEST(Pup, RefusesEveryTruncation) {
    const Bytes bytes = pack(sample(5));
    Sample value;
    for (auto end = bytes.begin(); end != bytes.end(); ++end)
        ASSERT_THROW(unpack(Bytes(bytes.begin(), end), value), Error);
    EXPECT_THAT([] { passed<int>(std::pair(1, 2)); }, ThrowsMessage<Error>(HasSubstr("left over")));
}

TEST(Pup, SurvivesDamage) {
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 3000; ++round) {
        Bytes bytes = pack(sample(round % 50, 1));
        for (int n = 0; n <= round % 3; ++n)
            bytes[random() % bytes.size()] = static_cast<std::byte>(round % 2 ? 0xff : random());
        try {
            Sample value;
            unpack(bytes, value);
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 1000);
}

struct Chain {
    std::unique_ptr<Chain> next;
    void pup(Pup& p) { p(next); }
};

TEST(Pup, BoundsItsDepth) {
    EXPECT_THAT(
        [] {
            Chain chain;
            unpack(Bytes(1 << 20, std::byte{1}), chain);
        },
        ThrowsMessage<Error>(HasSubstr("nested over 1000 deep")));
}

struct Keeper : Element<Keeper> {
    void pup(Pup& p) { p(text); }
    std::string text = "kept";
};

TEST(Checkpoints, RefuseDamagedAndForeignFiles) {
    const Scratch scratch;
    const std::string path = scratch / "state";
    const auto restore = [&](std::uint32_t version = 1) {
        return failure_of([&] { Checkpoint(path, version).restore(); }, {.threads = 1});
    };
    EXPECT_THAT(restore(), HasSubstr("No such file"));
    const auto save = [&](bool as_group) {
        run_with(2, [&]() -> Task<> {
            as_group ? Group<Keeper>::create() : Array<Keeper>::create(3);
            co_await Checkpoint(path).save();
        });
    };
    save(true);
    EXPECT_THAT(restore(), HasSubstr("needs 2 workers, not 1"));
    save(false);
    EXPECT_EQ(restore(), "no failure");
    EXPECT_THAT(restore(2), HasSubstr("it has version 1, and this program reads version 2"));

    const std::string good = read_file(path);
    const auto is_refused = testing::ContainsRegex("cannot restore .*state: it is (damaged|not a checkpoint)");
    for (std::size_t n = 0; n < good.size(); n += 3) {
        std::string damaged = good;
        damaged[n] ^= 4;
        for (const std::string& contents : {damaged, good.substr(0, n)}) {
            write_file(path, contents);
            ASSERT_THAT(restore(), is_refused) << n;
        }
    }
}

} // namespace
} // namespace cellar::test
