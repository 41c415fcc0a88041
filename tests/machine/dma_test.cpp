#include "support/rig.h"

namespace cellar::test {
namespace {

class Transfers : public InModes {
protected:
    /// Each word of main memory holds its own offset.
    static void number(Rig& rig) {
        for (std::size_t at = 0; at < 0x10000; at += 4) {
            rig.memory[at + 2] = at >> 8;
            rig.memory[at + 3] = at;
        }
    }
};
IN_MODES(Transfers, interpreter, jit_best, cycle_model);

TEST_P(Transfers, MoveEverySize) {
    Rig rig(options(), R"(
        dma GET, 0x8000, MAIN, 16384, 3
        dma PUT+FENCE, 0x8107, MAIN+0x20007, 1, 3
        dma PUT+FENCE, 0x810a, MAIN+0x2001a, 2, 3
        dma PUT+FENCE, 0x8108, MAIN+0x20028, 8, 3
        dma PUT+FENCE, 0x8000, MAIN+0x30000, 16384, 3
        dma PUT, 0x8001, 0, 0, 4
        tags 0x18, 2, $3; rdch $4,$ch12; exit)");
    number(rig);
    rig.finish();
    EXPECT_EQ(rig.words(3), (Quadword{0x18, 0x18}));
    EXPECT_EQ(big_word(rig.memory, 0x20004), 0x04U);
    EXPECT_EQ(big_word(rig.memory, 0x20018), 0x108U);
    EXPECT_EQ(big_word(rig.memory, 0x2002c), 0x10cU);
    EXPECT_TRUE(std::ranges::equal(rig.memory.first(16384), rig.memory.subspan(0x30000, 16384)));
}

TEST_P(Transfers, WrapAtTheEndOfLocalStoreAndCrossMappings) {
    Rig rig(options(), ".space 64; .global _start; _start: dma GET, 0x3fff0, MAIN+0xffff0, 48; tags 1; exit");
    std::vector<std::uint8_t> next(32, 7);
    rig.machine.map(Rig::base + rig.memory.size(), next);
    rig.memory.back() = 9;
    rig.finish();
    EXPECT_EQ(rig.local_word(0x3fffc), 9U);
    EXPECT_EQ(rig.local_word(28), 0x07070707U);
    EXPECT_EQ(rig.local_word(32), 0U);
}

TEST_P(Transfers, ListsGatherAndScatterWithSizesOf15Bits) {
    Rig rig(options(), R"(
        dma_list GET+LIST, 0x8001, in, 32
        dma_list PUT+LIST+FENCE, 0x8000, out, 16
        tags 1; exit
        .align 3
        in: .int 32, MAIN+0x100,  0, 0,  4, MAIN+0x208,  0x7fff8010, MAIN+0x300
        out: .int 16, MAIN+0x20100,  16, MAIN+0x20000)");
    number(rig);
    rig.finish();
    EXPECT_EQ(rig.local_word(0x8028), 0x208U);
    EXPECT_EQ(rig.local_word(0x8030), 0x300U);
    EXPECT_EQ(big_word(rig.memory, 0x20100), 0x100U);
    EXPECT_EQ(big_word(rig.memory, 0x20000), 0x110U);
}

constexpr std::string_view stalling_list = R"(
    br 1f
    .align 4
    list: .int 0x80000010, MAIN+0x100,  0x80000010, MAIN+0x200
    changed: .int 0, 0, 0x80000010, MAIN+0x400
    1: dma_list GET+LIST, 0x8000, list, 16, 5
    rdch $3,$ch25
)";

TEST_P(Transfers, StalledListSeesItsChangedElementsAndIgnoresTheLastStallBit) {
    Rig rig(options(), std::string(stalling_list) + R"(
        tags 0x20, 0, $4; lqa $5,0x8010
        lqr $7,changed; stqr $7,list; dsync
        channel 26,5; tags 0x20; rchcnt $6,$ch25; exit)");
    number(rig);
    rig.finish();
    EXPECT_EQ(rig.words(3), (Quadword{0x20, 0, 0, 0}));
    EXPECT_EQ(rig.local_word(0x8010), 0x400U);
}

TEST_P(Transfers, StalledListDoesNotBlockAnotherWithItsTag) {
    Rig rig(options(), std::string(stalling_list) + R"(
        dma_list GET+LIST, 0x9000, changed, 16, 5
        2: rchcnt $4,$ch21; ceqi $4,$4,15; brz $4,2b
        lqa $5,0x9000; lqa $6,0x8010; channel 26,5; tags 0x20; exit)");
    number(rig);
    rig.finish();
    EXPECT_EQ(rig.word(5), 0x400U);
    EXPECT_EQ(rig.word(6), 0U);
}

TEST_P(Transfers, OwnPutBreaksAReservationWithAnEventAndOwnAtomicPutWithout) {
    Rig rig(options(), R"(
        channel 1,0x400
        atomic GETLLAR, 0x8000, MAIN; atomic PUTLLUC, 0x8000, MAIN; rchcnt $3,$ch0
        atomic GETLLAR, 0x8000, MAIN; dma PUT, 0x8000, MAIN, 128; tags 1; rchcnt $4,$ch0
        atomic PUTLLC, 0x8000, MAIN, $5; rdch $6,$ch0; exit)");
    rig.finish();
    EXPECT_EQ(rig.words(3), (Quadword{0, 1, 1, 0x400}));
}

TEST_P(Transfers, OnlyFencesAndBarriersWaitBehindAStalledList) {
    Rig rig(options(), std::string(stalling_list) + R"(
        dma GET,         0x9000, MAIN+0x10, 16, 5
        dma GET+FENCE,   0x9010, MAIN+0x10, 16, 5
        dma GET,         0x9020, MAIN+0x10, 16, 5
        dma GET+BARRIER, 0x9030, MAIN+0x10, 16, 5
        dma GET,         0x9040, MAIN+0x10, 16, 5
        dma GET+FENCE,   0x9050, MAIN+0x10, 16, 6
        dma 0xc0, 0, 0, 0, 7
        dma GET,         0x9060, MAIN+0x10, 16, 8
        tags 0x160, 1, $4
        stop 1
        channel 26,5; tags -1; rchcnt $5,$ch21; exit)");
    number(rig);
    const auto arrived = [&] {
        std::string pattern;
        for (std::uint32_t n = 0; n < 7; ++n)
            pattern += rig.local_word(0x9000 + 16 * n) ? 'x' : '-';
        return pattern;
    };
    ASSERT_EQ(rig.spe.run().code, 1U);
    EXPECT_EQ(arrived(), "x-x--x-");
    EXPECT_EQ(rig.word(4), 0x40U);

    // The queue is part of the saved state.
    const auto saved = rig.spe.save();
    rig.load("exit 1");
    rig.spe.restore(saved);
    rig.finish();
    EXPECT_EQ(arrived(), "xxxxxxx");
    EXPECT_EQ(rig.word(5), 16U);
}

TEST_P(Transfers, QueueHoldsSixteenAndSaysWhenThereIsRoomAgain) {
    Rig rig(options(), std::string(stalling_list) + R"(
        .rept 15; dma GET+FENCE, 0x9000, MAIN, 16, 5; .endr
        rchcnt $4,$ch21; channel 1,0xb; channel 26,5; tags 0x20; rdch $5,$ch0; exit)");
    rig.finish();
    EXPECT_EQ(rig.words(4), (Quadword{0, 0xb}));
}

TEST_P(Transfers, TagUpdateKeepsAnEarlierStatus) {
    Rig rig(options(),
            "channel 22,-1; channel 23,2;" + std::string(stalling_list) + "channel 23,2; rchcnt $4,$ch24; exit");
    rig.finish();
    EXPECT_EQ(rig.word(4), 1U);
}

TEST_P(Transfers, ConditionalWriteNeedsAnUnbrokenReservation) {
    Rig rig(options(), R"(
        il $20,7
        atomic PUTLLC, 0x8000, MAIN, $3
        atomic GETLLAR, 0x8000, MAIN+5, $4; stqa $20,0x8010
        atomic PUTLLC, 0x8000, MAIN, $5
        atomic PUTLLC, 0x8000, MAIN, $6
        atomic GETLLAR, 0x8000, MAIN; atomic PUTLLC, 0x8000, MAIN+128, $7
        atomic GETLLAR, 0x8000, MAIN; stop 1; stqa $20,0x8020; atomic PUTLLC, 0x8000, MAIN, $8
        atomic PUTLLUC, 0x8000, MAIN+256, $9
        dma PUTQLLUC, 0x8000, MAIN+384, 0; dma 0x89, 0, MAIN+512, 128; tags 1; exit)");
    rig.memory[639] = 1;
    ASSERT_EQ(rig.spe.run().code, 1U);
    rig.memory[127] = 1;
    rig.finish();
    EXPECT_EQ(rig.words(3), (Quadword{1, 4, 0, 1}));
    EXPECT_EQ(rig.words(7), (Quadword{1, 1, 2}));
    EXPECT_EQ(big_word(rig.memory, 16), 7U);
    EXPECT_EQ(big_word(rig.memory, 32), 0U);
    EXPECT_EQ(big_word(rig.memory, 256 + 32), 7U);
    EXPECT_EQ(big_word(rig.memory, 384 + 32), 7U);
    EXPECT_EQ(rig.memory[639], 0);
}

TEST_P(Transfers, ProxyMovesDataAndBreaksReservations) {
    Rig rig(options(), "channel 1,0x400; atomic GETLLAR, 0x8000, MAIN+0x1000; rdch $3,$ch0; exit");
    number(rig);
    EXPECT_EQ(rig.spe.run().reason, Stop::Reason::waiting);
    // The line is written with what it held already.
    rig.spe.proxy_dma({.command = 0x40, .local_address = 0x10000, .address = Rig::base, .size = 0x4000});
    rig.spe.proxy_dma({.command = 0x20, .local_address = 0x10000, .address = Rig::base, .size = 0x4000});
    rig.finish();
    EXPECT_EQ(rig.local_word(0x10100), 0x100U);
    EXPECT_EQ(rig.word(3), 0x400U);
    EXPECT_THROW(rig.spe.proxy_dma({.command = 0x44, .size = 8}), Error);
    EXPECT_THROW(rig.spe.proxy_dma({.command = 0x40, .address = Rig::base + 1, .size = 16}), Error);
}

} // namespace
} // namespace cellar::test
