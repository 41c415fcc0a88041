// The PPE's commands, make.footer, CMake, and `cellar setup`.
#include "support/workshop.h"

#include <fmt/core.h>

namespace cellar::test {
namespace {

using testing::HasSubstr;

class Building : public Workshop {
protected:
    /// The program prints its width and the first bytes of an embedded SPU program.
    Building() {
        output_of("mkdir spu");
        write("spu/worker.c", "int main(void) { return 0; }");
        write("main.c", R"(#include <libspe2.h>
            #include <stdio.h>
            extern spe_program_handle_t worker;
            int main(void) { printf("%d %.3s\n", (int)sizeof(long), (char*)worker.elf_image + 1); })");
    }
};

TEST_F(Building, MakeFooterBuildsEmbedsAndCleans) {
    for (const auto& [suffix, expected] : {std::pair<std::string, const char*>{"", "4 ELF\n"}, {"64", "8 ELF\n"}}) {
        const std::string footer = "\ninclude $(CELL_TOP)/buildutils/make.footer\n";
        write("spu/Makefile", fmt::format("PROGRAM_spu := worker\nLIBRARY_embed{} := worker.a{}", suffix, footer));
        write("Makefile",
              fmt::format("DIRS := spu\nPROGRAM_ppu{} := whole\nIMPORTS := spu/worker.a -lspe2{}", suffix, footer));
        EXPECT_EQ(output_of("export MAKEFLAGS=; make -s -j4 && cellar run whole"), expected);
        EXPECT_EQ(output_of("export MAKEFLAGS=; make -s clean; find . -type f | wc -l"), "4\n");
    }
}

TEST_F(Building, MakeFooterFindsSourcesThroughVpath) {
    write("Makefile", "VPATH := spu/\nPROGRAM_spu := found\ninclude $(CELL_TOP)/buildutils/make.footer\n");
    EXPECT_EQ(output_of("export MAKEFLAGS=; rm main.c; make -s && ls found"), "found\n");
}

TEST_F(Building, MakeFooterFollowsObjectsIntoSubfolders) {
    output_of("mkdir sub");
    write("sub/part.cpp",
          "#include \"part.h\"\nextern \"C\" int helper();\nint main() { return *new int(N) + helper(); }");
    write("sub/part.h", "#define N 1");
    write("helper.c", "int helper(void) { return 10; }");
    write("Makefile",
          "PROGRAM_ppu := whole\nOBJS := sub/part.o\nIMPORTS := helper.o\ninclude $(CELL_TOP)/buildutils/make.footer");
    const std::string build_and_run = "export MAKEFLAGS=; make -s && cellar run whole";
    EXPECT_EQ(shell(build_and_run).status, 11);
    write("sub/part.h", "#define N 2");
    EXPECT_EQ(shell(build_and_run).status, 12);
    EXPECT_EQ(output_of("export MAKEFLAGS=; make -s clean; ls sub"), "part.cpp\npart.h\n");
}

TEST_F(Building, MakeFooterRebuildsForAnotherProcessor) {
    write("main.c", "int main(void) { return sizeof(long); }");
    for (const auto& [suffix, width] : {std::pair{"", 4}, {"64", 8}, {"", 4}}) {
        write("Makefile", fmt::format("PROGRAM_ppu{} := whole\ninclude $(CELL_TOP)/make.footer", suffix));
        EXPECT_EQ(shell("export MAKEFLAGS=; make -s && make -q whole -o dirs && cellar run whole").status, width);
    }
}

TEST_F(Building, MakeHeaderAndMakeEnvDefineTheFoldersEarly) {
    for (const char* name : {"make.header", "make.env", "buildutils/make.header", "buildutils/make.env"}) {
        write("Makefile", fmt::format("include $(CELL_TOP)/{}\n"
                                      "$(info $(SPU_COMPILER) $(notdir $(wildcard $(SDKLIB_spu)/libc.a)))\n"
                                      "include $(CELL_TOP)/buildutils/make.footer",
                                      name));
        EXPECT_EQ(output_of("MAKEFLAGS= make -s"), "gcc libc.a\n") << name;
    }
}

TEST_F(Building, MakeFooterGivesCxxTheFlagsOfCButItsStandard) {
    write("spu/worker.cpp", "int main() { return A + B + C; }");
    write("spu/Makefile", "PROGRAM_spu := worker\nCFLAGS := -std=c99 -DA=1\nCFLAGS_gcc := -DB=2\nCXXFLAGS := -DC=4\n"
                          "include $(CELL_TOP)/make.footer");
    EXPECT_THAT(shell("cd spu; rm worker.c; MAKEFLAGS= make -s && cellar run worker"), testing::FieldsAre(7, "", ""));
}

TEST_F(Building, RefusesHalfAProgramAndTwoProcessorsInAFolder) {
    EXPECT_THAT(shell("spu-gcc spu/worker.c && head -c 900 a.out >half && ppu-embedspu half half half.o").err,
                HasSubstr("half is missing, cut short"));
    write("Makefile", "PROGRAM_ppu := a\nPROGRAM_spu := b\ninclude $(CELL_TOP)/buildutils/make.footer");
    EXPECT_THAT(shell("MAKEFLAGS= make").err, HasSubstr("targets for spu ppu;"));
}

TEST_F(Building, CMakeBuildsAndEmbeds) {
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.21)
        project(Whole C)
        cell_spu_program(worker spu/worker.c LIBRARIES m)
        add_executable(whole main.c)
        cell_embed(whole worker))");
    EXPECT_EQ(
        output_of(
            R"((cmake -GNinja -B out -DCELL_BITS=32 --toolchain "$CELL_TOP/Cell.cmake" && ninja -C out) >log && cellar run out/whole)"),
        "4 ELF\n");
}

TEST_F(Building, PpuGccTakesCodeOfItsTime) {
    write("a.c", "int shared; inline int twice(int x) { return 2 * x; }");
    write("b.cpp", R"(#include <altivec.h>
        #include <ppu_intrinsics.h>
        extern "C" int twice(int);
        int main() throw(int) {
            register char* text = "0123456789abcdefghij";
            vector unsigned char joined = vec_or(vec_lvlx(3, (unsigned char*)text), vec_lvrx(19, (unsigned char*)text));
            return twice(__cntlzw(1)) + joined[15];
        })");
    EXPECT_EQ(shell("ppu-gcc -m32 -c a.c && ppu32-g++ -w b.cpp a.o && cellar run a.out").status, 62 + 'i');
}

TEST_F(Building, SetupLinksRegistersAndUndoes) {
    EXPECT_THAT(
        output_of("cellar setup --root root; cat root/etc/binfmt.d/cellar.conf; ls root/opt/cell/sdk/buildutils"),
        AllOf(HasSubstr(":cellar-ppu64:M::\\x7fELF\\x02\\x02"), HasSubstr("make.footer")));
    EXPECT_EQ(
        output_of(R"sh(spu-gcc spu/worker.c && "$(tail -1 root/etc/binfmt.d/cellar.conf | cut -d: -f7)" ./a.out)sh"),
        "");
    EXPECT_EQ(output_of("cellar setup --undo --root root; find root ! -type d"), "");
    EXPECT_THAT(shell("mkdir root/opt/cell/sdk; cellar setup --root root").err, HasSubstr("is not Cellar's"));
}

} // namespace
} // namespace cellar::test
