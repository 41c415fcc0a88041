#include "machine/epiphany/executable.h"
#include "support/tools.h"

#include <cellar/error.h>

#include <gmock/gmock.h>

namespace cellar::test {
namespace {

using testing::HasSubstr;
using Image = std::vector<std::uint8_t>;

class EpiphanyFile : public testing::Test {
protected:
    void SetUp() override {
        write_file(scratch / "a.s",
                   ".global _start\n_start: bl f\n.byte 0x0b, 0\nf: fabs r1, r2\n.byte 1\ng: .byte 2\n");
        ASSERT_EQ(run_command({tool("e-as"), "-o", scratch / "a.o", scratch / "a.s"}).status, 0);
        ASSERT_EQ(run_command({tool("e-ld"), "-N", "-o", scratch / "a.elf", scratch / "a.o"}).status, 0);
    }

    Image read(const char* name) const {
        const std::string bytes = read_file(scratch / name);
        return {bytes.begin(), bytes.end()};
    }

    /// Its listing, or why it is refused.
    static std::string exercise(Image image) {
        try {
            return epiphany::Executable("a", std::move(image)).disassemble();
        } catch (const Error& error) {
            return error.what();
        }
    }

    Scratch scratch;
};

TEST_F(EpiphanyFile, ListsAFunctionThatFollowsData) {
    EXPECT_THAT(exercise(read("a.elf")),
                testing::AllOf(HasSubstr("\t*unknown*\n"), HasSubstr("\tfabs r1,r2\n"), HasSubstr("\t.byte 0x1\n")));
}

TEST_F(EpiphanyFile, IsRefusedWithTheReason) {
    EXPECT_THAT(exercise(read("a.o")), HasSubstr("not an executable"));
    EXPECT_THAT(exercise(read("a.s")), HasSubstr("not an ELF file for the Epiphany"));
    Image cut = read("a.elf");
    cut.pop_back();
    EXPECT_THAT(exercise(cut), HasSubstr("truncated"));
}

TEST_F(EpiphanyFile, SurvivesDamageToAnyByte) {
    const Image sample = read("a.elf");
    std::size_t listed = 0;
    for (std::size_t offset = 0; offset < sample.size(); ++offset) {
        exercise({sample.begin(), sample.begin() + offset});
        for (const std::uint8_t value : {0x00, 0x1b, 0x80, 0xff}) {
            Image damaged = sample;
            damaged[offset] = value;
            listed += exercise(damaged).starts_with("Disassembly");
        }
    }
    EXPECT_GT(listed, sample.size() * 3);
    EXPECT_LT(listed, sample.size() * 4);
}

} // namespace
} // namespace cellar::test
