// Whole programs under `cellar run`, in both widths.
#include "support/tools.h"

#include <gmock/gmock.h>

namespace cellar::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::FieldsAre;
using testing::HasSubstr;

class Linux : public testing::TestWithParam<const char*> {
protected:
    static std::string program(const std::string& name) { return PROGRAMS "/" + name + "." + GetParam(); }

    /// Runs a shell command in an empty folder. $0 is cellar and $1 is the program.
    static Outcome shell(const std::string& command, const std::string& name) {
        const Scratch scratch;
        return run_command({"sh", "-c", "cd \"$2\"; " + command, tool("cellar"), program(name), scratch.path()});
    }
    static Outcome run(const std::string& options, const std::string& name, const std::string& arguments = "") {
        return shell("exec \"$0\" run " + options + " \"$1\" " + arguments, name);
    }
    static Outcome mistake(const std::string& arguments) { return run("--engine interp", "mistakes", arguments); }

    /// With one host thread, a call that blocked it would hang the program.
    static void passes(const std::string& name, const std::string& arguments = "") {
        for (const char* options : {"", "--engine interp --threads 1"})
            EXPECT_THAT(run(options, name, arguments), FieldsAre(0, "", "")) << name << " " << options;
        EXPECT_THAT(run("--cycles", name, arguments),
                    FieldsAre(0, "", ContainsRegex("^instructions: [0-9]+\ncycles: ")));
    }
};

auto ends(int status, const auto&... texts) {
    return FieldsAre(status, "", AllOf(HasSubstr("cellar: "), HasSubstr(texts)...));
}

TEST_P(Linux, Starts) {
    passes("start", "--one ''");
    passes("start-fixed", "--one ''");
}
TEST_P(Linux, Files) { passes("files"); }
TEST_P(Linux, Memory) { passes("memory"); }
TEST_P(Linux, Threads) {
    passes("threads");
    passes("threads-static");
}
TEST_P(Linux, Signals) {
    passes("signals");
    passes("signals-static");
}
TEST_P(Linux, Clocks) { passes("clocks"); }
TEST_P(Linux, Streams) { passes("streams"); }
TEST_P(Linux, Children) { passes("children"); }
TEST_P(Linux, Unwinding) { passes("unwinding"); }

TEST_P(Linux, IgnoresTheHostsLibraries) {
    EXPECT_THAT(shell("LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu \"$0\" run \"$1\"", "mistakes"), FieldsAre(0, "", ""));
}

TEST_P(Linux, CountsTheSameCyclesEveryTime) {
    EXPECT_EQ(run("--cycles", "threads-static").err, run("--cycles", "threads-static").err);
}

TEST_P(Linux, ExplainsWildPointers) {
    EXPECT_THAT(mistake("write 0"), ends(139, "PPE thread 0", "in poke", "(mistakes.c:", ": stw", "cannot write",
                                         "null pointer", "called from main"));
    for (const std::string address : {"0x70000000", "0xe0000000", "0xfffffffc"})
        for (const std::string use : {"write ", "atomic ", "call "})
            EXPECT_THAT(mistake(use + address), ends(139, address + " is not mapped")) << use;
    EXPECT_EQ(mistake("write 0x8000000070000000").status, 139);
    EXPECT_THAT(mistake("constant"), ends(139, "read-only"));
    EXPECT_THAT(mistake("recursion"), ends(139, "in recurse", "stack has overflowed"));
    EXPECT_THAT(mistake("handled_recursion"), ends(139, "sigaltstack"));
    EXPECT_THAT(mistake("atomic 0x70000001"), ends(135, "misaligned"));
    EXPECT_THAT(mistake("short_file"), ends(135, "end of a mapped file"));
    EXPECT_THAT(mistake("short_file_atomic"), ends(135, "end of a mapped file"));
}

TEST_P(Linux, EndsAsSignalsDo) {
    EXPECT_THAT(mistake("illegal"), ends(132, "no such instruction"));
    EXPECT_THAT(mistake("trap"), ends(133, "trapped"));
    EXPECT_THAT(mistake("abort"), ends(134, "aborted", "called from main"));
    EXPECT_THAT(mistake("terminate"), FieldsAre(143, "", ""));
}

TEST_P(Linux, ReportsWhoWaitsForWhat) {
    for (const char* options : {"", "--cycles"})
        EXPECT_THAT(run(options, "mistakes", "deadlock"),
                    ends(125, "deadlock", "waits for PPE thread 1 to end", "which PPE thread 0 holds", "in spin"));
}

TEST_P(Linux, NamesAnUnknownCallOnce) {
    EXPECT_THAT(mistake("unknown"),
                FieldsAre(0, "",
                          "cellar: system call swapon (87) is not supported, and fails with ENOSYS\n"
                          "cellar: system call 999 is not supported, and fails with ENOSYS\n"));
}

TEST_P(Linux, HeedsOptions) {
    EXPECT_THAT(run("--limit 1000", "mistakes"), ends(125, "PPE thread 0", "limit of 1000"));
    EXPECT_THAT(run("--mbox 1", "mistakes"), ends(125, "--mbox is for a lone SPU program"));
}

TEST_P(Linux, RefusesADamagedFile) {
    EXPECT_THAT(shell("head -c 900 \"$1\" >cut; \"$0\" run cut", "mistakes"), ends(125, "cut: the file is truncated"));
    EXPECT_THAT(shell("sed 's/\\.so\\.1/.so.9/' \"$1\" >other; \"$0\" run other", "mistakes"),
                ends(125, "dynamic linker"));
}

TEST_P(Linux, Disassembles) {
    EXPECT_THAT(shell("\"$0\" disasm \"$1\"", "mistakes").out,
                AllOf(HasSubstr(" <poke>:\n"), ContainsRegex("bl 0x[0-9a-f]+ <poke>")));
}

INSTANTIATE_TEST_SUITE_P(, Linux, testing::Values("powerpc", "powerpc64"), [](const auto& info) { return info.param; });

} // namespace
} // namespace cellar::test
