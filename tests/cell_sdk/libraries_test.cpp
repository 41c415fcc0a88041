#include "support/workshop.h"

namespace cellar::test {
namespace {

class CellLibraries : public Workshop, public testing::WithParamInterface<const char*> {
protected:
    std::string run(const std::string& name, const std::string& libraries) {
        write("a.c", read_file(source_folder() / "tests/cell_sdk/programs" / name));
        const std::string target = GetParam();
        return output_of("cellar cc --target " + target + " -O2 a.c " + libraries + " && cellar run " +
                         (target == "spu" ? "--memory 4K" : "") + " a.out");
    }
};
INSTANTIATE_TEST_SUITE_P(, CellLibraries, testing::Values("spu", "ppu32", "ppu64"),
                         [](const auto& info) { return info.param; });

TEST_P(CellLibraries, MathematicsIsNearLibms) { EXPECT_EQ(run("mathematics.c", "-lsimdmath -lmassv"), ""); }
TEST_P(CellLibraries, MiscAndSyncWork) { EXPECT_EQ(run("miscellany.c", "-lmisc -lsync"), ""); }

} // namespace
} // namespace cellar::test
