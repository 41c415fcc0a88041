// A bad command line is told what is wrong, and a failure leaves no output.
#include "support/workshop.h"

#include <csignal>

namespace cellar::test {
namespace {

using testing::ElementsAre;

class Refusals : public Workshop {
protected:
    Refusals() { write("good.c", "int main(void) { return 0; }\n"); }
};

TEST_F(Refusals, NameTheFlag) {
    for (const std::string flag :
         {"-fno-such-thing", "--what", "-maltivec", "-mlarge-mem", "-march=970", "-mfixed-range=90-80", "-mfloat=exact",
          "-fexceptions", "-fopenmp", "-shared", "-pg", "-fsanitize=address", "-Ofastest", "-std=c42", "-o"})
        EXPECT_THAT(shell("spu-gcc good.c " + flag), fails_with("'" + flag + "'"));
    EXPECT_THAT(shell("spu-gcc good.c -fvisibility=some"), fails_with("some"));
    EXPECT_THAT(shell("spu-gcc -x fortran good.c"), fails_with("-x fortran is not supported"));
    EXPECT_THAT(files(), ElementsAre("good.c"));
}

TEST_F(Refusals, NameTheInput) {
    EXPECT_THAT(shell("spu-gcc -O2"), fails_with("no input files"));
    EXPECT_THAT(shell("spu-gcc absent.c"), fails_with("absent.c: No such file"));
    EXPECT_THAT(shell("spu-gcc good.c @absent"), fails_with("absent"));
    EXPECT_THAT(shell("spu-gcc -c ."), fails_with("Is a directory"));
    EXPECT_THAT(shell("spu-gcc -c -"), fails_with("-x"));
    EXPECT_THAT(shell("spu-gcc -c -x c-header good.c"), fails_with("precompiled headers"));
    EXPECT_THAT(shell("spu-gcc -c -x ir good.c"), fails_with("good.c:1:1"));
    EXPECT_THAT(shell("spu-gcc good.c -labsent"), fails_with("-labsent"));
}

TEST_F(Refusals, NameTheOutput) {
    EXPECT_THAT(shell("spu-gcc -c good.c good.c -o x.o"), fails_with("-o names one file"));
    EXPECT_THAT(shell("spu-gcc -S good.c -o absent/x.s"), fails_with("cannot write absent/x.s"));
    EXPECT_THAT(shell("spu-gcc -E good.c >/dev/full"), fails_with("cannot write to standard output"));
    EXPECT_THAT(shell("spu-gcc good.c -o ./good.c"), fails_with("both an input and an output"));
    EXPECT_THAT(read("good.c"), testing::StartsWith("int main"));
}

TEST_F(Refusals, LeaveNoOutputThatMakeWouldTrust) {
    for (const char* source :
         {"not C", "asm(\"not assembly\");", "int absent(void); int main() { return absent(); }"}) {
        write("bad.c", source);
        EXPECT_EQ(shell("spu-gcc bad.c").status, 1);
        EXPECT_THAT(files(), ElementsAre("bad.c", "good.c")) << source;
    }
    write("bad.c", "not C");
    EXPECT_EQ(shell("spu-gcc -c bad.c good.c").status, 1);
    EXPECT_THAT(files(), ElementsAre("bad.c", "good.c", "good.o"));
}

TEST_F(Refusals, ASignalLeavesNothingBehind) {
    // The compiler waits for a header that is a pipe, with one object made and the next begun.
    const Outcome outcome = shell("echo '#include \"pipe\"' >slow.c; mkfifo pipe; spu-gcc good.c slow.c &"
                                  "exec 3>pipe; kill $!; wait $!");
    EXPECT_EQ(outcome.status, 128 + SIGTERM);
    EXPECT_THAT(files(), ElementsAre("good.c", "pipe", "slow.c"));
}

TEST_F(Refusals, ACrashIsCalledOurFault) {
    write("crash.c", "#pragma clang __debug llvm_fatal_error\n");
    EXPECT_THAT(shell("spu-gcc -c crash.c"), testing::FieldsAre(4, "", testing::HasSubstr("internal compiler error")));
    EXPECT_THAT(files(), ElementsAre("crash.c", "good.c"));
}

} // namespace
} // namespace cellar::test
