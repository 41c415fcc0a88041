// The engines share their meanings, and the PS3's records leave many out. Another emulator checks those.
#include "isa/ppu/disassemble.h"
#include "ppu/bench.h"
#include "support/random.h"
#include "support/tools.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <regex>

namespace cellar::test {
namespace {

bool is_compared(const ppu::Row& row) {
    static const std::regex left_out(
        "b|bc.*|sc|t[wd]i?|m[ft](spr|tb|msrd?)|rfid|[ts]lb.*|[ls]t?mw" // they leave, or reach other registers
        "|l[wd]arx|st[wd]cx|l?s?t?sw[ix]"                              // the same, or need aligned addresses
        "|(l|st)v[lr]xl?|ds.*"                                         // qemu lacks them, or some of their forms
        "|div.*|mulhwu?|lve.x|fcti.*|mffs|m[tc]r?fs.*|mtvscr"          // parts of their results are undefined
        "|fres|frsqrte|vre.*|vrsqrtefp|vexptefp|vlogefp"               // estimates
        "|f(add|sub|mul|div|sqrt|n?madd|n?msub)s");                    // undefined for operands that are not singles
    return !std::regex_match(std::string(row.mnemonic()), left_out);
}

u32 random_word(Random& random, ppu::Op op) {
    const ppu::Row& row = ppu::row(op);
    const bool touches_memory = row.dataflow.find_first_of("ekX") != std::string_view::npos;
    std::vector<u32> numbers;
    for (const char letter : row.dataflow) {
        if (letter == 'X' || letter == 'e' || letter == 'k')
            numbers.insert(numbers.end(), {letter == 'X' ? 4 : random.below(64), letter == 'X' ? 5U : 4U});
        else if (std::strchr("DABZdabcvxyz", letter))
            numbers.push_back(touches_memory ? 3 : 3 + random.below(4));
        else if (!std::strchr("=$wO", letter))
            numbers.push_back(op == ppu::Op::sync                              ? 0
                              : op == ppu::Op::vsldoi                          ? random.below(16)
                              : row.name.starts_with("vsplt") && letter == '2' ? random.below(4)
                                                                               : random.word());
    }
    numbers.resize(5);
    const bool overflows = row.encoding.spare_bit && row.result() == 'D' && random.one_in(2);
    // The FPSCR, which a float's dot copies from, differs in what is undefined.
    return encode(op, {numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]},
                  row.result() != 'd' && random.one_in(2)) |
           overflows << 10;
}

TEST(PpuInstructions, AgreeWithQemu) {
    const Scratch scratch;
    const std::string program = scratch / "program";
    const Outcome built = run_command(
        {"/usr/bin/clang-19", "--target=powerpc64-linux-gnu", "--ld-path=/usr/bin/powerpc64-linux-gnu-ld", "-mcpu=970",
         "-maltivec", "-O2", "-static", source_folder() / "tests/ppu/programs/each_instruction.c", "-o", program});
    ASSERT_EQ(built.status, 0) << built.err;
    Random random(1);
    std::vector<u32> words;
    std::string input;
    for (unsigned n = 0; n < cases(8) * ppu::op_count; ++n)
        if (const ppu::Row& row = ppu::rows[n % ppu::op_count]; is_compared(row)) {
            words.push_back(random_word(random, static_cast<ppu::Op>(n % ppu::op_count)));
            input +=
                fmt::format("{:x} {:d}\n", words.back(), row.dataflow.find_first_of("ekX") != std::string_view::npos);
        }
    const Outcome ours = run_command({tool("cellar"), "run", "--no-cache", program}, input),
                  theirs = run_command({"/usr/bin/qemu-ppc64", program}, input);
    ASSERT_EQ(ours.status, 0) << ours.err;
    std::istringstream got(ours.out), wanted(theirs.out);
    for (const u32 word : words) {
        std::string a, b;
        ASSERT_TRUE(wanted >> b) << ppu::disassemble(word, 0) << ": " << theirs.err;
        got >> a;
        EXPECT_TRUE(a == b) << ppu::disassemble(word, 0);
    }
}

} // namespace
} // namespace cellar::test
