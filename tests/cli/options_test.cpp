#include <cellar/error.h>
#include <cellar/options.h>

#include <gmock/gmock.h>

namespace cellar {
namespace {

TEST(Options, AppliesEachOption) {
    Options options;
    options.apply("--engine interp --host-level=avx2 --cycles --no-fetch-costs --no-dma-costs --limit 0x10K "
                  "--threads 3 --spes 6 --no-cache --cache-folder '/a b' --eager-jit");
    EXPECT_THAT(options, testing::FieldsAre(Engine::interpreter, HostLevel::avx2, true, false, false, 0x4000, 3, 6,
                                            false, "/a b", true));
}

TEST(Options, KeepsWhatIsNotMentionedAndTakesTheLastValue) {
    Options options{.cycles = true};
    options.apply("");
    options.apply("--limit 1 --engine interp --limit 2 --engine jit");
    EXPECT_TRUE(options.cycles);
    EXPECT_EQ(options.limit, 2);
    EXPECT_EQ(options.engine, Engine::jit);
}

TEST(Options, BadTextChangesNothing) {
    for (const std::string bad :
         {"--help", "--argp 1", "word", "--limit", "--limit 0x", "--limit 1 2", "--threads 1M"}) {
        Options options;
        EXPECT_THROW(options.apply("--engine interp " + bad), Error) << bad;
        EXPECT_EQ(options.engine, Engine::jit);
    }
}

} // namespace
} // namespace cellar
