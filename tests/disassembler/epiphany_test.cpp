// The Epiphany's table and listing against GNU objdump, character for character.
#include "isa/epiphany/table.h"
#include "machine/epiphany/executable.h"
#include "support/tools.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>
#include <sstream>

namespace cellar::test {
namespace {

class EpiphanyObjdump : public testing::Test {
protected:
    void expect_same_listing(const std::string& source) {
        write_file(scratch / "test.s", ".section .local, \"ax\"\nlow: nop\n.text\n.global _start\n_start:\n" + source);
        ASSERT_EQ(run_command({tool("e-as"), "-o", scratch / "test.o", scratch / "test.s"}).err, "");
        write_file(scratch / "test.ld", "SECTIONS { .text 0x80000000 : { *(.text) } .local 0 : { *(.local) } }");
        ASSERT_EQ(run_command({tool("e-ld"), "-T", scratch / "test.ld", "-o", elf, scratch / "test.o"}).status, 0);
        const std::string theirs = run_command({tool("e-objdump"), "-dz", elf}).out;
        std::istringstream expected(theirs.substr(theirs.find("Disassembly of")));
        std::istringstream actual(epiphany::Executable(elf).disassemble());
        std::string wanted, line;
        while (std::getline(expected, wanted)) {
            ASSERT_TRUE(std::getline(actual, line)) << wanted;
            // Here objdump writes the operands' names in place of their registers.
            const std::size_t length = wanted.ends_with("fabs rd,rn") ? wanted.find("rd,rn") : wanted.npos;
            ASSERT_EQ(line.substr(0, length), wanted.substr(0, length));
        }
        EXPECT_FALSE(std::getline(actual, line)) << line;
    }

    /// After a short instruction the upper half starts another, which ends with the `nop` at the latest.
    static std::string words(std::uint32_t word) {
        return fmt::format(".short {},{},0x1a2\n", word & 0xffff, word >> 16);
    }

    Scratch scratch;
    std::filesystem::path elf = scratch / "test.elf";
    std::mt19937 random{1};
};

TEST_F(EpiphanyObjdump, AgreesOnEveryLowerHalf) {
    std::string source;
    for (std::uint32_t half = 0; half <= 0xffff; ++half)
        source += words(half);
    expect_same_listing(source);
}

/// Whatever tells long instructions apart lies in the low ten bits of each half, but for `movt`.
TEST_F(EpiphanyObjdump, AgreesOnEveryLongOpcode) {
    std::string source;
    for (std::uint32_t lower = 0; lower < 0x400; ++lower)
        for (std::uint32_t upper = 0; upper < 0x80 && (lower & 8); ++upper)
            source += words(upper << 16 | lower | (random() & (random() % 2 ? 0xfc00fc00 : 0xff80fc00)));
    expect_same_listing(source);
}

TEST_F(EpiphanyObjdump, AgreesOnEachRowAndItsNeighbours) {
    std::string source;
    for (const epiphany::Row& row : epiphany::rows) {
        for (const epiphany::Encoding& form : row.forms) {
            source += words(form.bits()) + words(form.bits() | ~form.fixed());
            for (unsigned bit = 0; bit < 8 * form.size(); ++bit)
                source +=
                    words(form.bits() ^ 1U << bit) + words((form.bits() | (random() & ~form.fixed())) ^ 1U << bit);
            for (unsigned n = 0; n < 200; ++n)
                source += words(form.bits() | (random() & ~form.fixed()));
        }
    }
    expect_same_listing(source);
}

TEST_F(EpiphanyObjdump, AgreesOnLabelsAndSections) {
    expect_same_listing(R"(
        bl work
        trap 3
work:   sub r0, r0, #1
        bne work
        rts
        .section .local, "ax"
near:   movfs r0, coreid
        movts dma1count, r40
        jr lr
        b near
)");
}

TEST(EpiphanyTable, HasNoTwoFormsThatMatchOneWord) {
    std::vector<const epiphany::Encoding*> forms;
    for (const epiphany::Row& row : epiphany::rows)
        for (const epiphany::Encoding& form : row.forms)
            forms.push_back(&form);
    for (const epiphany::Encoding* a : forms)
        for (const epiphany::Encoding* b : forms)
            EXPECT_FALSE(a != b && a->matches(a->bits() | b->bits()) && b->matches(a->bits() | b->bits()))
                << std::hex << a->bits() << " " << b->bits();
}

} // namespace
} // namespace cellar::test
