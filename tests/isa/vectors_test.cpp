// Instruction results that were checked on hardware, from the reference material.
#include "isa/spu/table.h"
#include "support/rig.h"

#include <algorithm>

namespace cellar::test {
namespace {

using Cells = std::map<std::string, std::string>;

Quadword parse(const std::string& hex) {
    Quadword value{};
    for (std::size_t n = 0; n < 4 && hex != "-" && !hex.empty(); ++n)
        value[n] = std::stoul(hex.substr(hex.size() == 8 ? 0 : n * 8, 8), nullptr, 16);
    return value;
}

constexpr std::uint32_t encode(spu::Op op, std::uint32_t operands) {
    return std::uint32_t{spu::row(op).opcode} << spu::opcode_shift | operands;
}

class Vectors : public InModes {
protected:
    /// Runs the instruction in a loop, so that its last run is in compiled code where there is any.
    static void check(const Cells& row, std::uint32_t word, const Quadword& a, const Quadword& b, const Quadword& c,
                      const Quadword& result, bool read_flags) {
        SCOPED_TRACE(testing::PrintToString(row));
        const spu::Row& info = spu::row(spu::decode(word));
        ASSERT_EQ(info.mnemonic(), row.at("mnemonic"));
        // The instruction's registers become $10 to $13, and the inputs wait in $20 to $22.
        for (const char operand : info.syntax) {
            const char letter = operand == 'd' ? 'a' : operand;
            if (const std::size_t n = std::string_view("abct").find(letter); n != std::string_view::npos) {
                const unsigned shift = spu::register_shift(info.format, letter);
                word = (word & ~(127U << shift)) | (10 + n) << shift;
            }
        }
        using spu::Op;
        // Without the padding, so short a stretch would be left to the interpreter.
        constexpr std::uint32_t padding = 20;
        std::vector<std::uint32_t> code(padding, encode(Op::lnop, 0));
        code.front() = encode(Op::fscrwr, 23 << 7);
        code.insert(code.end(),
                    {encode(Op::ori, 22 << 7 | 13), word, read_flags ? encode(Op::fscrrd, 14) : encode(Op::lnop, 0),
                     encode(Op::ai, 0x3ff << 14 | 30 << 7 | 30), encode(Op::brnz, (-(padding + 4) & 0xffff) << 7 | 30),
                     encode(Op::stop, 0x2000)});
        Rig rig(options());
        rig.put_words(0, code);
        rig.spe.set_register(10, a);
        rig.spe.set_register(11, b);
        rig.spe.set_register(12, c);
        rig.spe.set_register(22, c);
        rig.spe.set_register(23, row.contains("fpscr_in") ? parse(row.at("fpscr_in")) : Quadword{});
        rig.spe.set_register(30, {12});
        ASSERT_EQ(rig.spe.run().reason, Stop::Reason::exited);
        EXPECT_EQ(rig.spe.get_register(13), result);
        if (read_flags)
            EXPECT_EQ(rig.spe.get_register(14), parse(row.at("fpscr_out")));
        if (compiles())
            EXPECT_GE(rig.spe.compiled_instructions(), 4 * padding);
    }

    static void check_file(const char* name, bool read_flags) {
        if (!std::filesystem::exists(shared("vectors")))
            GTEST_SKIP() << shared("vectors") << " is absent";
        const auto table = read_table(shared("vectors") / name);
        ASSERT_GT(table.size(), 100U);
        for (const Cells& row : table) {
            if (row.contains("insn_word")) {
                check(row, std::stoul(row.at("insn_word"), nullptr, 16), parse(row.at("ra")), parse(row.at("rb")),
                      parse(row.at("rc_or_rt_in")), parse(row.at("result")), read_flags);
            } else {
                const auto* info = std::ranges::find(spu::rows, row.at("mnemonic"), &spu::Row::name);
                check(row, std::uint32_t{info->opcode} << spu::opcode_shift, parse(row.at("ra_word")),
                      parse(row.at("rb_word")), {}, parse(row.at("result_word")), false);
            }
        }
    }
};

TEST_P(Vectors, Integers) { check_file("spu_int.tsv", false); }
TEST_P(Vectors, Floats) { check_file("spu_float.tsv", false); }
TEST_P(Vectors, FloatsWithFlags) { check_file("spu_float.tsv", true); }
TEST_P(Vectors, Estimates) { check_file("spu_estimate.tsv", false); }

IN_MODES(Vectors, interpreter, jit_avx2, jit_avx512);

} // namespace
} // namespace cellar::test
