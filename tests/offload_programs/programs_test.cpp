#include "offload_programs/programs.h"
#include "offload_pup/sample.h"

#include <sched.h>

namespace cellar::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

const std::string guest = BUILD "/tests/offload_programs/offload_guest", jacobi = BUILD "/examples/jacobi/jacobi";

class Ranks : public testing::Test {
    void SetUp() override {
        if (!has_mpi)
            GTEST_SKIP() << "built without MPI";
    }
};

TEST_F(Ranks, PassEveryJobTest) {
    const std::string race = "Job.MessagesRacingWithMigrationArriveExactlyOnce";
    for (const auto& [ranks, tests] : {std::pair(2, race), {3, "Job.*"}, {4, race}}) {
        const Command command{BUILD "/tests/offload_test", "--gtest_color=no", "--gtest_filter=" + tests};
        EXPECT_THAT(output_of(on_ranks(ranks) + command), HasSubstr("[       OK ] " + race));
    }
}

TEST_F(Ranks, AllEndWithOne) {
    for (const auto& [how, cause] : {std::pair("kill", "rank 1"),
                                     {"exit", "called exit(0) in mid-job"},
                                     {"throw", "rank 1: Member::act on Member[1]: no good"}}) {
        const Outcome outcome = run_command(on_ranks(2) + Command{"env", "CELLAR_THREADS=1", guest, how});
        EXPECT_NE(outcome.status, 0);
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
}

TEST_F(Ranks, ComeFromAProgramsOwnCommunicator) { EXPECT_EQ(output_of(on_ranks(3) + Command{guest, "split"}), "12\n"); }

TEST(Workers, KeepToTheAffinityThatTheyWereGiven) {
    const std::string cpu = std::to_string(sched_getcpu());
    EXPECT_EQ(output_of({"taskset", "-c", cpu, guest, "cpus"}), cpu + " \n");
    EXPECT_EQ(output_of({"env", "CELLAR_THREADS=2", "taskset", "-c", cpu, guest, "cpus"}), cpu + " \n" + cpu + " \n");
    EXPECT_THAT(run_command({"env", "CELLAR_THREADS=two", guest, "cpus"}),
                testing::FieldsAre(125, "", HasSubstr("CELLAR_THREADS is \"two\"")));
}

TEST(Timeline, ShowsMethodsMessagesIdleTimeAndAnyText) {
    const Scratch scratch;
    const std::string path = scratch / "trace.json";
    output_of(on_ranks(has_mpi ? 2 : 1) +
              Command{"env", "CELLAR_THREADS=2", "CELLAR_TRACE=" + path, guest, "mark", "\"},\\\n</script>é\xff"});
    const char* check = R"(
import json, sys
events = json.load(open(sys.argv[1], encoding="utf-8"))["traceEvents"]
of = lambda phase: [event for event in events if event["ph"] == phase]
[act], [mark] = [event for event in of("X") if event["name"] == "Member::act"], of("i")
inside = lambda event: event["tid"] == act["tid"] and act["ts"] <= event["ts"] <= act["ts"] + act["dur"]
[arrow] = filter(inside, of("f"))
assert mark["name"] == '"},\\\n</script>\xe9\ufffd' and inside(mark)
assert [event["tid"] for event in of("s") if event["id"] == arrow["id"]] == [0]
assert any(event["name"] == "idle" for event in of("X"))
print(act["pid"], act["args"]["on"]))";
    EXPECT_EQ(output_of({"python3", "-c", check, path}), has_mpi ? "1 Member[3]\n" : "0 Member[1]\n");
}

TEST(Examples, HelloPassesItsGreetingAlong) {
    EXPECT_EQ(output_of({"env", "CELLAR_THREADS=2", BUILD "/examples/hello/hello"}),
              R"(Running Hello on 2 workers for 5 elements
-1 told 0 to say "Hello from Main"
0 told 1 to say "Hello from 0"
1 told 2 to say "Hello from 1"
2 told 3 to say "Hello from 2"
3 told 4 to say "Hello from 3"
All done
)");
}

