// PSL1GHT's make rules and commands, and the manual's page on them.
#include "support/workshop.h"

#include <regex>

namespace cellar::test {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;

class Ps3Rules : public Workshop {
protected:
    Outcome make(const std::string& words) const { return shell("MAKEFLAGS= make -s " + words); }
    void copy_example() const {
        output_of("cp -r '" + (source_folder() / "examples/ps3_test").string() + "'/* .; MAKEFLAGS= make -s clean");
    }
};

TEST_F(Ps3Rules, TheManualsScriptsPassTheExample) {
    copy_example();
    const std::string page = read_file(source_folder() / "docs/psl1ght.md");
    const std::regex block("```sh\n([^`]*)```");
    int scripts = 0;
    for (std::sregex_iterator script(page.begin(), page.end(), block), end; script != end; ++script, ++scripts)
        EXPECT_THAT(output_of("export MAKEFLAGS=\n" + script->str(1)),
                    testing::EndsWith("ok: adding 0\nok: adding 40\nok: adding 255\n"));
    EXPECT_EQ(scripts, 2);
}

TEST_F(Ps3Rules, TheExampleFailsWithAWrongKernel) {
    copy_example();
    output_of("sed -i 's/255 - amount/256 - amount/' spu/brighten.c");
    EXPECT_THAT(make("run"), FieldsAre(2, HasSubstr("FAIL: adding"), HasSubstr("Error 1")));
}

TEST_F(Ps3Rules, AProjectBuildsInItsOwnFolderAndIsPackaged) {
    write("Makefile", R"(.SUFFIXES:
include $(PSL1GHT)/ppu_rules
TITLE := It's "a" test
ifneq ($(notdir $(CURDIR)),build)
export LD := $(CXX)
export VPATH := $(CURDIR)/source
export BUILDDIR := $(CURDIR)/build
export DEPSDIR := $(BUILDDIR)
export OFILES := 8-bit.raw.o main.o
all: title.info
	$(MAKE) -C build -f ../Makefile ../game.pkg
else
CXXFLAGS = $(MACHDEP) $(LIBPSL1GHT_INC) -I.
../game.elf: $(OFILES)
-include main.d
endif)");
    write("source/8-bit.raw", "abc");
    write("source/value.h", "#define VALUE 1");
    write("source/main.cpp", R"(#include "8-bit_raw.h"
        #include "title.h"
        #include "value.h"
        #include <cstdio>
        int main() {
            std::printf("%s %.*s %d\n", SYS_APP_TITLE, _8_bit_raw_size, _8_bit_raw, int(_8_bit_raw_end - _8_bit_raw));
            try { throw VALUE; } catch (int value) { return value; }
        })");
    ASSERT_THAT(make(""), FieldsAre(0, testing::_, ""));
    for (const std::string name : {"game.elf", "game.self", "game.fake.self", "game.pkg"})
        EXPECT_THAT(shell("cellar run " + name), FieldsAre(1, "It's \"a\" test abc 3\n", "")) << name;
    write("source/value.h", "#define VALUE 2");
    EXPECT_EQ(make("&& cellar run game.self").status, 2);
}

TEST_F(Ps3Rules, AFilesNameStaysText) {
    write("it's;$(b)`c`.bin", "x");
    write("Makefile", "include $(PSL1GHT)/data_rules");
    EXPECT_EQ(make(R"sh('it'\''s;$(b)`c`.bin.o' >log && ppu-nm -gj ./*.o)sh").out,
              "itsbc_bin\nitsbc_bin_end\nitsbc_bin_size\n");
}

TEST_F(Ps3Rules, BadInputIsExplainedAndLeavesNothing) {
    write("Makefile", "include $(PSL1GHT)/ppu_rules");
    write("a.vcg", "");
    EXPECT_THAT(make("a.vpo").err, HasSubstr("no shader compiler"));
    EXPECT_THAT(make("folder.bin.o $(mkdir folder.bin)").err, HasSubstr("cannot read the file 'folder.bin'"));
    EXPECT_THAT(shell("$PS3DEV/bin/bin2s -a 3 a.vcg"), FieldsAre(1, "", HasSubstr("power of two")));
    EXPECT_THAT(shell("$PS3DEV/bin/bin2s a.vcg lost"), FieldsAre(1, "", HasSubstr("'lost'")));
    EXPECT_THAT(shell("$PS3DEV/bin/make_self lost out"), fails_with("there is no file 'lost'"));
    EXPECT_THAT(files(), testing::ElementsAre("Makefile", "a.vcg", "folder.bin"));
}

TEST_F(Ps3Rules, Raw2hDeclaresAndDefines) {
    write("data", "hi");
    write("main.c", "#include \"data.h\"\nint main(void) { return sizeof greeting + greeting[1]; }");
    EXPECT_EQ(shell("$PS3DEV/bin/raw2h data data.h data.s greeting; spu-gcc main.c data.s; cellar run a.out").status,
              2 + 'i');
}

TEST_F(Ps3Rules, TheEnvironmentKeepsPythonsOtherFolders) {
    EXPECT_THAT(output_of(R"sh(PYTHONPATH=other; eval "$(cellar env)"; echo "$PYTHONPATH")sh"),
                testing::EndsWith("/lib/python:other\n"));
}

} // namespace
} // namespace cellar::test
