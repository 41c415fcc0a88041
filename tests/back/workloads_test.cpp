#include "back/build.h"
#include "support/rig.h"

#include <cmath>

namespace cellar::test {
namespace {

class CompiledWorkloads : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, CompiledWorkloads, testing::Values("O0", "O2", "O3", "Os"),
                         [](const auto& info) { return info.param; });

TEST_P(CompiledWorkloads, GiveTheirChecksums) {
    if (!std::filesystem::exists(shared("spu-workloads")))
        GTEST_SKIP() << shared("spu-workloads") << " is absent";
    const auto table = read_table(shared("spu-workloads/expected.tsv"));
    const std::string level = std::string("-") + GetParam();
    const Scratch scratch;
    double log_ratios = 0;
    for (const auto& row : table) {
        const std::string stem = shared("spu-workloads") / row.at("program");
        SCOPED_TRACE(stem);
        compile({level, stem + ".c", "-o", scratch / "ours"});
        const std::string checksum = row.at("checksum_1") + "\n";
        if (level != "-O3") {
            EXPECT_EQ(run_command({tool("cellar"), "run", "--no-cache", "--memory", "16M", scratch / "ours"}).out,
                      checksum);
            continue;
        }
        // The model's cycles are the same on every host.
        const Timed ours = run_timed(scratch / "ours");
        const double ratio = ours.cycles / run_timed(stem + ".elf").cycles;
        EXPECT_EQ(ours.out, checksum);
        EXPECT_LE(ratio, 1.15);
        log_ratios += std::log(ratio);
    }
    if (level == "-O3")
        EXPECT_LE(std::exp(log_ratios / static_cast<double>(table.size())), 0.85);
}

} // namespace
} // namespace cellar::test