TEST(Examples, JacobiConvergesAndRestartsOnOtherRanks) {
    const Scratch scratch;
    const std::string whole = output_of({"env", "CELLAR_THREADS=1", jacobi, scratch / "state"});
    const std::string last_line = whole.substr(whole.rfind("mean"));
    // By symmetry, one hot edge in four gives a mean of a quarter.
    EXPECT_NEAR(std::stod(last_line.substr(last_line.rfind(' '))), 0.25, 1e-3);
    EXPECT_EQ(output_of(on_ranks(has_mpi ? 3 : 1) + Command{jacobi, scratch / "state"}), last_line);
    EXPECT_THAT(output_of({"env", "CELLAR_THREADS=2", "CELLAR_DEVICE=host:plain", jacobi}), EndsWith(last_line));
}

class OtherProcessor : public testing::TestWithParam<std::pair<std::string, std::string>> {};
INSTANTIATE_TEST_SUITE_P(, OtherProcessor,
                         testing::Values(std::pair("powerpc", "ppc"), std::pair("aarch64", "aarch64")),
                         [](const auto& info) { return info.param.first; });

TEST_P(OtherProcessor, PassesTheSimdChecksAndTradesValues) {
    const std::string program = BUILD "/tests/offload_programs/unlike." + GetParam().first;
    const std::string emulator = "qemu-" + GetParam().second;
    if (!std::filesystem::exists(program) || run_command({"sh", "-c", "command -v " + emulator}).status != 0)
        GTEST_SKIP() << "needs g++ for " << GetParam().first << ", and " << emulator;
    std::vector<Sample> sent(100), returned;
    for (std::size_t seed = 0; seed < sent.size(); ++seed)
        sent[seed] = sample(seed);
    const offload::Bytes bytes = offload::pack(sent);
    const std::string reply = output_of({emulator, "-cpu", GetParam().second == "ppc" ? "g4" : "max", program},
                                        {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    offload::unpack(std::as_bytes(std::span(reply)), returned);
    EXPECT_TRUE(returned == sent);
}

/// Writes each block of a page that starts with a comment naming a file, and returns the blocks of plain text.
std::string extract_examples(const std::string& page, const Scratch& folder) {
    std::string expected;
    for (std::size_t at = 0; (at = page.find("```", at)) != std::string::npos;) {
        const std::size_t start = page.find('\n', at) + 1, end = page.find("```", start);
        const std::string block = page.substr(start, end - start), first = block.substr(0, block.find('\n'));
        if (page.compare(at, 7, "```text") == 0)
            expected += block;
        else if (first.starts_with("// ") || first == "# CMakeLists.txt")
            write_file(folder / first.substr(first.find(' ') + 1), block);
        at = end + 3;
    }
    return expected;
}

TEST(Package, BuildsTheManualsProjectOutsideTheCheckout) {
    const Scratch project;
    const std::string expected = extract_examples(read_file(source_folder() / "docs/offload.md"), project);
    output_of({CMAKE, "--install", BUILD, "--component", "offload", "--prefix", project / "installed"});
    std::filesystem::rename(project / "installed", project / "moved");
    output_of({CMAKE, "-S", project.path(), "-B", project / "build", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror",
               "-DCMAKE_PREFIX_PATH=" + (project / "moved").string()});
    output_of({CMAKE, "--build", project / "build"});
    EXPECT_EQ(output_of({project / "build/norm"}), expected);
    EXPECT_THAT(output_of({"ldd", project / "build/norm"}), testing::Not(testing::ContainsRegex("LLVM|clang")));
    EXPECT_THAT(output_of({project / "moved/bin/cellar-md", "--help"}), HasSubstr("--particles"));
}

} // namespace
} // namespace cellar::test
