// Runs the self-checking programs in programs/.
#include "support/workshop.h"

namespace cellar::test {
namespace {

class Programs : public Workshop, public testing::WithParamInterface<const char*> {
protected:
    void expect_to_pass(const std::string& arguments) const {
        const std::string folder = source_folder() / "tests/front/programs";
        EXPECT_EQ(output_of("here=$PWD; cd '" + folder + "'; spu-gcc -w -fverify -o $here/test.elf " + GetParam() +
                            " " + arguments + "; cellar run --no-cache $here/test.elf"),
                  "")
            << arguments;
    }
};

TEST_P(Programs, CallAssembly) { expect_to_pass("calling.c registers.S"); }
TEST_P(Programs, AreCalledByAssembly) { expect_to_pass("called.c registers.S"); }
TEST_P(Programs, PassClassesAsGccDoes) { expect_to_pass("classes.cpp registers.S"); }
TEST_P(Programs, ReadVariableArguments) { expect_to_pass("varargs.c"); }
TEST_P(Programs, UseInlineAssembly) { expect_to_pass("inline_assembly.c"); }
TEST_P(Programs, MayBeWrittenInOldC) { expect_to_pass("old.c old_other.c"); }
TEST_P(Programs, MayBeWrittenInOldCxx) { expect_to_pass("-fpermissive old.cpp"); }
TEST_P(Programs, MayBeWrittenInC17) { expect_to_pass("-std=c17 modern.c"); }
TEST_P(Programs, MayBeWrittenInCxx20) { expect_to_pass("-std=c++20 modern.cpp"); }

TEST_P(Programs, HaveGccsLayout) {
    expect_to_pass("layout.c");
    expect_to_pass("-x c++ layout.c");
}

TEST_P(Programs, UseVectors) {
    expect_to_pass("-std=gnu89 vectors.c");
    expect_to_pass("-x c++ -std=gnu++98 vectors.c");
}

INSTANTIATE_TEST_SUITE_P(, Programs, testing::Values("-O0", "-O2", "-Os"),
                         [](const auto& level) { return std::string(level.param + 1); });

} // namespace
} // namespace cellar::test
