// Whole programs: those in programs/, which check themselves, and some short ones that end badly.
#include "support/tools.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

namespace cellar::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// The program runs in an empty folder, with 64 KiB of main memory and a word in its mailbox.
Outcome compile_and_run(const fs::path& source, const std::vector<std::string>& flags, std::string_view input = {}) {
    const Scratch scratch;
    std::vector<std::string> command{tool("spu-gcc"), "-Wall", "-Werror", source, "-lm", "-o", scratch / "elf"};
    command.insert(command.end(), flags.begin(), flags.end());
    if (const Outcome outcome = run_command(command); outcome.status)
        throw std::runtime_error(outcome.err);
    return run_command({"env", "-C", scratch.path(), tool("cellar"), "run", "--engine", "interp", "--limit",
                        "500000000", "--memory", "64K", "--mbox", "42", "--envp", "0x123456789", "elf"},
                       input);
}

Outcome run_text(const std::string& name, const std::string& text, const std::vector<std::string>& flags = {"-O2"},
                 std::string_view input = {}) {
    const Scratch scratch;
    write_file(scratch / name, text);
    return compile_and_run(scratch / name, flags, input);
}

std::vector<std::string> programs() {
    std::vector<std::string> names;
    for (const fs::path& file : fs::directory_iterator(source_folder() / "tests/sdk/programs"))
        if (file.extension() != ".h")
            names.push_back(file.filename());
    std::ranges::sort(names);
    return names;
}

class Programs : public testing::TestWithParam<std::tuple<std::string, std::string>> {};
INSTANTIATE_TEST_SUITE_P(, Programs, testing::Combine(testing::ValuesIn(programs()), testing::Values("O0", "O2")),
                         [](const auto& info) {
                             return fs::path(std::get<0>(info.param)).stem().string() + "_" + std::get<1>(info.param);
                         });

TEST_P(Programs, PassTheirOwnChecks) {
    const auto& [name, level] = GetParam();
    const Outcome outcome = compile_and_run(source_folder() / "tests/sdk/programs" / name,
                                            {"-" + level, name.ends_with(".c") ? "-std=gnu17" : "-std=gnu++20"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, testing::EndsWith("passed\n"));
}

TEST(Libc, UsesTheStandardStreamsAndTheExitStatus) {
    const Outcome outcome = run_text("a.c", R"(
        #include <stdio.h>
        int main(void) {
            int a, b;
            scanf("%d %d", &a, &b);
            printf("%d %s %.2f %lld", a + b, "and", 0.25f, 1LL << 40);
            fputs("error", stderr);
            return a;
        })",
                                     {"-O2"}, "3 4");
    EXPECT_EQ(outcome.out, "7 and 0.25 1099511627776");
    EXPECT_EQ(outcome.err, "error");
    EXPECT_EQ(outcome.status, 3);
}

TEST(Libc, StartsAndEndsInOrder) {
    const Outcome outcome = run_text("a.cpp", R"(
        #include <stdio.h>
        #include <stdlib.h>
        struct Loud {
            Loud(char c) : c(c) { putchar(c); }
            ~Loud() { putchar(c - 'a' + 'A'); }
            char c;
        } b('b'), c('c');
        __attribute__((constructor(200))) static void first() { putchar('a'); }
        __attribute__((destructor)) static void last() { putchar('.'); }
        int main() {
            atexit([] { static Loud late('e'); });
            static Loud local('d');
            exit(0);
        })");
    EXPECT_EQ(outcome.out, "abcdDeECB.");
}

TEST(Libc, ASmallProgramStaysSmall) {
    const Scratch scratch;
    for (const auto& [body, most] : {std::pair("", 1024), {"printf(\"%d\", 1);", 4096}}) {
        write_file(scratch / "a.c", "#include <stdio.h>\nint main(void) {" + std::string(body) + "}");
        ASSERT_EQ(run_command({tool("spu-gcc"), "-O2", scratch / "a.c", "-o", scratch / "elf"}).status, 0);
        ASSERT_EQ(run_command({tool("spu-objcopy"), "-Obinary", scratch / "elf"}).status, 0);
        EXPECT_LE(file_size(scratch / "elf"), most) << body;
    }
}

TEST(Failures, SayWhatHappenedAndAbort) {
    const std::initializer_list<std::array<std::string, 3>> failures{
        {"cassert", "assert(1 + 1 == 3);", "1 + 1 == 3"},
        {"new", "char* volatile block = new char[1 << 20]; delete[] block;",
         "no room in local store for 1048576 bytes"},
        {"array", "std::array<int, 2> a; a.at(2) = 1;", "out_of_range"},
        {"exception", "std::terminate();", "std::terminate"},
        {"new",
         "struct A { A() { A* volatile self = this; self->f(); } virtual void f() = 0; };"
         "struct B : A { void f() {} } b;",
         "pure virtual"},
    };
    for (const auto& [header, body, message] : failures) {
        const Outcome outcome =
            run_text("a.cpp", fmt::format("#include <{}>\nint main() {{ {} }}", header, body), {"-O0"});
        EXPECT_EQ(outcome.status, SIGABRT) << body;
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
}

TEST(Intrinsics, HaltAndStop) {
    const auto status = [](const std::string& body) {
        return run_text("a.c", "#include <spu_intrinsics.h>\nvolatile int x = -1; int main() {" + body + "}").status;
    };
    EXPECT_EQ(status("spu_hcmpeq(x, 1); spu_hcmpgt(x, 1); spu_hcmpgt(1U, x); spu_stop(0x2009);"), 9);
    const int halted = status("__asm__(\"heq $0, $0\");");
    EXPECT_GT(halted, 128);
    EXPECT_EQ(status("spu_hcmpeq(x, -1);"), halted);
    EXPECT_EQ(status("spu_hcmpgt(1, x);"), halted);
    EXPECT_EQ(status("spu_hcmpgt((unsigned)x, 1);"), halted);
}

} // namespace
} // namespace cellar::test
