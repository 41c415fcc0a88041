// What each kind of command line reads and writes.
#include "support/workshop.h"

namespace cellar::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;

class Stages : public Workshop {
protected:
    Stages() {
        write("main.c", "#include \"value.h\"\nint other(void);\nint main(void) { return VALUE + other(); }\n");
        write("value.h", "#include <stddef.h>\n#define VALUE 40\n");
        write("src/other.c", "int other(void) { return 2; }\n");
    }

    int status_of(const std::string& script) const {
        EXPECT_EQ(output_of(script), "");
        return shell("cellar run a.out").status;
    }
};

TEST_F(Stages, OutputsTakeGccsNames) {
    EXPECT_EQ(status_of("spu-gcc -S src/other.c; spu-gcc -c main.c other.s; spu-gcc main.o other.o"), 42);
    EXPECT_THAT(files(), ElementsAre("a.out", "main.c", "main.o", "other.o", "other.s", "src", "value.h"));
}

TEST_F(Stages, IntermediateFilesStayOnlyIfAsked) {
    EXPECT_EQ(output_of("spu-gcc -fsyntax-only main.c; spu-gcc -o one main.c src/other.c"), "");
    EXPECT_THAT(files(), ElementsAre("main.c", "one", "src", "value.h"));
    EXPECT_EQ(status_of("spu-gcc -save-temps -c main.c; test -s main.s; spu-gcc main.i src/other.c"), 42);
}

TEST_F(Stages, Preprocess) {
    EXPECT_THAT(output_of("spu-gcc -E main.c"), AllOf(HasSubstr("# 2 \"main.c\""), HasSubstr("return 40 + other()")));
    EXPECT_EQ(output_of("spu-cpp -P -DA=1 -D B -DC -UC", "A B C __SPU__ __BIG_ENDIAN__"), "1 1 C 1 1\n");
    EXPECT_EQ(output_of("spu-gcc -E -P -imacros value.h -Wp,-DD=4 - | tail -1", "VALUE D"), "40 4\n");
}

TEST_F(Stages, WriteDependencies) {
    EXPECT_EQ(output_of("spu-gcc -MM main.c"), "main.o: main.c value.h\n");
    EXPECT_THAT(output_of("spu-gcc -M main.c"), HasSubstr("stddef.h"));
    EXPECT_EQ(output_of("spu-gcc -MM -MG -MQ '$x' -include absent.h src/other.c"), "$$x: src/other.c absent.h\n");
    EXPECT_EQ(output_of("spu-gcc -MMD -MP -c main.c -o src/x.o; cat src/x.d"), "src/x.o: main.c value.h\nvalue.h:\n");
    EXPECT_EQ(output_of("spu-gcc -MMD -MF deps -MT t -c main.c; cat deps"), "t: main.c value.h\n");
    EXPECT_EQ(output_of("spu-gcc -Wp,-MMD,kernel.d -c main.c; cat kernel.d"), "main.o: main.c value.h\n");
}

TEST_F(Stages, AssembleWithAndWithoutThePreprocessor) {
    write("other.S", "#define N 2\n# a comment, isn't it\n.globl other\nother: il $3, N + M\nbi $lr\n");
    EXPECT_EQ(status_of("spu-gcc -DM=1 main.c other.S"), 43);
    write("src/body.inc", "il $3, M; bi $lr\n");
    write("other.s", ".globl other\nother: .include \"body.inc\"\n");
    EXPECT_EQ(status_of("spu-gcc -Isrc -Wa,--defsym,M=4 main.c other.s"), 44);
}

TEST_F(Stages, WriteAndReadIr) {
    EXPECT_EQ(status_of("spu-gcc -O2 -S -emit-llvm src/other.c; spu-gcc main.c other.ll"), 42);
    EXPECT_THAT(read("other.ll"), HasSubstr("ret i32 2"));
}

TEST_F(Stages, TheLanguageFollowsTheNameOrTheFlag) {
    const auto symbol = [&](const std::string& command) {
        return output_of(command + " -c -o x.o; spu-nm -j x.o", read("src/other.c"));
    };
    EXPECT_EQ(symbol("spu-gcc -x c -"), "other\n");
    EXPECT_EQ(symbol("spu-gcc -x c++ src/other.c"), "_Z5otherv\n");
    EXPECT_EQ(symbol("spu-g++ src/other.c"), "_Z5otherv\n");
    EXPECT_EQ(symbol("cp src/other.c other.cc; spu-gcc other.cc"), "_Z5otherv\n");
}

TEST_F(Stages, LinkArchives) {
    EXPECT_EQ(status_of("spu-gcc -c src/other.c; spu-ar rc src/libother.a other.o; spu-ranlib src/libother.a;"
                        "spu-gcc -r main.c -o part.o; spu-gcc part.o -L src -lother -Wl,-Map,map,-N"),
              42);
    EXPECT_THAT(read("map"), HasSubstr("libother.a(other.o)"));
}

TEST_F(Stages, ReadResponseFiles) {
    write("first", "main.c '-DTEXT=\"a b\"' @second");
    write("second", "third.c");
    write("third.c", "int other(void) { return sizeof TEXT; }");
    EXPECT_EQ(status_of("spu-gcc @first"), 44);
}

TEST_F(Stages, ADryRunMakesNothing) {
    write("a.out", "old");
    write("main.o", "old");
    EXPECT_THAT(shell("spu-gcc -### main.c"), FieldsAre(0, "", AllOf(HasSubstr("spu-as"), HasSubstr("-lgloss"))));
    EXPECT_THAT(shell("spu-gcc -### -c main.c src/other.c"), FieldsAre(0, "", Not(HasSubstr("spu-ld"))));
    EXPECT_THAT(files(), ElementsAre("a.out", "main.c", "main.o", "src", "value.h"));
    EXPECT_EQ(read("a.out") + read("main.o"), "oldold");
}

TEST_F(Stages, AnswerConfigureScripts) {
    EXPECT_EQ(output_of("spu-gcc -dumpmachine; spu-gcc -dumpversion; spu-gcc -print-file-name=x"),
              "spu-elf\n4.2.1\nx\n");
    EXPECT_THAT(output_of("spu-gcc --version"), HasSubstr("Cellar"));
    EXPECT_EQ(output_of("test -f $(spu-gcc -print-libgcc-file-name); test -x $(spu-gcc -print-prog-name=ld)"), "");
}

} // namespace
} // namespace cellar::test
