// Results in which one host instruction set could differ from another, in code that is hot.
#include "support/rig.h"

namespace cellar::test {
namespace {

class HostDifferences : public InModes {
protected:
    static Quadword after_a_loop(const std::string& instruction, const std::array<Quadword, 3>& operands) {
        Rig rig(options(), "il $3,500; 1: " + instruction + "; ai $3,$3,-1; brnz $3,1b; exit");
        for (unsigned n = 0; n < operands.size(); ++n)
            rig.spe.set_register(10 + n, operands[n]);
        rig.finish();
        EXPECT_EQ(rig.spe.compiled_instructions() > 0, compiles());
        return rig.spe.get_register(4);
    }
};

TEST_P(HostDifferences, ShuffleHasThreeConstants) {
    const Quadword bytes{0x11223344, 0, 0, 0};
    EXPECT_EQ(after_a_loop("shufb $4,$10,$11,$12", {bytes, bytes, {0x80bfc0df, 0xe0ff0013, 0x20637071, 0x9fcfefa0}}),
              (Quadword{0x0000ffff, 0x80801144, 0x11441122, 0x00ff8000}));
}

TEST_P(HostDifferences, MultiplyAddRoundsOnce) {
    // (1 + 2^-23)^2 - (1 + 2^-22) is 2^-46, which a rounded product would lose.
    const Quadword factor{0x3f800001};
    EXPECT_EQ(after_a_loop("fma $4,$10,$11,$12", {factor, factor, {0xbf800002}}), Quadword{0x28800000});
}

IN_MODES(HostDifferences, interpreter, jit_avx2, jit_avx512);

} // namespace
} // namespace cellar::test
