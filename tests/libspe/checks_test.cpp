// Runs the checks in ppe/, in both widths.
#include "support/tools.h"

#include <gmock/gmock.h>

#include <csignal>

namespace cellar::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::FieldsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

Outcome check(int width, const std::string& name, Words options = {}, std::string_view input = {}) {
    const std::string folder = PROGRAMS;
    options.insert(options.begin(), {tool("cellar"), "run"});
    options.insert(options.end(), {folder + "/checks" + std::to_string(width), folder + "/servant.elf", name});
    return run_command(options, input);
}

class Quiet : public testing::TestWithParam<std::tuple<int, const char*>> {};

TEST_P(Quiet, PassesOnAnyNumberOfThreadsAndOnTheVirtualClock) {
    const auto [width, name] = GetParam();
    for (const Words& options : {Words{}, Words{"--threads", "1"}})
        EXPECT_THAT(check(width, name, options), FieldsAre(0, "", "")) << testing::PrintToString(options);
    EXPECT_THAT(check(width, name, {"--cycles"}), FieldsAre(0, "", testing::StartsWith("instructions: ")));
}

INSTANTIATE_TEST_SUITE_P(
    Libspe, Quiet,
    testing::Combine(testing::Values(32, 64),
                     testing::Values("exit", "user_registers", "entry_points", "callbacks", "interruption",
                                     "many_contexts", "contexts_are_freed", "destroy_while_running", "affinity",
                                     "mailboxes", "signal_in_mailbox_write", "polling", "many_readers", "signals",
                                     "proxy_dma", "events", "cancellation", "mapped_mailboxes", "signals_between_spes",
                                     "mapped_proxy_dma", "run_control", "descriptors", "heap", "sleeping")),
    [](const auto& test) { return std::get<1>(test.param) + std::to_string(std::get<0>(test.param)); });

class Libspe : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Width, Libspe, testing::Values(32, 64), testing::PrintToStringParamName());

auto explains_misalignment() {
    return AllOf(ContainsRegex("SPE 0 at .*servant.c|SPE 0 at .*commands.h"), HasSubstr("DMA get of 16 bytes"),
                 HasSubstr("must be aligned to 16 bytes"));
}

TEST_P(Libspe, FindsTheSpesThatTheUserAsksFor) {
    EXPECT_EQ(check(GetParam(), "cpu_info").out, "1 nodes, 8 SPEs, 8 in the last\n");
    EXPECT_EQ(check(GetParam(), "cpu_info", {"--spes", "6"}).out, "1 nodes, 6 SPEs, 6 in the last\n");
    EXPECT_EQ(check(GetParam(), "cpu_info", {"--spes", "16"}).out, "2 nodes, 16 SPEs, 8 in the last\n");
}

TEST_P(Libspe, SharesThePpesOutputBuffer) {
    EXPECT_THAT(check(GetParam(), "output"),
                FieldsAre(0, "unbuffered\nPPE starts, SPE 1 prints\nPPE goes on\nSPE 2 prints\n",
                          "SPE complains\nSPE complains\n"));
}

TEST_P(Libspe, SharesThePpesInputBuffer) {
    EXPECT_THAT(check(GetParam(), "input", {}, "1 23 " + std::string(150, 'x') + "\nrest\n"),
                FieldsAre(0, "SPE read 23 and 151 bytes\n", ""));
}

TEST_P(Libspe, EndsWithABusErrorAfterAMisalignedTransfer) {
    EXPECT_THAT(check(GetParam(), "misaligned"), FieldsAre(128 + SIGBUS, "", explains_misalignment()));
}

TEST_P(Libspe, ExplainsAFaultThatTheProgramSurvives) {
    for (const char* name : {"faults_as_events", "faults_as_signals"})
        EXPECT_THAT(check(GetParam(), name),
                    FieldsAre(0, "", AllOf(explains_misalignment(), HasSubstr("0xff is not a DMA command"))));
}

TEST_P(Libspe, ExplainsWhatItReportsOnlyByANumber) {
    EXPECT_THAT(check(GetParam(), "bad_proxy_dma"), FieldsAre(0, "", HasSubstr("must be aligned to 16 bytes")));
    EXPECT_THAT(check(GetParam(), "bad_mapped_proxy_dma"), FieldsAre(0, "", HasSubstr("SPE 0, in its proxy queue")));
    EXPECT_THAT(check(GetParam(), "bad_images"), FieldsAre(0, "", HasSubstr("/bin/sh: this ELF file is for")));
    EXPECT_THAT(check(GetParam(), "missing_callback"), FieldsAre(0, "", HasSubstr("0x2110, which has no callback")));
}

TEST_P(Libspe, EndsAtABreakpointOrABadPointer) {
    EXPECT_THAT(check(GetParam(), "breakpoint"), FieldsAre(128 + SIGTRAP, "", HasSubstr("reached a breakpoint")));
    EXPECT_THAT(check(GetParam(), "bad_string"), FieldsAre(128 + SIGSEGV, "", HasSubstr("in a call to puts")));
}

TEST_P(Libspe, SaysWhoWaitsForWhatInADeadlock) {
    const auto spe = AllOf(HasSubstr("waits for SPE 0 to stop"), ContainsRegex("SPE 0 at .*\n.*empty inbound mailbox"));
    EXPECT_THAT(check(GetParam(), "deadlock"),
                FieldsAre(125, "",
                          AllOf(spe, HasSubstr("waits for an event of SPE 0"),
                                HasSubstr("waits for SPE 0 to write its outbound interrupt mailbox"))));
    EXPECT_THAT(check(GetParam(), "polling_deadlock"), FieldsAre(125, "", AllOf(spe, HasSubstr("spins in a loop"))));
}

TEST_P(Libspe, CountsTheSameCyclesEveryTime) {
    const Outcome first = check(GetParam(), "many_contexts", {"--cycles"});
    EXPECT_THAT(first.err, ContainsRegex("cycles: [1-9]"));
    EXPECT_EQ(check(GetParam(), "many_contexts", {"--cycles"}).err, first.err);
}

TEST_P(Libspe, StopsAnSpeAtTheLimit) {
    EXPECT_THAT(check(GetParam(), "endless", {"--limit", "5000000"}),
                FieldsAre(125, "", ContainsRegex("SPE 0 at .*\n.*reached the limit")));
}

} // namespace
} // namespace cellar::test
