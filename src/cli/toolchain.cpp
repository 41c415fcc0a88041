#include "cli/toolchain.h"

#include <cellar/error.h>

#include <fmt/core.h>

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>

namespace cellar {
namespace {

namespace fs = std::filesystem;

fs::path tools_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

/// Puts the tool's path before `arguments`, and points to them all.
std::vector<char*> command_for(const fs::path& tool, std::vector<std::string>& arguments) {
    arguments.insert(arguments.begin(), tools_folder() / tool);
    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(), [](std::string& argument) { return argument.data(); });
    return words;
}

Error cannot_run(const char* compiler, int cause) {
    return Error(fmt::format("cannot run {}: {}; run `make` to build it", compiler, std::strerror(cause)));
}

std::string contents(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

/// Assembly needs the C library's start-up code only if it has a `main` and no `_start`.
bool starts_itself(const fs::path& source) {
    if (source.extension() != ".s" && source.extension() != ".S")
        return false;
    const std::string text = "\n" + contents(source);
    const auto defines = [&](const std::string& label) {
        return std::ranges::any_of(std::string_view("\n\t ;"),
                                   [&](char before) { return text.find(before + label + ":") != std::string::npos; });
    };
    return defines("_start") || !defines("main");
}

[[noreturn]] void become(const fs::path& tool, std::vector<std::string> arguments) {
    const std::vector<char*> words = command_for(tool, arguments);
    execv(words[0], words.data());
    throw cannot_run(words[0], errno);
}

std::string for_shell(const fs::path& path) {
    std::string text;
    for (const char c : path.string())
        text += c == '\'' ? "'\\''" : std::string(1, c);
    return "'" + text + "'";
}

} // namespace

void become_compiler(std::vector<std::string> arguments) {
    for (auto word = arguments.begin(); word != arguments.end(); ++word) {
        const bool separate = *word == "--target" && word + 1 != arguments.end();
        const std::string flag = separate ? "--target=" + word[1] : *word;
        if (flag == "--target=ppu32" || flag == "--target=ppu64") {
            arguments.erase(word, word + 1 + separate);
            become(flag.ends_with("32") ? "ppu32-gcc" : "ppu-gcc", arguments);
        }
    }
    become("cellar-cc", arguments);
}

void become_setup(std::vector<std::string> arguments) { become("../lib/cellar/cellar-setup", std::move(arguments)); }

bool is_source(const fs::path& path) {
    return std::set<fs::path>{".c", ".cc", ".cpp", ".cxx", ".C", ".s", ".S"}.contains(path.extension());
}

Program compile(const fs::path& source) {
    if (std::error_code ignored; !fs::is_regular_file(source, ignored))
        throw Error(fmt::format("{}: there is no such source file", source.string()));
    // A file without a name leaves nothing behind, however this process ends. The linker inherits it.
    const int file = memfd_create("program", 0);
    if (file < 0)
        throw Error(fmt::format("cannot make a file for the program: {}", std::strerror(errno)));
    const std::string output = fmt::format("/proc/self/fd/{}", file);
    const fs::path input = source.string().starts_with('-') || source.string().starts_with('@') ? "." / source : source;
    std::vector<std::string> arguments{"--target", "spu", "-O2", "-g", "-o", output, input, "-lm"};
    if (starts_itself(source))
        arguments.emplace_back("-nostartfiles");

    const std::vector<char*> words = command_for("cellar-cc", arguments);
    pid_t child = 0;
    if (const int cause = posix_spawn(&child, words[0], nullptr, nullptr, words.data(), environ))
        throw cannot_run(words[0], cause);
    int status = 0;
    waitpid(child, &status, 0);
    const std::string image = contents(output);
    close(file);
    if (status != 0)
        throw Error(fmt::format("{} did not compile; the messages above say why", source.string()));
    return Program::parse({reinterpret_cast<const std::uint8_t*>(image.data()), image.size()}, source);
}

std::string shell_exports() {
    const fs::path tools = tools_folder();
    if (tools.string().find(':') != std::string::npos)
        throw Error(
            fmt::format("PATH cannot hold {}, which has a colon in it; move Cellar elsewhere", for_shell(tools)));
    const fs::path top = tools.parent_path();
    const auto set = [&](const char* name, const char* folder) {
        return fmt::format("export {}={}\n", name, for_shell(top / folder));
    };
    const auto put_first = [&](const char* name, const fs::path& folder) {
        return fmt::format("export {0}={1}\"${{{0}:+:${0}}}\"\n", name, for_shell(folder));
    };
    return put_first("PATH", tools) + put_first("PYTHONPATH", top / "lib/python") + set("CELL_TOP", "cell-sdk") +
           set("PS3DEV", "ps3dev") + set("PSL1GHT", "ps3dev");
}

} // namespace cellar
