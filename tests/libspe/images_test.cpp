// Programs that are built as old ones were: with an SPU image inside, and linked either way.
#include "support/workshop.h"

namespace cellar::test {
namespace {

using testing::FieldsAre;

class Images : public Workshop, public testing::WithParamInterface<const char*> {
protected:
    Images() {
        write("ppe.c", R"(#include <libspe2.h>
            extern spe_program_handle_t embedded;
            int table[4] __attribute__((aligned(16))) = {0, 0, 42, 0};
            int main(int count, char** arguments) {
                spe_context_ptr_t spe = spe_context_create(0, NULL);
                unsigned entry = SPE_DEFAULT_ENTRY;
                spe_stop_info_t info;
                spe_program_load(spe, count > 1 ? spe_image_open(arguments[1]) : &embedded);
                return spe_context_run(spe, &entry, 0, NULL, NULL, &info) ? 1 : info.result.spe_exit_code;
            })");
    }

    /// Embeds the SPU executable `spe` in `program`.
    void link(const std::string& flags = "") const {
        const std::string prefix = GetParam();
        output_of(prefix + "-embedspu embedded spe spe.o\n" + prefix + "-gcc ppe.c spe.o -lspe2 -o program " + flags);
    }
};
INSTANTIATE_TEST_SUITE_P(Width, Images, testing::Values("ppu32", "ppu"),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(Images, MayBeLinkedStatically) {
    write("spe.c", "#include <stdio.h>\nint main(void) { puts(\"hello\"); return 3; }");
    output_of("spu-gcc spe.c -o spe");
    link("-static");
    EXPECT_THAT(shell("cellar run program"), FieldsAre(3, "hello\n", ""));
}

TEST_P(Images, KnowTheAddressesOfThePpesVariables) {
    write("spe.c", R"(#include <spu_mfcio.h>
        extern const unsigned long long _EAR_table;
        int main(void) {
            static volatile int table[4] __attribute__((aligned(16)));
            mfc_get(table, _EAR_table, 16, 0, 0, 0);
            mfc_write_tag_mask(1);
            mfc_read_tag_status_all();
            return table[2];
        })");
    write("toe.s", ".section .toe, \"a\", @nobits\n.balign 16\n.globl _EAR_table\n_EAR_table: .space 16\n");
    output_of("spu-gcc spe.c toe.s -o spe");
    link();
    EXPECT_THAT(shell("cellar run program"), FieldsAre(42, "", ""));
}

TEST_P(Images, FindTheirOverlaysWhetherEmbeddedOrOpened) {
    write("spe.c", "int one(int), two(int);\nint main(void) { return one(two(one(1))); }");
    write("one.c", "int one(int n) { return n + 1; }");
    write("two.c", "int two(int n) { return n * 10; }");
    write("overlays.ld", "SECTIONS { OVERLAY : { .one { one.o(.text) } .two { two.o(.text) } } } INSERT AFTER .text;");
    output_of("spu-gcc -c one.c two.c; spu-gcc spe.c one.o two.o -Wl,-T,overlays.ld -o spe");
    link();
    EXPECT_THAT(shell("cellar run program"), FieldsAre(21, "", ""));
    EXPECT_THAT(shell("cellar run program spe"), FieldsAre(21, "", ""));
}

} // namespace
} // namespace cellar::test
