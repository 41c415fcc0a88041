#include "system/libspe/extension.h"
#include "system/linux/kernel.h"
#include "system/lv2/extension.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <chrono>
#include <thread>

namespace cellar::os {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int killed_by = 128;

/// What execve does to descriptors.
void close_marked_descriptors() {
    std::vector<int> descriptors;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored))
        descriptors.push_back(std::stoi(entry.path().filename()));
    for (const int descriptor : descriptors)
        if (fcntl(descriptor, F_GETFD) == FD_CLOEXEC)
            close(descriptor);
}

void print_counts(const Process& process) {
    if (!process.launch.options.cycles || process.kernel->forked)
        return;
    fmt::print(stderr, "instructions: {}\ncycles: {}\n", process.instructions(),
               process.kernel->threads.totals().cycles);
}

/// Code being compiled can speed up only later runs, so it may add no more than a quarter to this one. LLVM cannot be
/// interrupted, and the only way to leave it behind is to end the host's process.
void leave_if_compiling_drags(Process& process, Clock::time_point start, int status, const char* message = nullptr) {
    process.chip.scheduler->shut_down();
    const auto deadline = Clock::now() + (Clock::now() - start) / 4;
    while (process.chip.library.busy()) {
        if (Clock::now() > deadline) {
            if (message)
                process.warn(message);
            std::fflush(nullptr);
            std::_Exit(status);
        }
        std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
}

/// A forked child that a signal kills must be seen to die of it by its parent.
int run_to_end(Process& process) {
    const auto start = Clock::now();
    process.chip.scheduler->start(*process.kernel->threads.living().at(0));
    try {
        process.chip.scheduler->wait();
        throw Error("the program has no thread left");
    } catch (const Exit& exit) {
        print_counts(process);
        if (exit.killed && process.kernel->forked)
            act_by_default(exit.status - killed_by);
        leave_if_compiling_drags(process, start, exit.status);
        return exit.status;
    } catch (const Error& error) {
        print_counts(process);
        if (error.exit_status() > killed_by && process.kernel->forked) {
            process.warn(error.what());
            act_by_default(error.exit_status() - killed_by);
        }
        leave_if_compiling_drags(process, start, error.exit_status(), error.what());
        throw;
    }
}

} // namespace

int run(Launch launch) {
    std::optional<u64> blocked_signals;
    for (bool forked = false;; close_marked_descriptors()) {
        Process process(std::move(launch));
        libspe::install(process);
        lv2::install(process);
        Kernel& kernel = *process.kernel;
        kernel.forked = forked;
        kernel.signals.block(*kernel.threads.living().at(0), blocked_signals.value_or(kernel.watcher.inherited_mask()));
        try {
            return run_to_end(process);
        } catch (const Replace& replace) {
            launch = replace.launch;
            blocked_signals = replace.blocked_signals;
            forked = kernel.forked;
        }
    }
}

} // namespace cellar::os
