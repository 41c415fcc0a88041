#include "compiler/driver/cleanup.h"

#include <cellar/error.h>

#include <fmt/core.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FileSystem.h>

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <set>
#include <utility>

namespace cellar::compiler {
namespace {

constexpr int internal_error_status = 4;

/// What signal handlers read. It changes only while signals are held.
std::multiset<std::string> doomed_files;
std::string program_name;
std::atomic<pid_t> running_child = 0;

class HoldSignals {
public:
    HoldSignals() {
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, &before_);
    }
    ~HoldSignals() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

void remove_if_plain(const std::string& path) {
    struct stat status{};
    if (lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode))
        unlink(path.c_str());
}

void clean_up() {
    if (const pid_t child = running_child) {
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
    }
    for (const std::string& path : doomed_files)
        remove_if_plain(path);
}

[[noreturn]] void give_up(std::string_view cause) {
    for (const std::string_view text :
         {std::string_view(program_name),
          {": internal compiler error: "},
          cause,
          {"\nThis is a fault in Cellar. Please report it with the source; another -O level may avoid it.\n"}})
        std::ignore = write(STDERR_FILENO, text.data(), text.size());
    clean_up();
    _exit(internal_error_status);
}

void on_crash(int signal) { give_up(sigdescr_np(signal)); }

void on_interrupt(int signal) {
    clean_up();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void handle(int signal, void (*handler)(int)) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN)
        return;
    action.sa_handler = handler;
    action.sa_flags = SA_ONSTACK;
    sigfillset(&action.sa_mask);
    sigaction(signal, &action, nullptr);
}

} // namespace

void guard_against_sudden_ends(const std::string& program) {
    program_name = program;
    // The crash may be that the stack is full.
    static std::array<char, 65536> spare;
    const stack_t stack{.ss_sp = spare.data(), .ss_size = spare.size()};
    sigaltstack(&stack, nullptr);
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
        handle(signal, on_crash);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGXFSZ})
        handle(signal, on_interrupt);
    const auto on_fatal_error = [](void*, const char* cause, bool) { give_up(cause); };
    llvm::install_fatal_error_handler(on_fatal_error);
    llvm::install_bad_alloc_error_handler(on_fatal_error);
}

void watch_child(pid_t child) { running_child = child; }

Doomed::Doomed(std::string path) : path_(std::move(path)) {
    const HoldSignals hold;
    doomed_files.insert(path_);
}

Doomed Doomed::temporary(std::string_view suffix, const std::string& stem) {
    const HoldSignals hold;
    llvm::SmallString<128> path;
    if (const std::error_code error = llvm::sys::fs::createTemporaryFile(stem, suffix.substr(1), path))
        throw Error(fmt::format("cannot make a temporary file: {}; check TMPDIR", error.message()));
    return Doomed(std::string(path));
}

Doomed::Doomed(Doomed&& other) noexcept : path_(std::move(other.path_)), doomed_(std::exchange(other.doomed_, false)) {}

Doomed::~Doomed() {
    if (doomed_)
        remove_if_plain(path_);
    keep();
}

void Doomed::keep() {
    const HoldSignals hold;
    if (std::exchange(doomed_, false))
        doomed_files.erase(doomed_files.find(path_));
}

} // namespace cellar::compiler
