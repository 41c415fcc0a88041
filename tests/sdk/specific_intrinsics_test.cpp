// Each specific intrinsic that computes something, against its instruction written in assembly.
#include "functions.h"
#include "isa/spu/table.h"
#include "support/random.h"

#include <fmt/format.h>

namespace cellar::test {
namespace {

using spu::Format;

std::vector<int> immediates(const spu::Row& row) {
    if (!row.reads('i'))
        return {0};
    switch (row.format) {
    case Format::signed7: {
        // The assembler takes only the counts that make sense, and those for shifting right are negative.
        const int sign = row.name.starts_with("rot") && row.name.find('m') != std::string_view::npos ? -1 : 1;
        return {0, sign, 6 * sign, (row.name.ends_with("bii") ? 7 : 31) * sign};
    }
    case Format::signed10:
        return {0, 1, -1, 127, -128, row.name.ends_with("bi") ? 85 : -512};
    case Format::signed16:
        return {0, -32768, 32767};
    case Format::unsigned16:
        return {0, 0x8421, 65535};
    case Format::unsigned18:
        return {0, 0x3ffff};
    default:
        return {0, 1, 31, 127};
    }
}

/// The functions c_NAME and asm_NAME, which both take the registers a, b, c and t.
std::string twins(const spu::Row& row, int immediate, const std::string& name) {
    std::vector<std::string> arguments, operands;
    for (const char letter : row.arguments())
        if (letter != '$')
            arguments.push_back(letter == 'i' ? std::to_string(immediate) : std::string{letter});
    for (const char letter : row.syntax)
        operands.push_back(letter == 'i'   ? std::to_string(immediate)
                           : letter == 'd' ? fmt::format("{}($3)", immediate)
                                           : fmt::format("${}", 3 + std::string_view("abct").find(letter)));
    return fmt::format("qword c_{0}(qword a, qword b, qword c, qword t) {{ return si_{1}({2}); }}\n"
                       "__asm__(\".text; asm_{0}: {1} {3}; lr $3, $6; bi $0\");\n",
                       name, row.mnemonic(), fmt::join(arguments, ", "), fmt::join(operands, ", "));
}

class SpecificIntrinsics : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, SpecificIntrinsics, testing::Values("O0", "O2"),
                         [](const auto& info) { return info.param; });

TEST_P(SpecificIntrinsics, AreTheirInstructions) {
    std::string source = "#include <spu_intrinsics.h>\n";
    std::vector<std::string> names;
    for (const spu::Row& row : spu::rows) {
        if (row.kind != spu::Kind::plain || !row.writes() || row.name == "mfspr")
            continue;
        for (const int immediate : immediates(row))
            source += twins(row, immediate, names.emplace_back(fmt::format("{}_{}", row.mnemonic(), names.size())));
    }
    ASSERT_GT(names.size(), 300U);

    Functions functions(source, {std::string("-") + GetParam(), "-march=celledp"});
    Random random(1);
    for (const std::string& name : names) {
        for (unsigned trial = 0; trial < cases(100); ++trial) {
            const auto draw = [&] { return to_wide(random.quadword(true)); };
            const Wide a = draw(), b = random.one_in(8) ? a : draw(), c = draw(), t = draw();
            const Wide found = functions.call("c_" + name, {a, b, c, t});
            const Wide wanted = functions.call("asm_" + name, {a, b, c, t});
            EXPECT_EQ(hex(found), hex(wanted)) << fmt::format("{} {} {} {} {}", name, hex(a), hex(b), hex(c), hex(t));
            if (found != wanted)
                break;
        }
    }
}

} // namespace
} // namespace cellar::test
