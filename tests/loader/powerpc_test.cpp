// A damaged PowerPC file is either refused or safe to use. These tests also run under sanitizers.
#include "machine/ppu/executable.h"
#include "support/tools.h"

#include <cellar/error.h>

#include <gmock/gmock.h>

namespace cellar::test {
namespace {

using testing::HasSubstr;

class PowerPc : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        const Scratch scratch;
        write_file(scratch / "small.c", "int count;\nvoid _start(void) { ++count; }\n");
        const Outcome built = run_command({"clang-19", "--target=" + GetParam() + "-linux-gnu", "-g", "-nostdlib",
                                           "-static", "--ld-path=/usr/bin/powerpc64-linux-gnu-ld", "-Wl,-N", "-o",
                                           scratch / "small", scratch / "small.c"});
        ASSERT_EQ(built.status, 0) << built.err;
        const std::string bytes = read_file(scratch / "small");
        sample.assign(bytes.begin(), bytes.end());
        code = Symbols(sample).address_of("_start").value();
    }

    /// Uses everything that the file offers, and returns the refusal if there is one.
    std::string exercise(std::vector<u8> image) const {
        try {
            ppu::Executable file("small", std::move(image));
            for (const auto& segment : file.segments) {
                EXPECT_LE(u64{segment.address} + segment.size, 0xe0000000);
                EXPECT_LE(segment.offset + segment.bytes.size(), file.image.size());
            }
            EXPECT_EQ((file.locate(code).text + file.disassemble()).find('\x1b'), std::string::npos);
            return "";
        } catch (const Error& error) {
            return error.what();
        }
    }

    std::vector<u8> with(std::size_t offset, u8 value) const {
        std::vector<u8> image = sample;
        image[offset] = value;
        return image;
    }

    std::vector<u8> sample;
    u32 code = 0;
};

TEST_P(PowerPc, LocatesCode) { EXPECT_EQ(ppu::Executable("small", sample).locate(code).text, "_start (small.c:2)"); }

TEST_P(PowerPc, SaysWhyItRefuses) {
    EXPECT_THAT(exercise(with(7, 0x66)), HasSubstr("PS3"));
    EXPECT_THAT(exercise(with(17, 1)), HasSubstr("relocatable object"));
    EXPECT_THAT(exercise({sample.begin(), sample.begin() + 100}), HasSubstr("truncated"));
}

TEST_P(PowerPc, SurvivesDamageToAnyByte) {
    std::size_t accepted = 0;
    for (std::size_t offset = 0; offset < sample.size(); ++offset) {
        exercise({sample.begin(), sample.begin() + offset});
        for (const u8 value : {0x00, 0x1b, 0x80, 0xff})
            accepted += exercise(with(offset, value)).empty();
    }
    EXPECT_GT(accepted, sample.size() * 3);
    EXPECT_LT(accepted, sample.size() * 4);
}

INSTANTIATE_TEST_SUITE_P(, PowerPc, testing::Values("powerpc", "powerpc64"),
                         [](const auto& info) { return info.param; });

} // namespace
} // namespace cellar::test
