// Each kind of file that cannot run is refused with its own reason.
#include "cellar/error.h"
#include "cellar/program.h"
#include "loader/samples.h"

#include <gmock/gmock.h>

#include <unistd.h>

#include <csignal>
#include <thread>

namespace cellar::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

template <class Load>
std::string message_of(Load load) {
    try {
        load();
    } catch (const Error& error) {
        EXPECT_EQ(error.exit_status(), refused_status);
        return error.what();
    }
    return "accepted";
}

std::string refusal(const Image& image) {
    return message_of([&] { Program::parse(image, "sample"); });
}

std::string refusal(const std::filesystem::path& path) {
    return message_of([&] { Program::read(path); });
}

class Refusal : public testing::Test {
protected:
    Image sample = assemble(sample_source);
    Scratch scratch;
};

TEST_F(Refusal, MissingFile) {
    EXPECT_THAT(refusal(scratch / "absent"), StartsWith((scratch / "absent: no such file").string()));
}

TEST_F(Refusal, UnreadableFile) {
    std::filesystem::create_symlink("loop", scratch / "loop");
    EXPECT_THAT(refusal(scratch / "loop"), HasSubstr("cannot read the file: Too many levels"));
}

TEST_F(Refusal, Folder) { EXPECT_THAT(refusal(scratch.path()), HasSubstr("is a folder")); }

TEST_F(Refusal, EmptyFile) {
    write_file(scratch / "empty", "");
    EXPECT_THAT(refusal(scratch / "empty"), HasSubstr("is empty"));
    EXPECT_THAT(refusal(Image{}), StartsWith("sample: the file is empty"));
}

TEST_F(Refusal, FileCutAtAnyByte) {
    while (sample.size() > 1) {
        sample.pop_back();
        ASSERT_THAT(refusal(sample), HasSubstr("truncated: it has " + std::to_string(sample.size())));
    }
}

TEST_F(Refusal, NotElf) {
    write_file(scratch / "source.s", sample_source);
    EXPECT_THAT(refusal(scratch / "source.s"), HasSubstr("not an ELF file"));
    EXPECT_THAT(refusal(Image{'S', 'C', 'E', 0}), HasSubstr("truncated"));
}

TEST_F(Refusal, ForeignMachine) {
    EXPECT_THAT(refusal(with(sample, machine, EM_PPC)), HasSubstr("for PowerPC, not for the SPU"));
    EXPECT_THAT(refusal(with(sample, machine, EM_PPC64)), HasSubstr("for 64-bit PowerPC"));
    EXPECT_THAT(refusal(with(sample, machine, 999)), HasSubstr("for machine 999"));
    EXPECT_THAT(refusal(tool("spu-as")), testing::ContainsRegex("for (x86-64|AArch64), not"));
}

TEST_F(Refusal, WrongClass) {
    EXPECT_THAT(refusal(with(sample, {EI_CLASS, 1}, ELFCLASS64)), HasSubstr("32-bit and big-endian"));
}

TEST_F(Refusal, NotAnExecutable) {
    EXPECT_THAT(refusal(build(sample_source, {}, {"-r"})), AllOf(HasSubstr("relocatable"), HasSubstr("spu-ld")));
    EXPECT_THAT(refusal(with(sample, file_type, ET_CORE)), HasSubstr("not an executable"));
}

TEST_F(Refusal, SegmentBeyondLocalStore) {
    EXPECT_EQ(refusal(with(sample, segment_size, 0x40000)), "accepted");
    EXPECT_THAT(refusal(with(sample, segment_size, 0x40001)), HasSubstr("from 0x0 to 0x40001 lies beyond the 256 KiB"));
    EXPECT_THAT(refusal(with(sample, segment_address, 0xfffffff0)), HasSubstr("beyond the 256 KiB"));
}

TEST_F(Refusal, DamagedSegments) {
    EXPECT_THAT(refusal(with(sample, segment_size, 4)), HasSubstr("has room for 4"));
    EXPECT_THAT(refusal(with(sample, segment_offset, 0xfffffff0)), HasSubstr("truncated"));
    EXPECT_THAT(refusal(with(sample, segment_count, 0)), HasSubstr("no segment to load"));
}

TEST_F(Refusal, BadEntry) {
    EXPECT_THAT(refusal(with(sample, entry, 0x40000)), HasSubstr("entry point 0x40000 lies beyond"));
    EXPECT_THAT(refusal(with(sample, entry, 2)), HasSubstr("not a multiple of 4"));
}

TEST_F(Refusal, HugeFile) {
    write_file(scratch / "huge", std::string(sample.begin(), sample.end()));
    std::filesystem::resize_file(scratch / "huge", 1 << 30);
    EXPECT_THAT(refusal(scratch / "huge"), HasSubstr("too large"));
}

TEST_F(Refusal, EndlessDevice) { EXPECT_THAT(refusal("/dev/zero"), HasSubstr("not an ELF file")); }

TEST_F(Refusal, EndlessPipeThatStartsWell) {
    std::signal(SIGPIPE, SIG_IGN);
    int ends[2];
    ASSERT_EQ(pipe(ends), 0);
    sample.resize(0x10000);
    std::thread writer([&] {
        while (write(ends[1], sample.data(), sample.size()) > 0) {
        }
    });
    EXPECT_THAT(refusal("/dev/fd/" + std::to_string(ends[0])), HasSubstr("too large"));
    close(ends[0]);
    writer.join();
    close(ends[1]);
}

TEST_F(Refusal, EscapesControlCharactersInTheName) {
    EXPECT_THAT(refusal(scratch / "a\x1b[2J"), AllOf(HasSubstr("a\\x1B[2J"), Not(HasSubstr("\x1b"))));
    EXPECT_THAT(refusal(scratch / "größe"), HasSubstr("größe"));
}

} // namespace
} // namespace cellar::test
