// What the generated code looks like, and how many cycles it takes.
#include "back/build.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <regex>

namespace cellar::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;

class Code : public testing::Test {
protected:
    std::string source(std::string_view text) const {
        write_file(scratch_ / "a.c", text);
        return scratch_ / "a.c";
    }

    /// The mnemonics, without those that only help the pipes.
    std::vector<std::string> instructions(std::string_view text, const std::string& flag = "-O2") const {
        const std::string assembly = compile({"-O2", flag, "-S", source(text), "-o", "-"});
        const std::regex instruction("\n\t(?!l?nop|hbr)([a-z]+)");
        return {std::sregex_token_iterator(assembly.begin(), assembly.end(), instruction, 1), {}};
    }

    Timed run(std::string_view text, std::vector<std::string> flags) const {
        flags.insert(flags.end(), {source(text), "-lm", "-o", scratch_ / "a.elf"});
        compile(flags);
        return run_timed(scratch_ / "a.elf");
    }

    /// For a function `f` that takes the number of rounds.
    double cycles_per_round(std::string_view function, std::string_view arguments,
                            const std::string& flag = "-O3") const {
        const auto cycles = [&](int rounds) {
            return run(fmt::format(
                           "vector float a[2048], b[2048]; __attribute__((weak)) {} int main() {{ f({}, {}); }}",
                           function, arguments, rounds),
                       {"-O3", flag})
                .cycles;
        };
        return (cycles(1440) - cycles(480)) / 960;
    }

    Scratch scratch_;
};

TEST_F(Code, KeepsAlignedScalarsInTheirSlots) {
    EXPECT_THAT(instructions("int a, b; void f(void) { a = b + 1; }"), ElementsAre("lqr", "ai", "stqr", "bi"));
    EXPECT_THAT(instructions("int f(int* p) { return *(int*)__builtin_assume_aligned(p, 16); }"),
                ElementsAre("lqd", "bi"));
}

TEST_F(Code, LoadsAndStoresAQuadwordOfScalarsOnce) {
    const auto code = instructions("struct { int a, b, c, d; } s; void f(int x) { s.a = s.c; s.d = x; }");
    EXPECT_THAT(code, Contains("lqr").Times(testing::Le(2))); // and perhaps a constant
    EXPECT_THAT(code, Contains("stqr").Times(1));
}

TEST_F(Code, SelectsInsteadOfBranching) {
    const auto code = instructions("int f(int* p, int x) { if (x > 3) x += p[x]; else *p = 0; return x; }");
    EXPECT_THAT(code, Not(Contains(testing::StartsWith("br"))));
}

TEST_F(Code, ContractsOnlyWhereAllowed) {
    const char* sum = "float f(float a, float b, float c) { return c - a * b; }";
    EXPECT_THAT(instructions(sum), ElementsAre("fnms", "bi"));
    EXPECT_THAT(instructions(sum, "-ffp-contract=off"), ElementsAre("fm", "fs", "bi"));
}

// Alone, a round takes 6 cycles to load and 6 for each step. Overlapped, it takes as long as its busier pipe.
TEST_F(Code, OverlapsTheRoundsOfALoop) {
    const char* loop =
        "void f(vector float* restrict out, vector float* in, int n) {"
        "for (int i = 0; i < n; i++) { vector float x = in[i]; out[i] = ((x * x + x) * x + x) * x + x; } }";
    EXPECT_LE(cycles_per_round(loop, "a, b"), 5);
    EXPECT_GE(cycles_per_round(loop, "a, b", "-fno-modulo-sched"), 24);
}

TEST_F(Code, HintsALoopsBranch) {
    const char* loop = "void f(volatile vector float* p, int n) { while (n--) *p; }";
    EXPECT_GE(cycles_per_round(loop, "a", "-mno-branch-hints") - cycles_per_round(loop, "a"), 4);
}

TEST_F(Code, VectorisesForAlignedAndUnalignedPointers) {
    const char* loop =
        "void f(float* restrict y, float* x, int n) { for (int i = 0; i < n; i++) y[i] += 2.5f * x[i]; }";
    const double scalar = cycles_per_round(loop, "(float*)a, (float*)b", "-fno-tree-vectorize");
    EXPECT_LE(cycles_per_round(loop, "(float*)a, (float*)b"), 1.1);
    EXPECT_LE(cycles_per_round(loop, "(float*)a + 1, (float*)b + 2"), scalar / 2);
}

TEST_F(Code, IsTheSameWithDebuggingInformation) {
    const char* text = "int g(int); int f(int* p, int n) { int s = 0; for (int i = 0; i < n; i++) {"
                       "int x = p[i] * 3; if (x > 7) p[i + n] = s; s += x; } return s > 9 ? g(s) + 1 : n; }";
    EXPECT_EQ(instructions(text, "-g"), instructions(text));
}

TEST_F(Code, RoundsDownAVectorsAddressAtEveryLevel) {
    const char* text =
        "static vector int at(char* p) { return *(vector int*)p; }"
        "int main() { vector int v[2] = {{1, 2, 3, 4}, {5, 6, 7, 8}}; return at((char*)v + 20)[0] - 5; }";
    for (const char* level : {"-O0", "-O2"})
        run(text, {level});
}

TEST_F(Code, PassesEachProgramAtEveryLevel) {
    for (const auto& file : std::filesystem::directory_iterator(source_folder() / "tests/back/programs"))
        for (const char* level : {"-O0", "-O1", "-O2", "-O3", "-Os"}) {
            SCOPED_TRACE(file.path().string() + " " + level);
            run(read_file(file.path()), {level});
        }
}

// Division goes through a float estimate, which would err first at the edges of a quotient.
TEST_F(Code, DividesExactly) {
    const char* text = R"(
        __attribute__((weak)) vector unsigned divide(vector unsigned a, vector unsigned b) { return a / b; }
        __attribute__((weak)) unsigned divide_small(unsigned a, unsigned b) { return (a & 0x7ffff) / b; }
        static unsigned seed = 1;
        static unsigned word(void) { seed ^= seed << 13; seed ^= seed >> 17; return seed ^= seed << 5; }
        static int wrong(unsigned a, unsigned b, unsigned long long q) { return a - q * b >= b; }
        int main() {
            for (unsigned n = 1; n < 200000; n++) {
                unsigned b = n < 70000 ? n : n % 3 ? word() >> n % 32 | 1 : (-1u >> n % 20) - n % 300;
                unsigned whole = word() / b * b;
                vector unsigned a = {-1u, whole, whole - 1, -1u / b * b - 1}, q = divide(a, (vector unsigned){b, b, b, b});
                for (int i = 0; i < 4; i++)
                    if (wrong(a[i], b, q[i]) || wrong(a[i] & 0x7ffff, b, divide_small(a[i], b)))
                        return 1;
            }
        })";
    run(text, {"-O2"});
}

} // namespace
} // namespace cellar::test
