// The compiler computes floats as the SPU does.
#include "support/workshop.h"

#include <fmt/core.h>

#include <random>

namespace cellar::test {
namespace {

class Floats : public Workshop {
protected:
    /// Runs statements, in which `show` prints the bits of a float.
    std::string run(const std::string& flags, const std::string& statements) const {
        write("test.c", R"(#include <float.h>
            #include <stdio.h>
            __attribute__((noinline)) void show(float value) {
                union { float value; unsigned bits; } both = {value};
                printf("%08x\n", both.bits);
            }
            int main(void) {)" +
                            statements + "}");
        return output_of("spu-gcc -w -fverify -ffp-contract=off " + flags + " test.c; cellar run a.out");
    }
};

TEST_F(Floats, LiteralsAreTruncatedAndReachExponent255) {
    for (const char* flags : {"-O0", "-O2", "-O2 -x c++"})
        EXPECT_EQ(
            run(flags, "show(1e30f); show(0.1f); show(-0.1f); show(0x1p128f); show(1e39f); show(FLT_MAX);"
                       "show(FLT_MIN); show(FLT_EPSILON); show(33554431); show(0.1);"),
            "7149f2c9\n3dcccccc\nbdcccccc\n7f800000\n7fffffff\n7fffffff\n00800000\n34000000\n4bffffff\n3dcccccd\n")
            << flags;
}

/// A literal, most often near one end of the range.
std::string random_float(std::mt19937& random) {
    constexpr std::array exponents{-126, -125, -64, -1, 0, 0, 1, 23, 24, 30, 64, 127, 128};
    const int exponent = exponents[random() % exponents.size()];
    const unsigned fraction = random() % 4 ? random() & 0xfffffe : 0;
    return fmt::format("{}0x1.{:06x}p{}f", random() % 2 ? "-" : "", fraction, exponent);
}

TEST_F(Floats, FoldingGivesWhatTheInstructionsGive) {
    std::mt19937 random(1);
    // The front end folds the first, the optimiser may fold the second, and the third is left to the SPU.
    std::string constants, variables, hidden;
    for (int n = 0; n < 40; ++n) {
        const std::string a = random_float(random), b = random_float(random), word = std::to_string(int(random()));
        for (const char* formula :
             {"{0} + {1}", "{0} - {1}", "{0} * {1}", "{0} < {1}", "{0} == -{1}", "{2}", "(float)({2} * 0.1)"}) {
            const auto with = [&](const auto&... values) { return fmt::format(fmt::runtime(formula), values...); };
            const auto in_variables = [&](const char* qualifier) {
                return fmt::format("{{ {0} float a = {1}, b = {2}; {0} int i = {3}; show({4}); }}\n", qualifier, a, b,
                                   word, with("a", "b", "i"));
            };
            constants += "{ static const float c = " + with(a, "(" + b + ")", word) + "; show(c); }\n";
            variables += in_variables("");
            hidden += in_variables("volatile");
        }
    }
    const std::string expected = run("-O0", hidden);
    EXPECT_EQ(std::ranges::count(expected, '\n'), 280);
    EXPECT_EQ(run("-O0", constants), expected);
    EXPECT_EQ(run("-O2", variables), expected);
}

} // namespace
} // namespace cellar::test
