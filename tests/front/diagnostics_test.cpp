// What is wrong or unsupported in the source is named.
#include "support/workshop.h"

namespace cellar::test {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;

class Diagnostics : public Workshop {
protected:
    Outcome compile(const std::string& name, std::string_view source, const std::string& flags = "") const {
        write(name, source);
        return shell("spu-gcc -c " + flags + " " + name);
    }
};

TEST_F(Diagnostics, ShowTheLine) {
    EXPECT_THAT(compile("a.c", "int f(void) {\n    return missing;\n}"),
                fails_with("a.c:2:12: error: use of undeclared identifier 'missing'\n    2 |     return missing;"));
}

TEST_F(Diagnostics, OldHabitsAreWarningsThatFlagsControl) {
    constexpr std::string_view source = "int f(void) { return undeclared(); }";
    EXPECT_THAT(compile("a.c", source), FieldsAre(0, "", HasSubstr("warning: call to undeclared function")));
    EXPECT_THAT(compile("a.c", source, "-w"), FieldsAre(0, "", ""));
    EXPECT_THAT(compile("a.c", source, "-Wno-implicit-function-declaration"), FieldsAre(0, "", ""));
    EXPECT_THAT(compile("a.c", source, "-Werror"), fails_with("error: call to undeclared function"));
}

TEST_F(Diagnostics, LenienceHasLimits) {
    EXPECT_THAT(compile("a.c", "int f(void) { return g(); } float g(void) { return 1; }"), fails_with("conflicting"));
    EXPECT_THAT(compile("a.c", "int g(); void g(void) {}"), fails_with("conflicting"));
    EXPECT_THAT(compile("a.c", "vector float f(vector int v) { return v; }"), fails_with("incompatible"));
    EXPECT_THAT(compile("a.cpp", "bool f(int* p) { return p > 1; }"), fails_with("comparison between pointer and"));
}

TEST_F(Diagnostics, NameWhatIsUnsupported) {
    EXPECT_THAT(compile("a.c", "void f(void) { void g(void) {} }"), fails_with("nested functions are not supported"));
    EXPECT_THAT(compile("a.c", "extern __ea int far;"), fails_with("the __ea qualifier is not supported"));
    EXPECT_THAT(compile("a.c", "#include <altivec.h>"), fails_with("'altivec.h' file not found"));
    EXPECT_THAT(compile("a.c", "_Float16 half;"), fails_with("_Float16 is not supported"));
    EXPECT_THAT(compile("a.cpp", "void f() { throw 1; }"), fails_with("C++ exceptions are not supported"));
}

TEST_F(Diagnostics, NameBadInlineAssembly) {
    EXPECT_THAT(compile("a.c", R"(void f(void) { asm("" ::: "$128"); })"), fails_with("unknown register name '$128'"));
    EXPECT_THAT(compile("a.c", R"(void f(void) { asm("" :: "K"(512)); })"), fails_with("out of range"));
    EXPECT_THAT(compile("a.c", R"(void f(int x) { asm("" :: "i"(x)); })"), fails_with("a.c:1:"));
    EXPECT_THAT(compile("a.c", R"(void f(void) { asm("mflr $3"); })"),
                fails_with("a.c: in the assembly 'mflr $3': Error"));
}

TEST_F(Diagnostics, NameAnImmediateThatIsNotConstant) {
    EXPECT_THAT(compile("a.c", "vector signed char reader(int channel) { return __builtin_si_rdch(channel); }"),
                AllOf(fails_with("reader"), fails_with("rdch")));
}

} // namespace
} // namespace cellar::test
