// Every way in which a program can go wrong ends at once, with its place, its rule and its status.
#include "support/rig.h"

#include <gmock/gmock.h>

namespace cellar::test {
namespace {

using testing::HasSubstr;

class Faults : public InModes {
protected:
    static void expect(const std::string& source, int status, std::string_view words) {
        SCOPED_TRACE(source);
        Rig rig(options(), ".type main,@function; main: " + source + "; exit; .size main,.-main");
        const std::array<std::uint8_t, 128> constant{};
        rig.machine.map_read_only(0x800000, constant);
        rig.machine.map_spe(0xf0000000, rig.spe);
        rig.machine.start(rig.spe);
        try {
            rig.machine.wait();
            ADD_FAILURE() << "it ended normally";
        } catch (const Error& error) {
            EXPECT_EQ(error.exit_status(), status);
            EXPECT_THAT(error.what(), testing::AllOf(HasSubstr(words), HasSubstr("SPE 0 at"), HasSubstr("in main")));
        }
    }
};
IN_MODES(Faults, interpreter, jit_best, cycle_model);

TEST_P(Faults, Instructions) {
    expect("nop; .int 0x00800000", 132, "not an SPU instruction");
    expect("rdch $3,$ch14", 132, "channel 14 cannot be read");
    expect("wrch $ch78,$3", 132, "there is no channel 78");
    expect("channel 23,3", 132, "tag-update request");
    expect("1: ai $3,$3,1; rotmi $4,$3,-16; hgti $4,1; br 1b", 133, "hgti $0,$4,1\n  halted");
}

TEST_P(Faults, Transfers) {
    expect("dma GET, 0x8008, MAIN, 16", 135, "aligned to 16");
    expect("dma PUT, 0x8004, MAIN, 4", 135, "low four bits");
    expect("dma GET, 0x8000, MAIN, 24", 135, "1, 2, 4, 8 or a multiple of 16");
    expect("dma GET, 0x8000, MAIN, 0x8000", 135, "at most 16384");
    expect("dma 0x43, 0x8000, MAIN, 16", 135, "0x43 is not a DMA command");
    expect("dma SNDSIG, 0x8000, MAIN, 16", 135, "a signal is 4 bytes");
    expect("dma_list GET+LIST, 0x8000, 0x9004, 8", 135, "aligned to 8");
    expect("il $3,20; stqa $3,0x9000; dma_list GET+LIST, 0x8000, 0x9000, 8", 135, "list element at local store 0x9000");
    expect("dma GET, 0x8000, 0, 16", 139, "address 0x0 is not mapped");
    expect("dma PUT, 0x8000, MAIN+0xffff0, 32", 139, "address 0x110000 is not mapped");
    expect("channel 17,-1; channel 18,-16; channel 19,64; channel 21,PUT", 139, "is not mapped");
    expect("atomic GETLLAR, 0x8000, 0", 139, "is not mapped");
    expect("dma PUT, 0x8000, 0x800000, 16", 139, "read-only");
    expect("dma PUT, 0x8000, 0xf003fff0, 32", 135, "window has nothing");
}

TEST_P(Faults, WaitsThatNothingCanEnd) {
    expect("rdch $3,$ch29", 125, "empty inbound mailbox");
    expect("rdch $3,$ch4", 125, "signal 2");
    expect("channel 28,1; channel 28,2", 125, "full outbound mailbox");
    expect("channel 1,0x10; channel 7,100; rdch $3,$ch0", 125, "waits for an event");
    expect("channel 1,0x400; atomic GETLLAR, 0x8000, MAIN; rdch $3,$ch0", 125, "waits for an event");
    expect("rdch $3,$ch24", 125, "has not asked for");
    expect("tags 0, 1", 125, "any DMA tag");
    expect("rdch $3,$ch27", 125, "atomic command");
    expect("ilhu $3,0x8000; stqa $3,0x9000; dma_list GET+LIST, 0, 0x9000, 16; tags 1", 125, "stalled DMA list");
}

TEST_P(Faults, SpinsThatNothingCanEnd) {
    expect("1: br 1b", 125, "spins");
    expect("channel 1,0x20; channel 7,100; 1: rdch $4,$ch11; rchcnt $3,$ch29; brz $3,1b", 125, "spins");
    expect("1: rchcnt $3,$ch29; brz $3,1b", 125, "spins");
    expect("1: brsl $0,2f; brz $3,1b; 2: stqa $0,0x8010; lqa $3,0x8000; bi $0", 125, "spins");
    expect("1: atomic GETLLAR, 0x8000, MAIN; lqa $3,0x8000; brz $3,1b", 125, "spins");
    expect("1: dma GET, 0x8000, MAIN, 16; tags 1; lqa $3,0x8000; brz $3,1b", 125, "spins");
}

TEST_P(Faults, APollWithATimeOutIsNoDeadlock) {
    Rig rig(options(), R"(
        ila $4,50000; 1: rchcnt $3,$ch29; ai $4,$4,-1; brnz $4,1b
        channel 7,1000; 1: rdch $3,$ch8; cgti $3,$3,0; brnz $3,1b
        channel 1,0x20; channel 2,0x20; channel 7,50000; 1: rchcnt $3,$ch0; brz $3,1b
        1: lqa $3,0x8000; ai $3,$3,1; stqa $3,0x8000; rotmi $3,$3,-16; brz $3,1b
        exit)");
    rig.finish();
}

TEST_P(Faults, LimitIsExact) {
    Options limited = options();
    limited.limit = 100'001;
    Rig rig(limited, "1: ai $3,$3,1; br 1b");
    const Stop stop = rig.spe.run();
    EXPECT_EQ(stop.exit_status, 125);
    EXPECT_THAT(stop.message, HasSubstr("limit of 100001"));
    EXPECT_EQ(rig.spe.instructions(), 100'001U);
    EXPECT_EQ(rig.word(3), 50'001U);

    rig.load("il $3,25000; 1: nop; nop; ai $3,$3,-1; brnz $3,1b; exit");
    rig.finish();
}

TEST_P(Faults, StopsSayWhatTheyMean) {
    Rig rig(options(), "stop 0x42; stopd $0,$0,$0; .int 0; exit 7");
    EXPECT_THAT(rig.spe.run().message, HasSubstr("stop 0x42"));
    EXPECT_EQ(rig.spe.run().exit_status, 133);
    EXPECT_THAT(rig.spe.run().message, HasSubstr("ran into zeroes"));
    EXPECT_EQ(rig.spe.run().exit_status, 7);
}

} // namespace
} // namespace cellar::test
