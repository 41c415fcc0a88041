// Programs that are too large, that use overlays, or that move.
#include "support/workshop.h"

#include <fmt/core.h>

#include <regex>

namespace cellar::test {
namespace {

using testing::ContainsRegex;
using testing::FieldsAre;
using testing::HasSubstr;

class Placement : public Workshop {
protected:
    Outcome link_table(unsigned size, const std::string& flags = "") const {
        write("table.c",
              fmt::format("char table[{}], lesser[4096]; int main() {{ return table[9] + lesser[9]; }}", size));
        return shell("spu-gcc table.c " + flags);
    }

    /// Three functions of 100 KB, each of which calls the next.
    void write_large_parts() const {
        for (int n = 1; n <= 3; ++n)
            write(fmt::format("part{}.c", n), fmt::format(R"(
                typedef struct {{ int sum, calls, more[4]; }} Total;
                Total part{1}(Total);
                Total part{0}(Total total) {{
                    __asm__ volatile(".rept 25000; lnop; .endr");
                    total = part{1}(total);
                    total.sum = total.sum * 10 + {0};
                    return total;
                }})",
                                                          n, n + 1));
        write("main.c", R"(
            #include <stdio.h>
            typedef struct { int sum, calls, more[4]; } Total;
            Total part1(Total), part2(Total), (*volatile pointer)(Total) = part2;
            Total part4(Total total) { ++total.calls; return total; }
            int main(void) {
                const Total total = pointer(part1((Total){0}));
                printf("%d %d\n", total.sum, total.calls);
            })");
        EXPECT_EQ(output_of("spu-gcc -O2 -ffunction-sections -c main.c part?.c"), "");
    }
};

TEST_F(Placement, TooMuchDataIsToldByHowMuch) {
    const Outcome outcome = link_table(300000);
    EXPECT_THAT(outcome, FieldsAre(1, "", ContainsRegex("300000  data  table\n +4096  data  lesser\n.*DMA")));
    EXPECT_THAT(files(), testing::ElementsAre("table.c"));
    std::smatch excess;
    ASSERT_TRUE(std::regex_search(outcome.err, excess, std::regex("is (\\d+) bytes too large for the 256 KiB")));

    const unsigned full = 300000 - std::stoul(excess[1]);
    EXPECT_THAT(link_table(full + 1024, "-s"), fails_with("is 1024 bytes too large"));
    EXPECT_THAT(link_table(full - 64), fails_with("for its stack"));
    EXPECT_THAT(link_table(full - 1024), FieldsAre(0, "", HasSubstr("warning: the program leaves only")));
    EXPECT_THAT(link_table(full - 4096), FieldsAre(0, "", ""));
    EXPECT_THAT(link_table(100'000'000), fails_with("100000000  data  table"));
}

TEST_F(Placement, TooMuchCodeIsToldOfOverlays) {
    write_large_parts();
    EXPECT_THAT(shell("spu-gcc *.o"), FieldsAre(1, "", ContainsRegex("code  part[123]\n.*overlays")));
}

TEST_F(Placement, TooMuchCodeInOneFileIsToldBeforeLinking) {
    write("vast.c", R"(void vast(int n) { while (n--) __asm__ volatile(".rept 80000; lnop; .endr"); })");
    EXPECT_THAT(shell("spu-gcc -c vast.c"),
                FieldsAre(1, "", ContainsRegex("vast.c is 5[0-9]{4} bytes too.*code  vast")));
}

TEST_F(Placement, OverlaysFromAScript) {
    write_large_parts();
    write("overlays.ld", "SECTIONS { OVERLAY : { .one { part1.o(.text*) } .two { part2.o(.text*) }"
                         ".three { part3.o(.text*) } } } INSERT BEFORE .text;");
    EXPECT_EQ(output_of("spu-gcc *.o -Wl,-T,overlays.ld; cellar run a.out"), "32132 2\n");
}

TEST_F(Placement, OverlaysChosenByTheLinker) {
    write_large_parts();
    EXPECT_EQ(output_of("spu-gcc *.o -Wl,--auto-overlay,--auto-relink; cellar run a.out"), "32132 2\n");
}

TEST_F(Placement, PositionIndependentCodeRunsAnywhere) {
    write("module.c", R"(
        static int counter = 5;
        int zeroes[8];
        static __attribute__((noinline)) int twice(int n) { return 2 * n; }
        static __attribute__((noinline)) int choose(int n) {
            switch (n) {
            case 0: return twice(counter);
            case 1: return ++counter;
            case 2: return zeroes[counter] += 3;
            case 3: return "text"[counter - 5];
            case 4: return (vector int){11, 22, 33, 44}[counter - 4];
            case 5: return counter * counter;
            }
            return 0;
        }
        static __attribute__((noinline)) const char* name(int n) {
            switch (n) { case 0: return "a"; case 1: return "b"; case 2: return "c"; case 3: return "d"; }
            return "e";
        }
        __attribute__((section(".init"))) void entry(int* results) {
            int (*volatile pointer)(int) = twice;
            for (volatile int n = 0; n < 6; ++n)
                results[n] = pointer(choose(n)) + *name(n) - 'a';
        })");
    write("main.c", R"(
        #include <stdio.h>
        __asm__(".data; .balign 128; module: .incbin \"module.bin\"; .space 1024; .text");
        extern char module[];
        int main(void) {
            int results[6];
            ((void (*)(int*))module)(results);
            for (int n = 0; n < 6; ++n)
                printf("%d ", results[n]);
        })");
    for (const std::string level : {"-O0", "-O2"})
        EXPECT_EQ(output_of("spu-gcc -fpic -fverify -nostdlib -e entry module.c -o module.elf " + level +
                            "; spu-objcopy -O binary module.elf module.bin; spu-gcc main.c; cellar run a.out"),
                  "20 13 8 205 70 76 ")
            << level;
}

} // namespace
} // namespace cellar::test
