// Runs the checks in ppe/.
#include "support/tools.h"

#include <gmock/gmock.h>

#include <csignal>

namespace cellar::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

Outcome check(const Words& arguments, Words options = {}, std::string_view input = {}) {
    options.insert(options.begin(), {tool("cellar"), "run"});
    options.emplace_back(CHECKS);
    options.insert(options.end(), arguments.begin(), arguments.end());
    return run_command(options, input);
}

auto ends(int status, const auto&... texts) {
    return FieldsAre(status, "", AllOf(HasSubstr("cellar: "), HasSubstr(texts)...));
}

class Lv2Calls : public testing::TestWithParam<const char*> {};

TEST_P(Lv2Calls, PassInEveryMode) {
    for (const Words& options : {Words{}, Words{"--engine", "interp", "--threads", "1"}})
        EXPECT_THAT(check({GetParam()}, options), FieldsAre(0, "", "")) << testing::PrintToString(options);
    EXPECT_THAT(check({GetParam()}, {"--cycles"}), FieldsAre(0, "", testing::StartsWith("instructions: ")));
}

INSTANTIATE_TEST_SUITE_P(, Lv2Calls,
                         testing::Values("threads", "a_reservation_covers_its_line", "callbacks", "mutexes",
                                         "conditions", "light_locks", "semaphores", "shared_locks", "queues", "flags",
                                         "timers", "memory", "mapper", "library", "group_states", "group_endings",
                                         "group_priorities", "signals_survive_and_the_mailbox_resets", "group_windows",
                                         "local_store", "spus_send_events", "spus_receive_events", "printf_hooks",
                                         "raw_interrupts", "a_short_run_is_seen_running",
                                         "reading_the_status_queues_a_proxy_command"),
                         [](const auto& test) { return test.param; });

TEST(Lv2, HasATerminalArgumentsAndAnExitStatus) {
    EXPECT_THAT(check({"terminal", "word"}, {}, "typed\n"),
                FieldsAre(7, "typed\n/app_home/checks.elf word\n", "oops\n"));
    EXPECT_THAT(check({"spawning"}), FieldsAre(7, "/app_home/checks.elf again\n", "oops\n"));
}

TEST(Lv2, UsesMappedFolders) {
    const Scratch scratch;
    EXPECT_THAT(check({"files"}, {"--map", "/dev_hdd0=" + scratch.path().string()}), FieldsAre(0, "", ""));
    EXPECT_EQ(read_file(scratch / "new/kept"), "hello");
    EXPECT_THAT(check({"files"}, {"--map", "/dev_hdd0"}), ends(125, "/dev_hdd0=FOLDER"));
    EXPECT_THAT(check({"files"}, {"--map", "/dev_hdd0=" + (scratch / "none").string()}), ends(125, "not a folder"));
}

TEST(Lv2, KeepsFilesInsideMappedFolders) {
    const Scratch scratch;
    const fs::path inside = scratch / "in", secret = scratch / "input";
    create_directory(inside);
    write_file(secret, "kept");
    create_symlink(secret, inside / "link");
    create_symlink(scratch / "unmade", inside / "dangling");
    create_directory_symlink(scratch.path(), inside / "up");
    EXPECT_THAT(check({"escape", secret, "/app_home/../input", "../input", "link", "/app_home/dangling", "up/input",
                       "/app_home/up/new", "/app_home_too/x", "/dev_usb000/x"},
                      {"--map", "app_home/=" + inside.string()}),
                ends(0, "/dev_usb000/x leads outside", "--map"));
    EXPECT_EQ(read_file(secret), "kept");
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 2);
}

TEST(Lv2, NamesWhatItLacksWhenThatIsReached) {
    EXPECT_THAT(check({"pad"}), ends(125, "cellPadInit", "someModule", "called from pad"));
    EXPECT_THAT(check({"nameless"}), ends(125, "function 0x12345678", "someModule"));
    EXPECT_THAT(check({"graphics"}), ends(125, "system call 670", "sys_rsx_"));
}

TEST(Lv2, ExplainsFaults) {
    EXPECT_THAT(check({"wild"}), ends(128 + SIGSEGV, "0x40 is not mapped"));
    EXPECT_THAT(check({"misaligned_signal"}), ends(128 + SIGBUS, "SPE 0", "0xf005400c"));
    EXPECT_THAT(check({"absent_neighbour"}), ends(128 + SIGSEGV, "SPE 0", "thread number 3"));
    EXPECT_THAT(check({"c_library"}), ends(128 + SIGILL, "spu_printf"));
    EXPECT_THAT(check({"raw_fault"}), ends(128 + SIGBUS, "SPE 1", "aligned"));
}

TEST(Lv2, ExplainsWhatTheProgramSurvives) {
    EXPECT_THAT(check({"exception_event"}), ends(0, "SPE 0", "aligned"));
    EXPECT_THAT(check({"returning"}), ends(0, "spu_thread_exit"));
    EXPECT_THAT(check({"half_a_group"}), ends(0, "created for 2 threads and has 1"));
    EXPECT_THAT(check({"not_an_image"}), ends(0, "not an ELF file"));
}

TEST(Lv2, SaysWhoWaitsForWhat) {
    EXPECT_THAT(check({"deadlock"}), ends(125, "waits for PPE thread 1 to end", "\"door\", which PPE thread 0 holds"));
    EXPECT_THAT(check({"starving"}),
                ends(125, "waits to join the thread group 0x4000100 \"crew\"", "waits for signal"));
}

TEST(Lv2, CountsTheSameCyclesEveryTime) {
    EXPECT_EQ(check({"group_windows"}, {"--cycles"}).err, check({"group_windows"}, {"--cycles"}).err);
}

TEST(Lv2, RefusesDamagedImportTables) {
    const Scratch scratch;
    std::string image = read_file(CHECKS);
    image.at(image.find("\x1b\x43\x4c\xec") + 24) = 0x70;
    write_file(scratch / "damaged", image);
    EXPECT_THAT(run_command({tool("cellar"), "run", scratch / "damaged"}), ends(125, "import tables are damaged"));
}

} // namespace
} // namespace cellar::test
