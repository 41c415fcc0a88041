// The code cache may change nothing but speed.
#include "support/rig.h"

#include <fmt/core.h>

#include <future>

namespace cellar::test {
namespace {

namespace fs = std::filesystem;

/// Every step gives the same first block, and so the same name in the cache.
std::string counting(int step) {
    return fmt::format("ila $3,100000; 1: brz $3,2f; ai $4,$4,{}; ai $3,$3,-1; br 1b; 2: wrch $ch28,$4; exit", step);
}

class Cache : public testing::Test {
protected:
    /// The program is too short to be compiled unless that is forced, so otherwise compiled code comes from the cache.
    bool runs_compiled(int step, bool eager = false) const {
        Rig rig({.cache_folder = folder, .eager_jit = eager}, counting(step));
        rig.finish();
        EXPECT_EQ(rig.word(4), 100000U * step);
        return rig.spe.compiled_instructions() > 300'000;
    }
    void for_each_file(const std::function<void(const fs::path&)>& change) const {
        for (const auto& entry : fs::directory_iterator(folder))
            change(entry.path());
    }

    Scratch scratch;
    fs::path folder = scratch / "new/cache";
};

TEST_F(Cache, KeepsProgramsApart) {
    EXPECT_FALSE(runs_compiled(1));
    runs_compiled(1, true);
    EXPECT_TRUE(runs_compiled(1));
    EXPECT_FALSE(runs_compiled(2));
    runs_compiled(2, true);
    EXPECT_TRUE(runs_compiled(1));
    EXPECT_TRUE(runs_compiled(2));
}

TEST_F(Cache, IgnoresDamageAndHeals) {
    const std::vector<std::function<void(std::string&)>> damages{
        [](std::string& bytes) { bytes.clear(); }, [](std::string& bytes) { bytes.resize(bytes.size() / 2); },
        [](std::string& bytes) { bytes += "more"; },
        [](std::string& bytes) { bytes.replace(bytes.size() * 3 / 4, 4, "\xcc\xcc\xcc\xcc"); }};
    for (const auto& damage : damages) {
        runs_compiled(1, true);
        ASSERT_TRUE(runs_compiled(1));
        for_each_file([&](const fs::path& path) {
            std::string bytes = read_file(path);
            damage(bytes);
            write_file(path, bytes);
        });
        EXPECT_FALSE(runs_compiled(1));
    }
}

TEST_F(Cache, RunsNothingThatOthersCouldHaveWritten) {
    runs_compiled(1, true);
    for_each_file([](const fs::path& path) { fs::permissions(path, fs::perms::others_write, fs::perm_options::add); });
    EXPECT_FALSE(runs_compiled(1));
}

TEST_F(Cache, KeepsHostLevelsApart) {
    if (!host_supports(HostLevel::avx512))
        GTEST_SKIP() << "this computer has only one level";
    runs_compiled(1, true);
    Rig rig({.host_level = HostLevel::avx2, .cache_folder = folder}, counting(1));
    rig.finish();
    EXPECT_EQ(rig.spe.compiled_instructions(), 0U);
}

TEST_F(Cache, MayBeUnwritable) {
    write_file(scratch / "new", "a file where the folder should be");
    EXPECT_TRUE(runs_compiled(1, true));
    EXPECT_FALSE(runs_compiled(1));
}

TEST_F(Cache, IsSharedBetweenProcesses) {
    std::array<std::future<Outcome>, 12> runs;
    for (int step = 1; step <= 4; ++step) {
        const Program program = Rig::build(counting(step));
        write_file(scratch / std::to_string(step), std::string(program.image().begin(), program.image().end()));
    }
    for (int n = 0; n < 12; ++n)
        runs[n] = (std::async(std::launch::async, [this, n] {
            return run_command(
                {tool("cellar"), "run", "--eager-jit", "--cache-folder", folder, scratch / std::to_string(n % 4 + 1)});
        }));
    for (int n = 0; n < 12; ++n)
        EXPECT_EQ(runs[n].get().out, fmt::format("{:#010x}\n", 100000 * (n % 4 + 1)));
}

} // namespace
} // namespace cellar::test
