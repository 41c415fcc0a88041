// Compiled code must follow local store, whoever writes it, and must survive its own guesses being wrong.
#include "support/rig.h"

#include <thread>

namespace cellar::test {
namespace {

class ChangingCode : public InModes {
protected:
    static void expect_mostly_compiled(const Rig& rig) {
        if (compiles())
            EXPECT_GT(rig.spe.compiled_instructions(), rig.spe.instructions() / 2);
    }
};
IN_MODES(ChangingCode, interpreter, jit_best);

/// Two kernels for one address, which add 1 or 1000 to $10 two thousand times.
constexpr std::string_view kernels = R"(
    .macro kernel step
        .align 5
        il $11,2000; il $12,\step; 9: a $10,$10,$12; ai $11,$11,-1; brnz $11,9b; bi $0
    .endm
    .align 5; one: kernel 1
    .align 5; two: kernel 1000
    .align 5
    .global _start; _start:
)";

TEST_P(ChangingCode, OverlaysByDma) {
    Rig rig(options(), std::string(kernels) + R"(
        dma PUT, one, MAIN, 64; tags 1; il $3,50
        1: dma GET, 0x8000, MAIN, 32; tags 1; sync; brasl $0,0x8000
        dma GET, 0x8000, MAIN+32, 32; tags 1; brasl $0,0x8000
        ai $3,$3,-1; brnz $3,1b; exit)");
    rig.finish();
    EXPECT_EQ(rig.word(10), 50U * 2000 * 1001);
    expect_mostly_compiled(rig);
}

TEST_P(ChangingCode, OverlaysByStoresWithoutSync) {
    Rig rig(options(), std::string(kernels) + R"(
        il $3,100
        1: andi $4,$3,1; shli $4,$4,5; lqd $5,0($4); stqa $5,0x8000; lqd $5,16($4); stqa $5,0x8010
        brasl $0,0x8000; ai $3,$3,-1; brnz $3,1b; exit)");
    rig.finish();
    EXPECT_EQ(rig.word(10), 50U * 2000 * 1001);
    expect_mostly_compiled(rig);
}

TEST_P(ChangingCode, WritesByTheHostAndByAnotherSpe) {
    Rig rig(options(), std::string(kernels) + "1: brsl $0,one; stop 1; br 1b");
    const std::vector<std::uint8_t> original(rig.spe.local_store().begin(), rig.spe.local_store().begin() + 64);
    rig.spe.run();
    rig.spe.write_local_store(0, std::span(original).last(32));
    rig.spe.run();
    EXPECT_EQ(rig.word(10), 2000U * 1001);

    Spe& other = rig.machine.add_spe();
    other.write_local_store(0, original);
    rig.machine.map_spe(0xf0000000, rig.spe);
    other.proxy_dma({.command = 0x20, .address = 0xf0000000, .size = 32});
    rig.spe.run();
    EXPECT_EQ(rig.word(10), 2000U * 1002);
}

TEST_P(ChangingCode, CodeThatArrivesWithItsFlagIsNeverStale) {
    Rig rig(options(), R"(
        1: ai $9,$9,1; lqa $3,0x8000; rotqbyi $3,$3,12; brasl $0,0x8000; .rept 20; nop; .endr
        hgt $3,$4; ceqi $5,$3,300; brz $5,1b; exit)");
    const auto send = [&rig](std::uint32_t n) {
        // il $4,n; bi $0; and n itself
        rig.put_words(0x8000, std::array{0x40800004 | n << 7, 0x35000000U, 0U, n});
    };
    send(0);
    std::thread host([&, promise = rig.machine.expect_outside_caller()] {
        for (std::uint32_t n = 1; n <= 300; ++n) {
            std::this_thread::sleep_for(std::chrono::microseconds(300));
            send(n);
        }
    });
    EXPECT_NO_THROW(rig.finish());
    host.join();
}

TEST_P(ChangingCode, BranchesToTheNextInstructionDoNotMultiply) {
    Rig rig(options(), R"(
        il $3,20000
        1: .rept 40; brz $5,.+4; .endr; biz $3,$0; ai $3,$3,-1; brnz $3,1b; exit)");
    rig.finish();
    expect_mostly_compiled(rig);
}

TEST_P(ChangingCode, RegistersThatTheLoopWouldOverwriteAreRightAtAHalt) {
    Rig rig(options(), R"(
        1: ai $3,$3,1; lr $5,$3; il $4,300
        2: ai $4,$4,-1; brnz $4,2b
        ai $6,$3,-500; heqi $6,0; il $5,1; br 1b)");
    EXPECT_EQ(rig.spe.run().reason, Stop::Reason::faulted);
    EXPECT_EQ(rig.word(5), 500U);
}

TEST_P(ChangingCode, DataBesideCodeCostsNothing) {
    Rig rig(options(), R"(
        ila $3,100000; cwd $5,12($0); nop
        1: lqr $4,count; shufb $4,$3,$4,$5; stqr $4,count; ai $3,$3,-1
        .org 28; brnz $3,1b
        br 2f; nop; nop; count: .int 0
        2: exit)");
    rig.finish();
    EXPECT_EQ(rig.local_word(rig.symbol("count")), 1U);
    expect_mostly_compiled(rig);
}

TEST_P(ChangingCode, FloatsThatTurnExtremeLateAreExactAndGetCompiledAgain) {
    // The value doubles every 1024 trips, through exponent 255 to saturation; the pattern changes once.
    Rig rig(options(), R"(
        ilhu $4,0x7000; ilhu $5,0x3f00; li $3,300000; ila $9,0x10203
        1: fm $6,$4,$5; shufb $10,$6,$6,$9; a $11,$11,$10; ai $3,$3,-1; shli $7,$3,22; brnz $7,1b
        fa $4,$4,$4; ilh $9,0xc003; brnz $3,1b; exit)");
    Rig expected(interpreter.options);
    expected.spe.restore(rig.spe.save());
    rig.finish();
    expected.finish();
    EXPECT_EQ(rig.word(6), 0x7f7fffffU);
    EXPECT_EQ(rig.spe.get_register(11), expected.spe.get_register(11));
    expect_mostly_compiled(rig);
}

TEST_P(ChangingCode, FlagsRaisedInHotCodeReachALaterReader) {
    Rig rig(options(), R"(
        ilhu $4,0x0080; ilhu $5,0x3f80; ila $3,50000
        1: ceqi $6,$3,7; shli $6,$6,31; rotmi $6,$6,-8; sf $6,$6,$5; fm $7,$4,$6; ai $3,$3,-1; brnz $3,1b
        fscrrd $8; exit)");
    rig.finish();
    EXPECT_EQ(rig.spe.get_register(8), (Quadword{3, 3, 3, 3}));
    expect_mostly_compiled(rig);
}

} // namespace
} // namespace cellar::test
