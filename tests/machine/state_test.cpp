// Saved state, and what an SPE leaves alone in its host.
#include "support/rig.h"

#include <cfenv>

namespace cellar::test {
namespace {

class State : public InModes {};
IN_MODES(State, interpreter, jit_best, cycle_model);

constexpr std::string_view sum = R"(
    ilhu $4,0x3f80; ila $3,60000
    1: csflt $5,$3,4; fma $6,$5,$4,$6; stqx $6,$3,$3; ai $3,$3,-1; clgti $7,$3,500; brnz $7,1b
    rdch $8,$ch29; rdch $9,$ch3; exit)";

TEST_P(State, RunsOnInAnotherEngineFromAnyInstruction) {
    Rig whole(interpreter.options, sum), first(options(), sum), second(interpreter.options);
    for (Rig* rig : {&whole, &first}) {
        rig->spe.write_inbound_mailbox(5);
        rig->spe.write_signal(1, 6);
    }
    whole.finish();
    ASSERT_EQ(first.spe.run(123'457).reason, Stop::Reason::paused);
    ASSERT_EQ(first.spe.instructions(), 123'457U);
    second.spe.restore(first.spe.save());
    second.finish();
    EXPECT_EQ(second.spe.save(), whole.spe.save());
}

TEST_P(State, TransfersInFlightUnderTheCycleModelComplete) {
    Rig timed(cycle_model.options, "dma GET, 0x8000, MAIN, 16384; tags 1; exit"), rig(options());
    timed.spe.run(18);
    rig.spe.restore(timed.spe.save());
    rig.finish();
}

TEST(Snapshot, DamageIsRefusedAndChangesNothing) {
    Rig rig(interpreter.options, sum);
    const auto start = rig.spe.save();
    rig.spe.run(1000);
    const auto before = rig.spe.save();
    for (const std::size_t at : {0UL, 8UL, 100UL, 2100UL, start.size() - 1}) {
        auto damaged = start;
        damaged[at] ^= 2;
        EXPECT_THROW(rig.spe.restore(damaged), Error);
        EXPECT_THROW(rig.spe.restore(std::span(start).first(at)), Error);
    }
    EXPECT_EQ(rig.spe.save(), before);
}

// Users keep snapshots, so this hash, which ends one, may change only along with the format's version.
TEST(Snapshot, LayoutIsThatOfVersionOne) {
    Rig rig(interpreter.options, R"(
        channel 1,0x10; channel 28,9; channel 14,8; atomic GETLLAR, 0x8000, MAIN
        ilhu $3,0x8000; stqa $3,0x9000; dma_list GET+LIST, 0, 0x9000, 16, 3; fa $4,$127,$3; exit)");
    rig.spe.write_inbound_mailbox(1);
    rig.spe.set_signal_or_mode(2, true);
    rig.spe.write_signal(2, 2);
    rig.finish();
    const auto saved = rig.spe.save();
    EXPECT_EQ(saved.size(), 264543U);
    EXPECT_EQ(big_word(saved, saved.size() - 4), 4285657556U);
}

TEST_P(State, HostKeepsItsFloatMode) {
    Rig rig(options(),
            "ilhu $4,0x7f00; il $3,3000; 1: fm $5,$4,$4; dfm $6,$4,$4; ai $3,$3,-1; brnz $3,1b; stop 1; exit");
    unsigned in_hook = 0;
    rig.spe.set_hooks({.stop = [&](Stop& stop) {
        in_hook = __builtin_ia32_stmxcsr();
        return stop.code == 1;
    }});
    std::fesetround(FE_UPWARD);
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_OVERFLOW | FE_INVALID);
    const unsigned before = __builtin_ia32_stmxcsr();
    rig.spe.run();
    const unsigned after = __builtin_ia32_stmxcsr();
    std::fesetenv(FE_DFL_ENV);
    EXPECT_EQ(in_hook, before);
    EXPECT_EQ(after, before);
    EXPECT_EQ(rig.word(5), 0x7fffffffU);
}

} // namespace
} // namespace cellar::test
