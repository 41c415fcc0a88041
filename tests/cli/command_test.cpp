#include "support/tools.h"

#include <gmock/gmock.h>

namespace cellar::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::StartsWith;
using Words = std::vector<std::string>;

constexpr std::string_view print_arguments = R"(
    wrch $ch28, $4; rotqbyi $4, $4, 4; wrch $ch28, $4
    wrch $ch28, $5; rotqbyi $5, $5, 4; wrch $ch28, $5
    stop 0x2000)";

/// Writes 16 bytes to argp plus the low half of envp.
constexpr std::string_view put = R"(
    a $4, $4, $5; rotqbyi $4, $4, 4; il $6, 0; il $7, 16; il $8, 0x20
    wrch $ch16, $6; wrch $ch18, $4; wrch $ch19, $7; wrch $ch20, $6; wrch $ch21, $8
    il $9, 1; wrch $ch22, $9; wrch $ch23, $9; rdch $9, $ch24
    stop 0x2000)";

class Command : public testing::Test {
protected:
    std::string program(std::string_view source) {
        const auto elf = assemble(source);
        write_file(scratch / "test.elf", std::string(elf.begin(), elf.end()));
        return scratch / "test.elf";
    }

    static Outcome cellar(Words arguments, std::string_view input = {}) {
        arguments.insert(arguments.begin(), tool("cellar"));
        return run_command(arguments, input);
    }

    Outcome run(Words options, std::string_view source, std::string_view input = {}) {
        options.insert(options.begin(), "run");
        options.push_back(program(source));
        return cellar(options, input);
    }

    /// Runs a shell command, in which $0 is cellar and $1 is the program.
    Outcome shell(const std::string& command, std::string_view source) {
        return run_command({"sh", "-c", command, tool("cellar"), program(source)});
    }

    Scratch scratch;
};

auto refused(const std::string& text) { return FieldsAre(125, "", AllOf(StartsWith("cellar: "), HasSubstr(text))); }

TEST_F(Command, HelpAndVersion) {
    EXPECT_THAT(cellar({"--help"}), FieldsAre(0, AllOf(HasSubstr("disasm"), HasSubstr("Examples:")), ""));
    EXPECT_THAT(cellar({"run", "--help"}), FieldsAre(0, AllOf(HasSubstr("--mbox"), HasSubstr("--engine")), ""));
    EXPECT_THAT(cellar({"--version"}), FieldsAre(0, ContainsRegex("^cellar [0-9]+\\.[0-9]+"), ""));
}

TEST_F(Command, RefusesBadUsage) {
    EXPECT_THAT(cellar({}), refused("no command"));
    EXPECT_THAT(cellar({"walk"}), refused("walk"));
    EXPECT_THAT(cellar({"run"}), refused("PROGRAM"));
    EXPECT_THAT(run({"--fast"}, "stop 0x2000"), refused("--fast"));
    EXPECT_THAT(cellar({"run", program("stop 0x2000"), "--cycles"}), refused("options before the program"));
    for (const auto& [option, value] : {std::pair{"--engine", "fast"},
                                        {"--argp", "-1"},
                                        {"--envp", "0x10000000000000000"},
                                        {"--mbox", "0x100000000"},
                                        {"--memory", "3073M"},
                                        {"--memory", "1.5G"},
                                        {"--limit", "many"}})
        EXPECT_THAT(run({option, value}, "stop 0x2000"), refused(option)) << value;
}

TEST_F(Command, RefusesBadPrograms) {
    write_file(scratch / "cut.elf", read_file(program("stop 0x2000")).substr(0, 60));
    for (const std::string command : {"run", "disasm"})
        for (const std::string path : {scratch / "missing", scratch / "cut.elf", scratch.path(), tool("cellar")})
            EXPECT_THAT(cellar({command, path}), refused(path));
}

TEST_F(Command, Disassembles) {
    EXPECT_THAT(cellar({"disasm", program("start: ai $3, $4, 5")}),
                FieldsAre(0, AllOf(HasSubstr("start"), ContainsRegex("ai\\s+\\$3, ?\\$4, ?5")), ""));
}

TEST_F(Command, PassesArguments) {
    EXPECT_THAT(run({"--argp", "0x123456789abcdef0", "--envp=010"}, print_arguments),
                FieldsAre(0, "0x12345678\n0x9abcdef0\n0x00000000\n0x0000000a\n", ""));
    EXPECT_THAT(run({"--memory", "3G"}, print_arguments).out, StartsWith("0x00000000\n0x10000000\n"));
    EXPECT_THAT(run({"--memory", "1K", "--argp", "0"}, print_arguments).out, StartsWith("0x00000000\n0x00000000\n"));
}

