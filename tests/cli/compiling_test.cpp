// The commands that reach the compiler.
#include "support/workshop.h"

namespace cellar::test {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;

class Compiling : public Workshop {
protected:
    Compiling() {
        write("hello.c", R"(#include <math.h>
            #include <stdio.h>
            int main(unsigned long long id, unsigned long long argp) { printf("%g\n", sqrt(argp)); return 3; })");
    }
};

TEST_F(Compiling, CcNeedsATarget) {
    EXPECT_THAT(shell("cellar cc --target spu hello.c -lm -o hello; cellar run --argp 4 hello"),
                FieldsAre(3, "2\n", ""));
    EXPECT_EQ(output_of("cellar cc -dumpmachine --target=spu"), "spu-elf\n");
    EXPECT_THAT(output_of("cellar cc --help"), HasSubstr("-std="));
    EXPECT_THAT(shell("cellar cc hello.c"), fails_with("add --target spu"));
    EXPECT_THAT(shell("cellar cc --target vax hello.c"), fails_with("no target 'vax'"));
}

TEST_F(Compiling, EnvServesAMakefile) {
    write("Makefile", "CC = spu-gcc\nLDLIBS = -lm\nhello: hello.o\n");
    EXPECT_THAT(shell("MAKEFLAGS= make -s; cellar run --argp 9 hello"), FieldsAre(3, "3\n", ""));
    for (const std::string name : {"gcc", "g++", "as", "ld", "objdump", "objcopy", "ar", "ranlib"})
        EXPECT_EQ(output_of("command -v spu-" + name), tool("spu-" + name).string() + "\n");
}

TEST_F(Compiling, EnvQuotesItsFolder) {
    EXPECT_THAT(output_of(R"sh(odd="it's \$a b"; mkdir "$odd"; cp "$(command -v cellar)" "$odd"
                               eval "$("$odd/cellar" env)"; command -v cellar)sh"),
                testing::EndsWith("/it's $a b/cellar\n"));
}

TEST_F(Compiling, RunTakesSourceAndLeavesNothing) {
    EXPECT_THAT(shell("cellar run --argp 16 hello.c"), FieldsAre(3, "4\n", ""));
    EXPECT_THAT(output_of("cellar disasm hello.c"), HasSubstr("main"));
    EXPECT_THAT(files(), testing::ElementsAre("hello.c"));

    write("new.cpp", "int main() { int* volatile number = new int(4); return *number; }");
    write("main.S", "#define STATUS 5\n.globl main\nmain: il $3, STATUS; bi $lr\n");
    write("start.s", ".globl _start\n_start: stop 0x2006\n");
    EXPECT_THAT(shell("cellar run new.cpp"), FieldsAre(4, "", ""));
    EXPECT_THAT(shell("cellar run main.S"), FieldsAre(5, "", ""));
    EXPECT_THAT(shell("cellar run start.s"), FieldsAre(6, "", ""));
}

TEST_F(Compiling, RunRefusesBadSource) {
    write("bad.c", "int main(void) { return x; }");
    EXPECT_THAT(shell("cellar run bad.c"),
                FieldsAre(125, "", AllOf(HasSubstr("bad.c:1:25"), HasSubstr("did not compile"))));
    EXPECT_THAT(shell("cellar run absent.c"), FieldsAre(125, "", HasSubstr("absent.c")));
}

} // namespace
} // namespace cellar::test
