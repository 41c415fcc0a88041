// A damaged file is either refused or safe to use; nothing crashes or prints. These tests also run under sanitizers.
#include "cellar/error.h"
#include "cellar/program.h"
#include "loader/samples.h"

#include <gtest/gtest.h>

#include <random>

namespace cellar::test {
namespace {

/// Uses everything that a program offers. False if it is refused.
bool exercise(const Image& image) {
    try {
        const Program program = Program::parse(image);
        const auto whole = program.image();
        for (const Program::Segment& segment : program.segments()) {
            EXPECT_LE(std::uint64_t{segment.address} + segment.size, 0x40000);
            EXPECT_LE(segment.bytes.size(), segment.size);
            EXPECT_LE(segment.bytes.data() - whole.data() + segment.bytes.size(), whole.size());
        }
        EXPECT_LT(program.entry(), 0x40000);
        const std::string text = program.locate(program.symbol("work").value_or(8)) + program.disassemble();
        EXPECT_TRUE(std::ranges::none_of(text, [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n'; }));
        return true;
    } catch (const Error&) {
        return false;
    }
}

class Damage : public testing::TestWithParam<const char*> {
protected:
    void SetUp() override { testing::internal::CaptureStderr(); }
    void TearDown() override { EXPECT_EQ(testing::internal::GetCapturedStderr(), ""); }

    Image sample = build(sample_source, {GetParam()});
};

TEST_P(Damage, ToAnyOneByte) {
    std::size_t accepted = 0;
    for (std::size_t offset = 0; offset < sample.size(); ++offset)
        for (const unsigned value : {0x00, 0x01, 0x19, 0x1b, 0x7f, 0x80, 0xff})
            accepted += exercise(with(sample, {offset, 1}, value));
    // Most bytes are symbols and DWARF, whose damage must not stop a program from loading.
    EXPECT_GT(accepted, sample.size() * 6);
}

TEST_P(Damage, AtRandom) {
    constexpr int rounds = 20000;
    std::mt19937 random(2);
    int accepted = 0;
    for (int round = 0; round < rounds; ++round) {
        Image image = sample;
        // Changes fall close together in half of the rounds, to reach what needs two faults in one structure.
        const std::size_t spread = round % 2 ? 48 : image.size() - 4;
        const std::size_t base = random() % (image.size() - 3 - spread);
        for (auto changes = 1 + random() % 8; changes > 0; --changes) {
            const std::array<std::uint32_t, 4> values{0, ~0U, std::uint32_t(random() % 48), std::uint32_t(random())};
            const Field field{base + random() % spread, std::size_t{1} << random() % 3};
            image = with(std::move(image), field, values[random() % values.size()]);
        }
        accepted += exercise(image);
    }
    EXPECT_GT(accepted, rounds / 2);
    EXPECT_LT(accepted, rounds);
}

INSTANTIATE_TEST_SUITE_P(Dwarf, Damage, testing::Values("--gdwarf-2", "--gdwarf-5"),
                         [](const auto& info) { return std::string("Version") + info.param[9]; });

TEST(LineTable, WithAnEndlessListIsIgnored) {
    // 2^35 folders, each described by a form that takes no bytes.
    const Program program = Program::parse(build(R"(
_start: stop
        .section .debug_line
        .long 2f - 1f
1:      .short 5; .byte 4, 0; .long 2f - 3f
3:      .byte 4, 1, 1, -5, 14, 1
        .byte 1, 1, 0x19; .uleb128 0x800000000
        .byte 0, 0, 0, 0
2:
)",
                                                 {}));
    EXPECT_EQ(program.locate(0), "_start");
}

} // namespace
} // namespace cellar::test
