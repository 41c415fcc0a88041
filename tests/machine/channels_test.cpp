// Mailboxes, signals, events, the decrementer and interrupts.
#include "support/rig.h"

namespace cellar::test {
namespace {

class Channels : public InModes {};
IN_MODES(Channels, interpreter, jit_best, cycle_model);

TEST_P(Channels, InboundMailboxHoldsFourWordsInOrder) {
    Rig rig(options(),
            "rchcnt $3,$ch29; rdch $4,$ch29; rdch $5,$ch29; rdch $5,$ch29; rdch $5,$ch29; rdch $6,$ch29; exit");
    for (const std::uint32_t word : {1, 2, 3, 4})
        EXPECT_TRUE(rig.spe.write_inbound_mailbox(word));
    EXPECT_FALSE(rig.spe.write_inbound_mailbox(5));
    EXPECT_EQ(rig.spe.run().reason, Stop::Reason::waiting);
    EXPECT_TRUE(rig.spe.write_inbound_mailbox(6));
    rig.finish();
    EXPECT_EQ(rig.words(3), (Quadword{4, 1, 4, 6}));
}

TEST_P(Channels, OutboundMailboxesHoldOneWordEach) {
    Rig rig(options(), "channel 28,1; channel 30,2; rchcnt $3,$ch28; channel 28,3; exit");
    EXPECT_EQ(rig.spe.run().reason, Stop::Reason::waiting);
    EXPECT_EQ(rig.word(3), 0U);
    EXPECT_EQ(rig.spe.read_outbound_mailbox(), 1U);
    EXPECT_EQ(rig.spe.read_outbound_mailbox(), std::nullopt);
    EXPECT_EQ(rig.spe.read_interrupt_mailbox(), 2U);
    rig.finish();
    EXPECT_EQ(rig.spe.read_outbound_mailbox(), 3U);
}

TEST_P(Channels, SignalsOverwriteOrGather) {
    Rig rig(options(), "rdch $3,$ch3; rdch $4,$ch4; rchcnt $5,$ch4; rdch $6,$ch4; exit");
    rig.spe.set_signal_or_mode(2, true);
    for (const unsigned number : {1, 2}) {
        rig.spe.write_signal(number, 0x10);
        rig.spe.write_signal(number, 0x01);
    }
    EXPECT_EQ(rig.spe.run().reason, Stop::Reason::waiting);
    rig.spe.write_signal(2, 0x100);
    rig.finish();
    EXPECT_EQ(rig.words(3), (Quadword{1, 0x11, 0, 0x100}));
}

TEST_P(Channels, EnablingAPendingEventSetsTheCountAndReadingClearsIt) {
    Rig rig(options(), R"(
        rchcnt $3,$ch0
        channel 1, 0x210
        rchcnt $4,$ch0; rdch $5,$ch0; rchcnt $6,$ch0
        channel 2, 0x10                        # the signal's event is still pending
        rdch $7,$ch0
        channel 2, 0x200
        rchcnt $8,$ch0; rdch $9,$ch11; exit)");
    rig.spe.write_inbound_mailbox(1);
    rig.spe.write_signal(1, 1);
    rig.spe.write_signal(2, 1);
    rig.finish();
    EXPECT_EQ(rig.words(3), (Quadword{0, 1, 0x210, 0}));
    EXPECT_EQ(rig.words(7), (Quadword{0x200, 0, 0x210}));
}

TEST_P(Channels, EmptyingTheOutboundMailboxesRaisesEvents) {
    Rig rig(options(), "channel 1,0xc0; channel 28,1; channel 30,1; rdch $3,$ch0; exit");
    EXPECT_EQ(rig.spe.run().reason, Stop::Reason::waiting);
    rig.spe.read_outbound_mailbox();
    rig.spe.read_interrupt_mailbox();
    rig.finish();
    EXPECT_EQ(rig.word(3), 0xc0U);
}

TEST_P(Channels, DecrementerRaisesItsEventOnPassingZeroAndCanBeStopped) {
    Rig rig(options(), R"(
        channel 1,0x20; channel 7,100000; rdch $3,$ch0; rdch $4,$ch8
        channel 1,0; channel 2,0x20; rdch $5,$ch8
        il $7,30000; 1: ai $7,$7,-1; brnz $7,1b
        rdch $6,$ch8; exit)");
    rig.finish();
    EXPECT_EQ(rig.word(3), 0x20U);
    EXPECT_LT(static_cast<std::int32_t>(rig.word(4)), 0);
    EXPECT_EQ(rig.word(5), rig.word(6));
    if (options().cycles)
        EXPECT_NEAR(rig.spe.cycles(), 100000 * 3200 / 79.8 + 30000 * 20, 2000);
}

TEST_P(Channels, InterruptsBreakIntoAHotLoopAndReturn) {
    Rig rig(options(), R"(
            ai $10,$10,1; rdch $11,$ch0; wrch $ch2,$11; rdch $12,$ch13; channel 7,200000; irete
        .global _start; _start:
            channel 1,0x20; channel 7,200000
            ila $3,loop; bie $3
        loop: ai $4,$4,1; ai $5,$5,3; clgti $6,$10,4; brz $6,loop
            rdch $13,$ch13; ila $3,1f; bid $3
        1:  rdch $14,$ch13; exit)");
    rig.finish();
    EXPECT_GE(rig.word(10), 5U);
    EXPECT_EQ(rig.word(5), rig.word(4) * 3);
    EXPECT_EQ(rig.words(11), (Quadword{0x20, 0, 1, 0}));
}

TEST_P(Channels, AHandlerSeesRegistersThatTheIdleLoopNeverReads) {
    Rig rig(options(), R"(
            lr $5,$4; exit
        .global _start; _start: channel 1,0x200; ila $3,1f; bie $3
        1:  il $3,1000; il $4,0
        2:  ai $4,$4,1; ai $3,$3,-1; brnz $3,2b
        3:  br 3b)");
    for (int round = 0; round < 3; ++round) {
        rig.spe.set_pc(rig.symbol("_start"));
        EXPECT_EQ(rig.spe.run().reason, Stop::Reason::waiting);
    }
    rig.spe.write_signal(1, 1);
    rig.finish();
    EXPECT_EQ(rig.word(5), 1000U);
}

TEST_P(Channels, InterruptEndsABlockedRead) {
    Rig rig(options(), R"(
            rdch $4,$ch15; exit
        .global _start; _start: channel 1,0x200; ila $3,wait; bie $3
        wait: rdch $5,$ch29; exit 1)");
    EXPECT_EQ(rig.spe.run().reason, Stop::Reason::waiting);
    rig.spe.write_signal(1, 1);
    rig.finish();
    EXPECT_EQ(rig.word(4), rig.symbol("wait"));
}

TEST_P(Channels, BisledBranchesOnlyWhenAnEventWaits) {
    Rig rig(options(), R"(
        ila $3,taken; bisled $4,$3
        channel 1,0x1000; channel 9,0; bisled $4,$3
        after: exit 1
        taken: channel 14,-1; rdch $5,$ch15; rchcnt $6,$ch99; rchcnt $7,$ch14; exit)");
    rig.finish();
    EXPECT_EQ(rig.words(4), (Quadword{rig.symbol("after"), 0x3fffc, 0, 1}));
}

TEST_P(Channels, HooksSeeEveryDmaParameterEvenInHotCode) {
    Rig rig(options(), "il $3,5000; 1: wrch $ch19,$3; ai $3,$3,-1; brnz $3,1b; exit");
    std::uint64_t sum = 0;
    rig.spe.set_hooks({.write_channel = [&](unsigned /*channel*/, std::uint32_t value) {
        sum += value;
        return Hooked::pass;
    }});
    rig.finish();
    EXPECT_EQ(sum, 5000U * 5001 / 2);
}

} // namespace
} // namespace cellar::test
