// libcellar.so as a user meets it: its exports, and the examples in the docs.
#include "support/tools.h"

#include <gmock/gmock.h>

#include <sstream>

namespace cellar::test {
namespace {

const std::filesystem::path build_folder = tool("cellar").parent_path().parent_path();

TEST(Library, ExportsOnlyThePublicInterface) {
    std::istringstream lines(run_command({"nm", "-DCj", "--defined-only", build_folder / "lib/libcellar.so"}).out);
    std::vector<std::string> names;
    for (std::string name; std::getline(lines, name);)
        names.push_back(name);
    EXPECT_THAT(names,
                testing::IsSupersetOf({"cellar_spe_run", "cellar::Machine::wait()",
                                       "cellar::host_supports(cellar::HostLevel)", "typeinfo for cellar::Error"}));
    EXPECT_THAT(
        names,
        testing::Each(testing::ContainsRegex(
            "^(cellar_|([a-z ]+ for )?cellar::(Console|Error|Machine|Options|Program|Spe|host_supports|synth))")));
}

/// Follows a page. A fenced block whose first line is a comment holding a file's name becomes that file. In a `console`
/// block, each line after "$ " is run, and the other lines are what it must print.
class Docs : public testing::TestWithParam<const char*> {
protected:
    void run_transcript(std::istream& block) {
        // The compilers that built the library, with its sanitizers, stand in for the user's.
        const std::string flags = std::string(" -Wall -Wextra -Werror -Wno-missing-field-initializers") +
                                  (*SANITIZERS ? " -fsanitize-link-c++-runtime -lstdc++ -fsanitize=" SANITIZERS : "") +
                                  " \"$@\"; }\n";
        std::string script = "cd \"$0\"; exec 2>&1; PATH=$PWD/build/bin:$PATH\n"
                             "cc() { " C_COMPILER " -pedantic" +
                             flags + "c++() { " CXX_COMPILER + flags;
        std::string expected;
        for (std::string line; std::getline(block, line);)
            if (line.starts_with("$ "))
                script += line.substr(2) + "\n";
            else
                expected += line + "\n";
        EXPECT_EQ(run_command({"bash", "-c", script, scratch.path()}).out, expected) << script;
    }

    Scratch scratch;
};

TEST_P(Docs, ExamplesPrintWhatTheySay) {
    create_directory_symlink(build_folder, scratch / "build");
    std::istringstream page(read_file(source_folder() / "docs" / (std::string(GetParam()) + ".md")));
    int transcripts = 0;
    for (std::string fence; std::getline(page, fence);) {
        if (!fence.starts_with("```"))
            continue;
        std::stringstream block;
        for (std::string line; std::getline(page, line) && line != "```";)
            block << line << "\n";
        if (fence == "```console") {
            run_transcript(block);
            ++transcripts;
        } else if (std::string comment, name; block >> comment >> name) {
            write_file(scratch / name, block.str());
        }
    }
    EXPECT_GT(transcripts, 0);
}

INSTANTIATE_TEST_SUITE_P(Pages, Docs,
                         testing::Values("running", "tutorial", "linux", "libspe2", "ps3", "compiling", "embedding",
                                         "synth", "libraries"),
                         [](const auto& page) { return std::string(page.param); });

} // namespace
} // namespace cellar::test