TEST_F(Command, GivesJustTheMemoryAskedFor) {
    EXPECT_EQ(run({"--memory", "64K", "--envp", "0xfff0"}, put).status, 0);
    const Outcome beyond = run({"--memory", "64K", "--envp", "0x10000"}, put);
    EXPECT_GT(beyond.status, 128);
    EXPECT_THAT(beyond.err, HasSubstr("10010000"));
}

TEST_F(Command, FeedsTheMailboxThenReportsDeadlock) {
    Words options;
    std::string expected;
    for (const std::string word : {"1", "2", "3", "4", "5", "6"}) {
        options.insert(options.end(), {"--mbox", word});
        expected += "0x0000000" + word + "\n";
    }
    EXPECT_THAT(run(options, "1: rdch $2, $ch29; wrch $ch28, $2; br 1b"),
                FieldsAre(125, expected, HasSubstr("mailbox")));
}

TEST_F(Command, ExitStatuses) {
    EXPECT_THAT(run({}, "stop 0x202a"), FieldsAre(42, "", ""));
    EXPECT_THAT(run({}, "il $2, 9; wrch $ch28, $2; stop 0x102"), FieldsAre(9, "", ""));
    EXPECT_THAT(run({}, ".long 0x00a00000"), FieldsAre(132, "", HasSubstr("not an SPU instruction")));
    EXPECT_THAT(run({}, "stop 0x42"), refused("test.s:1"));
    EXPECT_THAT(run({"--limit", "1000"}, "1: ai $2, $2, 1; br 1b"), refused("1000"));
}

TEST_F(Command, CountsCycles) {
    EXPECT_THAT(run({"--cycles", "--no-fetch-costs", "--no-dma-costs"}, "il $2, 1; a $2, $2, $2; stop 0x2000"),
                FieldsAre(0, "", testing::MatchesRegex("instructions: 2\ncycles: [1-9][0-9]?\n")));
}

// Like newlib, this builds each call's `stop` in memory and jumps to it.
TEST_F(Command, CopiesInputInEveryMode) {
    constexpr std::string_view copy = R"(
1:      lqa $2, getchar; brsl $0, call
        lqa $3, 0x1000; ceqi $3, $3, -1; brnz $3, 2f
        lqa $2, putchar; brsl $0, call
        br 1b
2:      stop 0x2000
call:   stqa $2, 0x2000; sync; bra 0x2000
        .balign 16
getchar: stop 0x2100; .long 0x14001000; bi $0; lnop
putchar: stop 0x2100; .long 0x18001000; bi $0; lnop)";
    std::string text;
    for (int i = 0; i < 1000; ++i)
        text += std::to_string(i) + "\n";
    for (const Words& options : {Words{}, Words{"--engine", "interp"}, Words{"--cycles"},
                                 Words{"--eager-jit", "--no-cache", "--host-level", "avx2", "--threads", "1"}})
        EXPECT_THAT(run(options, copy, text), FieldsAre(0, text, testing::_));
}

TEST_F(Command, OutputKeepsItsOrderAndPrecedesAFault) {
    const Outcome outcome = shell("$0 run $1 2>&1", R"(
        stop 0x2100; .long 0x18000100
        stop 0x2100; .long 0x0b000110
        stop 0x2100; .long 0x18000130
        stop 0x2101; .long 0x1b000140
        il $2, 7; wrch $ch28, $2; .long 0x00a00000
        .org 0x100
        .long 97, 0, 0, 0
        .long 98, 0, 0, 0, 3, 0, 0, 0
        .long 99, 0, 0, 0
        .long 1, 0, 0, 0, 0x170, 0, 0, 0, 1, 0, 0, 0
        .ascii "d")");
    EXPECT_THAT(outcome, FieldsAre(132, StartsWith("abcd0x00000007\ncellar: "), ""));
}

TEST_F(Command, ReportsLostOutput) {
    EXPECT_THAT(shell("$0 run $1 >/dev/full", "wrch $ch28, $2; stop 0x2000"), refused("standard output"));
}

TEST_F(Command, TheCommandLineOverridesTheEnvironment) {
    constexpr std::string_view source = "nop; nop; nop; stop 0x2000";
    EXPECT_EQ(shell("CELLAR_OPTIONS='--limit 1' $0 run $1", source).status, 125);
    EXPECT_EQ(shell("CELLAR_OPTIONS='--limit 1' $0 run --limit 9 $1", source).status, 0);
    EXPECT_THAT(shell("CELLAR_OPTIONS=--fast $0 run $1", source), refused("CELLAR_OPTIONS"));
}

} // namespace
} // namespace cellar::test
