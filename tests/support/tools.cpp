#include "support/tools.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace cellar::test {

namespace fs = std::filesystem;

fs::path source_folder() { return SOURCE_FOLDER; }
fs::path tool(std::string_view name) {
    const char* other = name == "cellar" ? std::getenv("CELLAR_UNDER_TEST") : nullptr;
    return other ? other : fs::path(BUILD_FOLDER) / "bin" / name;
}
fs::path shared(std::string_view name) { return source_folder().parent_path() / "shared" / name; }

Scratch::Scratch() {
    std::string name = fs::temp_directory_path() / "cellar-test-XXXXXX";
    if (!mkdtemp(name.data()))
        throw std::runtime_error("cannot make " + name);
    path_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string read_file(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

void write_file(const fs::path& path, std::string_view text) { std::ofstream(path, std::ios::binary) << text; }

void PrintTo(const Outcome& outcome, std::ostream* out) {
    *out << "status " << outcome.status << "\n--- stdout\n" << outcome.out << "--- stderr\n" << outcome.err << "---\n";
}

Outcome run_command(const std::vector<std::string>& arguments, std::string_view input) {
    const Scratch scratch;
    write_file(scratch / "in", input);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 0, (scratch / "in").c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, 1, (scratch / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, 2, (scratch / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    std::vector<char*> argv;
    argv.reserve(arguments.size() + 1);
    for (const std::string& argument : arguments)
        argv.push_back(const_cast<char*>(argument.c_str()));
    argv.push_back(nullptr);
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments.at(0).c_str(), &files, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (error)
        throw std::runtime_error("cannot run " + arguments[0]);
    int status = 0;
    waitpid(child, &status, 0);
    // A crash is negative, so that it cannot pass for a guest's fault.
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(scratch / "out"),
            read_file(scratch / "err")};
}

std::vector<std::uint8_t> assemble(std::string_view source) {
    const Scratch scratch;
    write_file(scratch / "test.s", std::string(source) + "\n");
    const std::vector<std::vector<std::string>> steps{
        {tool("spu-as"), "-g", "-o", scratch / "test.o", scratch / "test.s"},
        {tool("spu-ld"), "-o", scratch / "test.elf", scratch / "test.o"}};
    for (const auto& step : steps)
        if (const Outcome outcome = run_command(step); outcome.status)
            throw std::runtime_error(outcome.err);
    const std::string elf = read_file(scratch / "test.elf");
    return {elf.begin(), elf.end()};
}

} // namespace cellar::test
