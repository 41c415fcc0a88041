// What a sound executable tells about itself.
#include "cellar/program.h"
#include "loader/samples.h"

#include <gmock/gmock.h>

#include <thread>

namespace cellar::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Program, HasItsEntryAndSegments) {
    const Image image = build(sample_source, {}, {"-Ttext=0x100"});
    const Program program = Program::parse(image, "sample");
    EXPECT_EQ(program.name(), "sample");
    EXPECT_TRUE(std::ranges::equal(program.image(), image));
    EXPECT_EQ(program.entry(), 0x100);
    ASSERT_EQ(program.segments().size(), 2);
    const Program::Segment &code = program.segments()[0], &data = program.segments()[1];
    EXPECT_TRUE(code.executable);
    EXPECT_FALSE(code.overlay);
    EXPECT_THAT(code.bytes.subspan(0x104 - code.address, 4), ElementsAre(0, 0, 0x20, 0));
    EXPECT_FALSE(data.executable);
    EXPECT_EQ(data.address, program.symbol("table"));
    EXPECT_EQ(data.bytes.size(), 16);
    EXPECT_EQ(data.size, 16 + 256);
}

TEST(Program, ReadsAFileOfManyPieces) {
    const Scratch scratch;
    const Image image = assemble("stop; .data; .fill 200000, 1, 7");
    write_file(scratch / "large.elf", std::string(image.begin(), image.end()));
    EXPECT_TRUE(std::ranges::equal(Program::read(scratch / "large.elf").image(), image));
}

TEST(Program, FindsSymbols) {
    const Program program = Program::parse(assemble(sample_source));
    EXPECT_EQ(program.symbol("_start"), 0);
    EXPECT_EQ(program.symbol("work"), 8);
    EXPECT_EQ(program.symbol("wor"), std::nullopt);
}

TEST(Program, LocatesAddressesWithEachVersionOfDwarf) {
    for (const char* version : {"--gdwarf-2", "--gdwarf-3", "--gdwarf-4", "--gdwarf-5"}) {
        const Program program = Program::parse(build(sample_source, {version}));
        EXPECT_EQ(program.locate(4), "_start+0x4 (test.s:3)") << version;
        EXPECT_EQ(program.locate(8), "work (test.s:5)") << version;
        EXPECT_EQ(program.locate(12), "work+0x4 (test.s:6)") << version;
        EXPECT_EQ(program.locate(16), "test.s:8") << version;
    }
}

TEST(Program, LocatesAddressesWithoutDwarf) {
    const Program program = Program::parse(build(sample_source, {}));
    EXPECT_EQ(program.locate(12), "work+0x4");
    EXPECT_EQ(program.locate(program.symbol("table").value_or(0) + 8), "table+0x8");
    EXPECT_EQ(program.locate(0x30000), "");
}

TEST(Program, ListsSegmentsWhenSectionsAreGone) {
    const Program program = Program::parse(with(with(assemble(sample_source), section_table, 0), section_count, 0));
    EXPECT_EQ(program.symbol("work"), std::nullopt);
    EXPECT_EQ(program.locate(8), "");
    EXPECT_THAT(program.disassemble(), AllOf(HasSubstr("   0:\t33 00 01 00 \tbrsl\t$0,0x8\n"), HasSubstr("il\t$3,7")));
}

TEST(Program, ListsAnIncompleteLastWord) {
    const Image image = with(with(assemble(sample_source), section_table, 0), section_count, 0);
    const Field stored_size{sizeof(Elf32_Ehdr) + offsetof(Elf32_Phdr, p_filesz), 4};
    EXPECT_THAT(Program::parse(with(image, stored_size, 10)).disassemble(), testing::EndsWith(".byte 0x40,0x80\n"));
}

TEST(Program, KeepsOverlaysApart) {
    const Scratch scratch;
    write_file(scratch / "overlays.ld",
               "SECTIONS { OVERLAY : { .one { *(.one) } .two { *(.two) } } } INSERT AFTER .text;");
    const Program program = Program::parse(build(R"(
        .globl _start; .type first, @function; .type second, @function
_start: brsl $0, first; brsl $0, second; stop
        .section .one, "ax"
first:  lnop; br first
        .section .two, "ax"
second: nop; br second
)",
                                                 {"-g"}, {"-T", scratch / "overlays.ld"}));
    const std::uint32_t shared_address = program.symbol("first").value_or(0);
    EXPECT_EQ(program.symbol("second"), shared_address);
    for (const Program::Segment& segment : program.segments())
        EXPECT_EQ(segment.overlay, segment.address == shared_address) << segment.address;
    EXPECT_EQ(std::ranges::count(program.segments(), true, &Program::Segment::overlay), 2);
    EXPECT_EQ(program.locate(shared_address + 4), "first+0x4 or second+0x4");
    EXPECT_THAT(program.disassemble(), AllOf(HasSubstr("<first>\t#"), HasSubstr("<second>\t#")));
}

TEST(Program, EscapesControlCharactersInNames) {
    Image image = renamed(assemble(sample_source), "work", "\x1b[2J");
    image = renamed(renamed(image, "test.s",
                            "\x9b"
                            "2Jt.s"),
                    ".text", ".\a\r\nt");
    const Program program = Program::parse(image);
    EXPECT_EQ(program.locate(8), "\\x1B[2J (\\x9B2Jt.s:5)");
    EXPECT_THAT(program.disassemble(), AllOf(HasSubstr("<\\x1B[2J>:"), Not(testing::ContainsRegex("[\x1b\a\r]"))));
}

TEST(Program, ThreadsMayShareTheFirstLookup) {
    const Program program = Program::parse(assemble(sample_source));
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads)
        thread = std::jthread([program] { EXPECT_EQ(program.locate(8), "work (test.s:5)"); });
}

} // namespace
} // namespace cellar::test
