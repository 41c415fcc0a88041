#include "system/guest.h"

namespace cellar::test {
namespace {

using ConsoleTest = Guest;
using Reason = Stop::Reason;
using testing::HasSubstr;

constexpr std::string_view lv2_printf = R"(
        ila $2, arguments; wrch $ch28, $2
        ilhu $2, 0x100; wrch $ch30, $2
        rdch $3, $ch29; rdch $4, $ch29
        wrch $ch28, $4; stop 0x102
        .data
format: .asciz "%s %d %.1f\n"
name:   .asciz "spu"
        .balign 16
arguments:
        .long format, 0, 0, 0, name, 0, 0, 0, -7, 0, 0, 0, 0x40040000, 0, 0, 0)";

TEST_F(ConsoleTest, PrintsMailboxWordsInOrderWithOtherOutput) {
    load(R"(
        il $2, 1; il $3, 2; il $4, -1
        wrch $ch28, $2; wrch $ch28, $3; wrch $ch30, $4; wrch $ch30, $2; wrch $ch28, $3
        stop 0x2100; .long 0x19001000 # puts
        wrch $ch28, $2
1:      rchcnt $5, $ch28; brz $5, 1b
2:      rchcnt $5, $ch30; brz $5, 2b
        wrch $ch28, $4; stop 0x2007)");
    put_words(argument_block, {buffer});
    put_bytes(buffer, "text");
    EXPECT_EQ(spe.run().exit_status, 7);
    EXPECT_EQ(out.text(), "0x00000001\n0x00000002\n0xffffffff\n0x00000001\n0x00000002\ntext\n0x00000001\n0xffffffff\n");
}

TEST_F(ConsoleTest, KeepsTheLastWordHoweverTheRunEnds) {
    std::string expected;
    for (const auto& [ending, reason] : {std::pair{"heqi $2, 5", Reason::faulted},
                                         {"rdch $3, $ch3", Reason::waiting},
                                         {"stop 0x42", Reason::signalled}}) {
        load(std::string("il $2, 5; wrch $ch28, $2; ") + ending);
        EXPECT_EQ(spe.run().reason, reason);
        console->flush();
        EXPECT_EQ(out.text(), expected += "0x00000005\n");
    }
}

TEST_F(ConsoleTest, FeedsAnyNumberOfWords) {
    load("il $3, 0; 1: rdch $2, $ch29; a $3, $3, $2; rchcnt $4, $ch29; brnz $4, 1b; wrch $ch28, $3; stop 0x2000");
    for (std::uint32_t word = 1; word <= 100; ++word)
        console->send(word);
    EXPECT_EQ(spe.run().reason, Reason::exited);
    EXPECT_EQ(out.text(), "0x000013ba\n");
}

TEST_F(ConsoleTest, RaisesTheEventOfAnEmptiedMailbox) {
    load("il $2, 0x80; wrch $ch1, $2; wrch $ch28, $2; rdch $3, $ch0; stop 0x2000");
    EXPECT_EQ(spe.run().reason, Reason::exited);
    EXPECT_EQ(spe.get_register(3)[0], 0x80);
}

TEST_F(ConsoleTest, ExitsTheLv2Way) {
    for (const std::string code : {"0x101", "0x102"}) {
        load("stop 0x100; il $2, 0x12a; wrch $ch28, $2; stop " + code);
        const Stop stop = spe.run();
        EXPECT_EQ(stop.reason, Reason::exited);
        EXPECT_EQ(stop.exit_status, 42);
    }
    EXPECT_EQ(out.text(), "");
    load("stop 0x102");
    EXPECT_THAT(spe.run().message, HasSubstr("outbound mailbox, which is empty"));
}

TEST_F(ConsoleTest, PrintsTheLv2Way) {
    load(lv2_printf);
    EXPECT_EQ(spe.run().exit_status, 11);
    EXPECT_EQ(spe.get_register(3)[0], 0);
    EXPECT_EQ(out.text(), "spu -7 2.5\n");

    load("il $2, -16; wrch $ch28, $2; ilhu $2, 0x100; wrch $ch30, $2");
    EXPECT_THAT(spe.run().message, HasSubstr("in a call to spu_printf"));
}

TEST_F(ConsoleTest, SurvivesASaveAtEveryInstruction) {
    load(lv2_printf);
    while (spe.run(1).reason == Reason::paused) {
        const auto state = spe.save();
        load("stop");
        spe.restore(state);
    }
    EXPECT_EQ(spe.last_stop().exit_status, 11);
    EXPECT_EQ(out.text(), "spu -7 2.5\n");
}

TEST_F(ConsoleTest, RefusesOtherCalls) {
    EXPECT_THAT([&] { call(0x2100, 99, {}, {}); }, faults(125, "no C99 call with opcode 99"));
    EXPECT_THAT([&] { call(0x2101, 0, {}, {}); }, faults(125, "no POSIX call with opcode 0"));
    EXPECT_THAT([&] { call(0x2105, 3, {16}, {}); }, faults(125, "malloc_ea"));
    EXPECT_EQ(call(0x2104, 0, {20LL}, {}), -1);
    EXPECT_EQ(word(argument_block + 4), -ENOSYS);
    load("stop 0x2100; .long 0x18fffff0");
    EXPECT_EQ(spe.run().exit_status, 139);
}

TEST_F(ConsoleTest, AsksTheCallersHooksFirst) {
    std::vector<unsigned> seen;
    Hooks own;
    own.write_channel = [&](unsigned channel, std::uint32_t value) {
        seen.push_back(channel);
        return value == 1 ? Hooked::done : Hooked::pass;
    };
    own.channels.reset().set(28);
    own.stop = [](Stop& stop) { return stop.code == 0x2100; };
    open_console("", {}, own);
    load("il $2, 1; il $3, 2; wrch $ch28, $2; wrch $ch28, $3; wrch $ch30, $2; stop 0x2100; stop 0x2003");
    EXPECT_EQ(spe.run().exit_status, 3);
    EXPECT_THAT(seen, testing::ElementsAre(28, 28));
    EXPECT_EQ(out.text(), "0x00000002\n0x00000001\n");
}

TEST_F(ConsoleTest, CanLeaveTheMailboxesToTheCaller) {
    open_console("", {.mailboxes = false});
    load("il $2, 1; wrch $ch28, $2; wrch $ch30, $2; rchcnt $3, $ch30; stop 0x2000");
    spe.run();
    EXPECT_EQ(spe.read_outbound_mailbox(), 1);
    EXPECT_EQ(spe.read_interrupt_mailbox(), 1);
    EXPECT_EQ(out.text(), "");
}

TEST_F(ConsoleTest, NeedsItsStreams) {
    EXPECT_THAT([&] { Console(spe, {.in = nullptr}); }, faults(125, "all three standard streams"));
}

} // namespace
} // namespace cellar::test
