// PSL1GHT's headers and libraries, through programs that check themselves.
#include "support/workshop.h"

#include <fmt/core.h>

namespace cellar::test {
namespace {

using testing::HasSubstr;

class Ps3Libraries : public Workshop {
protected:
    static constexpr const char* tools = R"(PATH=$PS3DEV/bin:$PS3DEV/ppu/bin:$PS3DEV/spu/bin:$PATH; )";

    /// Makes a.out of files in programs/.
    void build(const std::string& ppu, const std::string& spu = "", const std::string& compiler = "ppu-gcc -O2") {
        const std::string embed =
            "spu-gcc -O2 -g -Wall -Wextra \"$from/spu/" + spu + "\" -lsputhread -o spu.bin; bin2s spu.bin >spu.s";
        output_of(fmt::format("{} from='{}'; {}; {} -Wall -Wextra \"$from/{}\" spu.s", tools,
                              (source_folder() / "tests/ps3_sdk/programs").string(), spu.empty() ? ": >spu.s" : embed,
                              compiler, ppu));
    }

    void expect_output(const std::string& expected) {
        for (const std::string engine : {"jit", "interp"})
            EXPECT_EQ(output_of("timeout 60 cellar run --engine " + engine + " a.out"), expected) << engine;
    }
};

TEST_F(Ps3Libraries, PointersHaveFourBytesInBothLanguages) {
    for (const std::string compiler : {"ppu-gcc -O0", "ppu-gcc -O3 -g", "ppu-g++ -O0", "ppu-g++ -O2"}) {
        build("pointers.c", "", compiler + " -w");
        EXPECT_EQ(output_of("cellar run a.out"), "16 first last 3120\nchosen\n") << compiler;
    }
}

TEST_F(Ps3Libraries, EachHeaderStandsAloneInBothLanguages) {
    // As -I and not as system headers, which would hide their warnings.
    EXPECT_EQ(output_of(std::string(tools) + R"sh(
        for unit in ppu spu; do
            cp -r "$PSL1GHT/$unit/include" $unit
            for header in $(cd $unit; find * -name '*.h'); do echo "#include <$header>" >$unit-${header//\//-}.c; done
            cat $unit-*.c >$unit.cpp
            $unit-gcc -std=c99 -I$unit -Wall -Wextra -fsyntax-only $unit-*.c
            $unit-g++ -I$unit -Wall -Wextra -fsyntax-only $unit.cpp
        done; cat ppu.cpp spu.cpp | grep -c 'sys/spu.h\|spu_dma.h')sh"),
              "2\n");
}

TEST_F(Ps3Libraries, Threads) {
    build("threads.c");
    expect_output("600 600 600 600 1\n77 1 2 0x10000000000\n");
}

TEST_F(Ps3Libraries, Services) {
    build("services.c");
    expect_output("79800000\nby name\nby number\n");
}

TEST_F(Ps3Libraries, RawSpusInterrupt) {
    build("raw_spu.c", "raw.c");
    expect_output("interrupt 10\ninterrupt 20\ninterrupt 30\n1337baad, stop 2005\n");
}

TEST_F(Ps3Libraries, SpuThreadsTransferSignalAndPrint) {
    build("spus.c", "parts.c");
    const std::string once = "before\n-7  2.50|ab  |z 10000000000   9 1%\n";
    expect_output(once + once + once + once);
    EXPECT_THAT(shell("timeout 60 cellar run a.out signal"), testing::FieldsAre(135, "", HasSubstr("parts.c")));
    EXPECT_THAT(shell("timeout 60 cellar run a.out dma").err, HasSubstr("halt"));
    EXPECT_THAT(shell("timeout 60 cellar run a.out refusals"), testing::FieldsAre(0, "", HasSubstr("cannot start")));
}

TEST_F(Ps3Libraries, AnEmptyLoopSeesAFlagThatIsNotVolatile) {
    write("main.c", R"(#include <sys/thread.h>
        #include <unistd.h>
        int flags[2];
        void raise_flags(void* unused) { usleep(9000), flags[0] = 3, usleep(9000), flags[1] = 4; }
        int main(void) {
            sys_ppu_thread_t thread;
            sysThreadCreate(&thread, raise_flags, 0, 100, 4096, 0, "");
            while (flags[0] == 0);
            while (!flags[0] || !flags[1]) {}
            return flags[0] + flags[1];
        })");
    for (const std::string compiler : {"ppu-gcc -O2", "ppu-g++ -O2 -g"})
        EXPECT_EQ(shell(tools + compiler + " main.c && timeout 20 cellar run a.out").status, 7) << compiler;
}

TEST_F(Ps3Libraries, EvenConstructorsSeeOnlyTheMappedFolders) {
    write("main.c", R"(#include <unistd.h>
        __attribute__((constructor(101))) void look(void) { _exit(access("/bin/sh", F_OK) ? 7 : 0); }
        int main(void) { return 0; })");
    EXPECT_EQ(shell(std::string(tools) + "ppu-gcc main.c && cellar run a.out").status, 7);
}

TEST_F(Ps3Libraries, AbsentFirmwareLinksAndIsNamed) {
    write("main.c", R"(#include <io/pad.h>
        #include <rsx/rsx.h>
        #include <stdio.h>
        int main(int count, char** words) { puts("reached"); return count > 1 ? ioPadInit(7) : rsxInit(0, 0, 0, 0); })");
    output_of(std::string(tools) + "powerpc64-ps3-elf-gcc main.c -lrsx -lgcm_sys -lio -lsysutil -lrt -llv2 -lm");
    EXPECT_THAT(shell("cellar run a.out"), testing::FieldsAre(125, "reached\n", HasSubstr("rsxInit")));
    EXPECT_THAT(shell("cellar run a.out pad").err, HasSubstr("ioPadInit"));
}

} // namespace
} // namespace cellar::test
