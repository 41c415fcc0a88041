// The disassembler and the listing against GNU objdump, character for character.
#include "cellar/program.h"
#include "isa/spu/disassemble.h"
#include "isa/spu/table.h"
#include "support/tools.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>
#include <sstream>

namespace cellar::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> lines_from_first_section(const std::string& listing) {
    std::istringstream text(listing.substr(listing.find("Disassembly of")));
    std::vector<std::string> lines;
    for (std::string line; std::getline(text, line);)
        lines.push_back(line);
    return lines;
}

void expect_same_listing(const fs::path& elf) {
    const Outcome objdump = run_command({tool("spu-objdump"), "-dz", elf});
    ASSERT_EQ(objdump.status, 0) << objdump.err;
    const auto expected = lines_from_first_section(objdump.out);
    const auto actual = lines_from_first_section(Program::read(elf).disassemble());
    for (std::size_t n = 0; n < std::min(expected.size(), actual.size()); ++n)
        ASSERT_EQ(actual[n], expected[n]) << elf;
    EXPECT_EQ(actual.size(), expected.size()) << elf;
}

/// Every value of the top 11 bits, with operands that are zero, all ones, each mix of option bits, and random.
std::string every_opcode() {
    constexpr std::uint32_t operand_mask = (1U << spu::opcode_shift) - 1;
    std::mt19937 random(1);
    std::string source = ".globl _start\n_start:\n";
    for (std::uint32_t slot = 0; slot < spu::decode_table.size(); ++slot) {
        std::vector<std::uint32_t> operands{0, operand_mask, 16 << 14, 17 << 14, 16 << 7, 17 << 7};
        for (std::uint32_t options = 0; options < 8; ++options)
            operands.push_back(options << 18 | (random() & 0x3ffff));
        while (operands.size() < 28)
            operands.push_back(random() & operand_mask);
        for (const std::uint32_t bits : operands)
            source += fmt::format(".long {:#x}\n", slot << spu::opcode_shift | bits);
    }
    return source;
}

class Objdump : public testing::Test {
protected:
    void build(std::string_view source) {
        const auto image = assemble(source);
        write_file(elf, std::string(image.begin(), image.end()));
    }

    Scratch scratch;
    fs::path elf = scratch / "test.elf";
};

TEST_F(Objdump, AgreesOnEveryOpcodeWithSymbols) {
    build(every_opcode());
    expect_same_listing(elf);
}

TEST_F(Objdump, AgreesOnEveryOpcodeWithoutSymbols) {
    build(every_opcode());
    ASSERT_EQ(run_command({tool("spu-strip"), elf}).status, 0);
    expect_same_listing(elf);
}

TEST_F(Objdump, AgreesOnLabelsAndSections) {
    build(R"(
        .globl _start, work
        .type work, @function
_start: hbrr call, work
        lqr $3, table + 16
        ila $4, table
call:   brsl $0, work
        brsl $0, finish
        stop 0x2000
alias:
work:   ai $3, $3, -1
        brnz $3, work
        bi $0
        .section .fini, "ax"
finish: lnop
        bi $0
        .data
        .balign 16
table:  .space 32)");
    expect_same_listing(elf);
}

TEST_F(Objdump, AgreesOnCompiledPrograms) {
    if (!fs::exists(shared("spu-workloads")))
        GTEST_SKIP() << shared("spu-workloads") << " is absent";
    for (const fs::path& path : fs::directory_iterator(shared("spu-workloads")))
        if (path.extension() == ".elf")
            expect_same_listing(path);
}

TEST(Disassemble, WritesBareAddressesWithoutAPrinter) {
    EXPECT_EQ(spu::disassemble(0x32000200, 0x100), "br\t0x110\t# 110");
    EXPECT_EQ(spu::disassemble(0x35080000, 0), "bid\t$0");
    EXPECT_EQ(spu::disassemble(0x00800000, 0), ".long 0x800000");
}

} // namespace
} // namespace cellar::test
