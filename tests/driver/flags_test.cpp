// Flags have the effect that they have in GCC.
#include "support/workshop.h"

namespace cellar::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Flags : public Workshop {
protected:
    std::string expand(const std::string& flags, std::string_view macro) const {
        const std::string text = output_of("spu-gcc -E -P " + flags + " -", macro);
        return text.substr(0, text.find('\n'));
    }

    std::string assembly(const std::string& flags, std::string_view source) const {
        return output_of("spu-gcc -S -o - -x c " + flags + " -", source);
    }
};

TEST_F(Flags, ThoseOfRealMakefilesWork) {
    write("test.c", "int main(unsigned long long id) { return id + 7; }\n");
    for (const std::string flags :
         {"-W -Wall -Winline -Wno-main -O3 -Wl,-N -lm",
          "-mdual-nops -fmodulo-sched -ffunction-sections -fdata-sections",
          "-Os -ffast-math -ftree-vectorize -funroll-loops -fschedule-insns -Wl,--gc-sections -Wl,--sort-common",
          "-O5 -g3 -pipe -static -fomit-frame-pointer -finline-functions --param max-unroll-times=1 -Wl,-q",
          "-mbranch-hints -msafe-dma -mno-safe-hints -mhint-max-nops=2 -mbranch-cost=20 -mwarn-reloc -mdual-nops=10",
          "-march=cell -mtune=celledp -mea32 -msmall-mem -mfloat=fast -mdouble=accurate -fno-exceptions -fno-rtti",
          "-Og -ggdb -fno-strict-aliasing -fno-builtin -std=c99 -pedantic -Wno-such-warning -fstack-check -s"})
        EXPECT_THAT(shell("spu-gcc test.c " + flags + "; cellar run a.out"), testing::FieldsAre(7, "", "")) << flags;
}

TEST_F(Flags, ShowInMacros) {
    EXPECT_EQ(expand("", "__STDC_VERSION__ __GNUC__ __CHAR_UNSIGNED__ __OPTIMIZE__"), "201710L 4 1 __OPTIMIZE__");
    EXPECT_EQ(expand("-O2 -Os -std=c99", "__OPTIMIZE_SIZE__ __STDC_VERSION__ __STRICT_ANSI__"), "1 199901L 1");
    EXPECT_EQ(expand("-Os -O0 -fsigned-char", "__OPTIMIZE__ __CHAR_UNSIGNED__"), "__OPTIMIZE__ __CHAR_UNSIGNED__");
    EXPECT_EQ(expand("-march=celledp -mea64 -fpic -Ofast", "__SPU_EDP__ __EA64__ __PIC__ __FAST_MATH__"), "1 1 1 1");
    EXPECT_EQ(expand("-x c++ -std=gnu99", "__cplusplus __EXCEPTIONS"), "201703L __EXCEPTIONS");
    EXPECT_EQ(expand("-x c++ -std=c++20", "__cplusplus"), "202002L");
}

TEST_F(Flags, ChooseSections) {
    constexpr std::string_view source = "int word = 1, zero = 0, tentative; int f(void) { return 0; }";
    EXPECT_THAT(assembly("", source), AllOf(Not(HasSubstr(".text.f")), ContainsRegex("\\.comm\\s+tentative")));
    EXPECT_THAT(assembly("-ffunction-sections -fdata-sections -fno-common -fno-zero-initialized-in-bss", source),
                AllOf(HasSubstr(".text.f"), HasSubstr(".data.word"), HasSubstr(".data.zero"), Not(HasSubstr(".comm"))));
}

TEST_F(Flags, TurnOffBranchHints) {
    constexpr std::string_view loop = "void f(volatile float* p, int n) { while (n--) p[n] = p[n] * p[0] + p[1]; }";
    EXPECT_THAT(assembly("-O2", loop), HasSubstr("hbr"));
    EXPECT_THAT(assembly("-O2 -mno-branch-hints", loop), Not(HasSubstr("hbr")));
}

TEST_F(Flags, SetRegistersAside) {
    constexpr std::string_view source = "int g(int); int f(int a, int b) { return g(a) + g(b) + a; }";
    const auto uses_a_saved_register = ContainsRegex("\\$([89][0-9]|1[0-2][0-9])");
    EXPECT_THAT(assembly("-O2", source), uses_a_saved_register);
    EXPECT_THAT(assembly("-O2 -mfixed-range=80-99,100-126 -ffixed-127", source), Not(uses_a_saved_register));
}

TEST_F(Flags, AddLinesAndFrames) {
    write("test.c", "__attribute__((noinline)) void fail(volatile int* word) {\n"
                    "    *word = 1;\n"
                    "    __asm__ volatile(\"stop 0x42\");\n"
                    "}\n"
                    "int main(void) { int local; fail(&local); return local; }\n");
    for (const std::string level : {"-O0", "-O2"}) {
        EXPECT_THAT(shell("spu-gcc -g " + level + " test.c; cellar run a.out").err,
                    AllOf(HasSubstr("fail"), HasSubstr("test.c:3")));
        EXPECT_THAT(output_of("spu-gcc -g -c " + level + " test.c; spu-readelf --debug-dump=frames,info test.o"),
                    AllOf(ContainsRegex("DW_CFA_def_cfa.* [1-9][0-9]+\n"),
                          ContainsRegex("DW_CFA_offset[a-z_]*: r0 at cfa\\+16"), ContainsRegex("DW_AT_name.*local")));
    }
    EXPECT_THAT(output_of("spu-gcc -g -g0 -c test.c; spu-readelf -S test.o"), Not(HasSubstr(".debug_line")));
    write("test.S", "#define WRONG 0x42\n.globl main\nmain: nop\nstop WRONG\n");
    EXPECT_THAT(shell("spu-gcc -g test.S; cellar run a.out").err, HasSubstr("test.S:4"));
}

} // namespace
} // namespace cellar::test
