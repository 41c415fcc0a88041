// Twelve programs compiled by GCC, from the reference material.
#include "support/rig.h"

namespace cellar::test {
namespace {

class Workloads : public InModes {};
IN_MODES(Workloads, interpreter, jit_avx2, jit_avx512, cycle_model);

TEST_P(Workloads, GiveTheirChecksumsAndCounts) {
    if (!std::filesystem::exists(shared("spu-workloads")))
        GTEST_SKIP() << shared("spu-workloads") << " is absent";
    const auto table = read_table(shared("spu-workloads/expected.tsv"));
    ASSERT_EQ(table.size(), 12U);
    for (const auto& row : table) {
        const std::string& name = row.at("program");
        SCOPED_TRACE(name);
        Options chosen = options();
        chosen.eager_jit = chosen.fetch_costs = chosen.dma_costs = false;
        Machine machine(chosen);
        machine.allocate(0x1000000, 16 << 20);
        Spe& spe = machine.add_spe();
        const std::string repeats = compiles() ? "100" : "1";
        spe.load(Program::read(shared("spu-workloads") / (name + ".elf")), 0, 0x1000000, std::stoul(repeats));
        ASSERT_EQ(spe.run().reason, Stop::Reason::exited);
        EXPECT_EQ(spe.read_outbound_mailbox(), std::stoul(row.at("checksum_" + repeats), nullptr, 16));
        EXPECT_EQ(spe.instructions(), std::stoull(row.at("instructions_" + repeats)));
        if (chosen.cycles) {
            // The table's model takes a hint's target from objdump, which prints a distance of zero as "0", and so it
            // misreads the hint at 0x838 in lz_crc. The architecture adds the distance to the hint's own address. Given
            // that address, the same model counts the figure here.
            const double expected = name == "lz_crc" ? 50'281'998 : std::stod(row.at("cycles_1"));
            EXPECT_NEAR(static_cast<double>(spe.cycles()), expected, expected * 0.0001);
        }
    }
}

} // namespace
} // namespace cellar::test
