#include "support/tools.h"

#include <gmock/gmock.h>

#include <regex>
#include <sstream>

namespace cellar::test {
namespace {

constexpr std::size_t columns = 80, rows = 30;

std::vector<std::string> picture(std::vector<std::string> command) {
    command.insert(command.begin(), {tool("cellar"), "run"});
    command.emplace_back(MANDELBROT);
    const Outcome outcome = run_command(command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::istringstream text(outcome.out);
    std::vector<std::string> lines;
    for (std::string line; std::getline(text, line);)
        lines.push_back(line);
    return lines;
}

TEST(Mandelbrot, DrawsTheSetInPlainCharacters) {
    const auto lines = picture({});
    ASSERT_EQ(lines.size(), rows);
    ASSERT_THAT(lines, testing::Each(testing::SizeIs(columns)));
    // Just above the real axis: the bright antenna at -1.6, then the dark disc at -1 and the dark heart at -0.2.
    const std::string& middle = lines[rows / 2 - 1];
    EXPECT_NE(middle[17], ' ');
    EXPECT_EQ(middle.substr(30, 5), "     ");
    EXPECT_EQ(middle.substr(50, 5), "     ");
}

TEST(Mandelbrot, ColoursAreTheSameInAllThreeModes) {
    const auto lines = picture({"--argp", "1", "--engine", "interp"});
    ASSERT_EQ(lines.size(), rows);
    const std::regex cell("\033\\[38;2(;\\d{1,3}){3};48;2(;\\d{1,3}){3}m▀");
    for (const std::string& line : lines)
        ASSERT_EQ(std::regex_replace(line, cell, "#"), std::string(columns, '#') + "\033[0m");
    EXPECT_TRUE(picture({"--argp", "1", "--engine", "jit"}) == lines);
    EXPECT_TRUE(picture({"--argp", "1", "--cycles"}) == lines);
}

TEST(Mandelbrot, IsTheSameFromAWholeCellProgram) {
    const std::string whole = std::filesystem::path(MANDELBROT).replace_filename("cell");
    const std::string alone = run_command({tool("cellar"), "run", "--argp", "1", MANDELBROT}).out;
    for (const char* spes : {"1", "6"})
        EXPECT_TRUE(run_command({tool("cellar"), "run", "--spes", spes, whole, "colour"}).out == alone) << spes;
}

} // namespace
} // namespace cellar::test
