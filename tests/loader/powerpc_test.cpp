// A damaged PowerPC file is either refused or safe to use. These tests also run under sanitizers.
#include "machine/ppu/executable.h"
#include "support/tools.h"

#include <cellar/error.h>

#include <gmock/gmock.h>
#include <zlib.h>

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

    /// The sample in a SELF.
    std::vector<u8> wrapped(bool compressed) const {
        constexpr u64 header = 0x90, storage = 0x300, start = 0x400;
        const ppu::Executable file("small", sample);
        std::vector<u8> self{'S', 'C', 'E', 0, 0, 0, 0, 2, 0x80, 0, 0, 1};
        self.resize(start);
        const auto put = [&](u64 offset, u64 value) { store_as(&self[offset], __builtin_bswap64(value)); };
        put(0x10, start), put(0x18, sample.size()), put(0x30, header), put(0x48, storage);
        put(0x38, header + file.segment_table_offset);
        std::copy_n(sample.begin(), storage - header, &self[header]);
        std::vector<u8> body = sample;
        if (compressed) {
            const std::span<const u8> bytes = file.segments.at(0).bytes;
            uLongf size = body.size();
            compress(body.data(), &size, bytes.data(), bytes.size());
            body.resize(size);
            put(storage, start), put(storage + 8, size), put(storage + 16, u64{2} << 32);
        }
        self.insert(self.end(), body.begin(), body.end());
        return self;
    }

    std::vector<u8> sample;
    u32 code = 0;
};

TEST_P(PowerPc, LocatesCode) { EXPECT_EQ(ppu::Executable("small", sample).locate(code).text, "_start (small.c:2)"); }

TEST_P(PowerPc, SaysWhyItRefuses) {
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

TEST_P(PowerPc, OpensASelfUnlessItIsEncrypted) {
    EXPECT_EQ(ppu::Executable("small", wrapped(false)).image, sample);
    const ppu::Executable plain("small", sample), unpacked("small", wrapped(true));
    EXPECT_TRUE(std::ranges::equal(unpacked.segments.at(0).bytes, plain.segments.at(0).bytes));
    EXPECT_EQ(unpacked.entry, plain.entry);
    std::vector<u8> encrypted = wrapped(false);
    encrypted[8] = 0;
    EXPECT_THAT(exercise(encrypted), HasSubstr("SELF is encrypted"));
}

TEST_P(PowerPc, SurvivesDamageToASelf) {
    for (const bool compressed : {false, true}) {
        sample = wrapped(compressed);
        for (std::size_t offset = 0; offset < std::min<std::size_t>(sample.size(), 0x480); ++offset) {
            EXPECT_NE(exercise({sample.begin(), sample.begin() + offset}), "");
            for (const u8 value : {0x00, 0x80, 0xff})
                exercise(with(offset, value));
        }
        SetUp();
    }
}

INSTANTIATE_TEST_SUITE_P(, PowerPc, testing::Values("powerpc", "powerpc64"),
                         [](const auto& info) { return info.param; });

} // namespace
} // namespace cellar::test
