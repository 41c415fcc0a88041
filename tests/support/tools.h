// Files, commands and the assembler, for tests.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cellar::test {

std::filesystem::path source_folder();
/// A program in build/bin. The variable CELLAR_UNDER_TEST may name another build's `cellar`.
std::filesystem::path tool(std::string_view name);
/// A path in the reference material beside the checkout, which may be absent.
std::filesystem::path shared(std::string_view name);

/// A new, empty folder that is removed with this object.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();
    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view text);

struct Outcome {
    int status;
    std::string out;
    std::string err;
};
void PrintTo(const Outcome& outcome, std::ostream* out);
Outcome run_command(const std::vector<std::string>& arguments, std::string_view input = {});

/// Assembles and links a program, with line numbers for "test.s". It starts at address 0 or at `_start`.
/// A semicolon separates statements.
std::vector<std::uint8_t> assemble(std::string_view source);

} // namespace cellar::test
