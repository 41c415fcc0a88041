// The cycle model against IBM's published latencies and issue rules.
#include "support/rig.h"

namespace cellar::test {
namespace {

/// Cycles for each of many repeats of the code, which starts at an even word.
double cycles_each(const std::string& code, bool fetch_costs = false) {
    const auto total = [&](int repeats) {
        Rig rig({.cycles = true, .fetch_costs = fetch_costs},
                "ila $20,0x30000; lnop; .rept " + std::to_string(repeats) + "\n" + code + "\n.endr; exit");
        rig.finish();
        return static_cast<double>(rig.spe.cycles());
    };
    return (total(256) - total(128)) / 128;
}

TEST(Cycles, Latencies) {
    EXPECT_EQ(cycles_each("a $3,$3,$3"), 2);
    EXPECT_EQ(cycles_each("shli $3,$3,1"), 4);
    EXPECT_EQ(cycles_each("shufb $3,$4,$4,$3"), 4);
    EXPECT_EQ(cycles_each("fma $3,$4,$4,$3"), 6);
    EXPECT_EQ(cycles_each("lqd $3,0($3)"), 6);
    EXPECT_EQ(cycles_each("mpy $3,$3,$3"), 7);
    EXPECT_EQ(cycles_each("dfa $3,$3,$3"), 13);
    EXPECT_EQ(cycles_each("dfa $3,$4,$4"), 7);
}

TEST(Cycles, DualIssueNeedsAnAlignedPairWithTheEvenPipeFirst) {
    EXPECT_EQ(cycles_each("a $3,$4,$4; rotqbyi $5,$4,1"), 1);
    EXPECT_EQ(cycles_each("rotqbyi $5,$4,1; a $3,$4,$4"), 2);
    EXPECT_EQ(cycles_each("a $3,$4,$4; a $5,$4,$4"), 2);
}

TEST(Cycles, BranchesCostEighteenUnlessHintedInTime) {
    EXPECT_EQ(cycles_each("br .+4"), 18);
    EXPECT_EQ(cycles_each("brnz $3,.+4"), 1);
    const std::string twenty = ".rept 20; lnop; .endr; ";
    EXPECT_EQ(cycles_each("hbrr 1f,2f;" + twenty + "1: br 2f; 2:"), 22);
    EXPECT_EQ(cycles_each("hbrr 1f,2f;" + twenty + "1: brnz $3,2f; 2:"), 21 + 18);
    EXPECT_EQ(cycles_each("hbrr 1f,2f; 1: br 2f; 2:"), 15);
    EXPECT_EQ(cycles_each("hbrr 1f,2f; 1: br 2f; 2:", true), 1 + 18);
}

TEST(Cycles, UnbrokenLoadsStarveInstructionFetch) {
    const std::string loads = ".rept 15; a $3,$4,$4; lqd $5,0($20); .endr; a $3,$4,$4; ";
    EXPECT_EQ(cycles_each(loads + "lqd $5,0($20)"), 16);
    EXPECT_GT(cycles_each(loads + "lqd $5,0($20)", true), 20);
    EXPECT_EQ(cycles_each(loads + "hbrp", true), 16);
}

TEST(Cycles, TransfersHaveTheHardwaresLatencyAndBandwidth) {
    EXPECT_NEAR(cycles_each("dma GET, 0x30000, MAIN, 128; tags 1") / 3.2, 100, 15);
    EXPECT_NEAR(16384 / cycles_each("dma GET, 0x30000, MAIN, 16384") * 3.2, 25.6, 0.1);
}

} // namespace
} // namespace cellar::test
