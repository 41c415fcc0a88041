// Running other programs, and waiting for them.
#include "machine/ppu/executable.h"
#include "system/linux/clocks.h"
#include "system/linux/kernel.h"
#include "system/linux/paths.h"
#include "system/linux/signal_frames.h"

#include <sys/wait.h>

namespace cellar::os {
namespace {

constexpr std::size_t longest_argument = 128 << 10, most_argument_bytes = 2 << 20;

std::vector<std::string> take_strings(const Thread& thread, u64 address) {
    std::vector<std::string> strings;
    Fields pointers(thread, address);
    for (u64 total = 0, pointer = 0; address && (pointer = pointers.take_word());) {
        total += strings.emplace_back(thread.memory.string(pointer, longest_argument)).size() + sizeof pointer;
        if (total > most_argument_bytes)
            throw Failure{E2BIG};
    }
    return strings;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

/// A PowerPC program runs in this process's next machine; anything else, such as the shell, is the host's to run.
i64 execve(Thread& thread, const Path& path, u64 arguments, u64 environment) {
    Launch launch = thread.process.launch;
    launch.program = names_own_executable(path) ? kernel_of(thread).executable.native() : path;
    launch.arguments = take_strings(thread, arguments);
    launch.environment = take_strings(thread, environment);
    checked(access(launch.program.c_str(), X_OK));
    if (ppu::Executable::recognises(launch.program))
        replace_program(thread, std::move(launch));
    if (kernel_of(thread).folders)
        return -ENOEXEC;
    const u64 mask = set_host_mask(thread.signals->blocked);
    const i64 result =
        from_host(::execve(path.c_str(), pointers_to(launch.arguments).data(), pointers_to(launch.environment).data()));
    set_host_mask(mask);
    return result;
}

/// `look` asks the host without waiting, and gives 0 if no child has changed.
i64 await_child(Thread& thread, int options, auto look) {
    kernel_of(thread).children.add(thread);
    if (const i64 child = checked(look(options | WNOHANG)); child || (options & WNOHANG))
        return child;
    // The host sends no signal that is ignored.
    const bool unannounced = kernel_of(thread).signals.change(SIGCHLD, {}).handler == Action::ignore;
    return thread.wait({.recheck = unannounced, .outside = true});
}

i64 wait4(Thread& thread, int which, u64 status_address, int options, u64 usage_address) {
    int status = 0;
    rusage usage{};
    const i64 child = await_child(thread, options, [&](int flags) { return ::wait4(which, &status, flags, &usage); });
    if (child && status_address)
        thread.memory.store(status_address, status);
    if (child && usage_address)
        put_usage(thread, usage_address, usage);
    return child;
}

void waitid(Thread& thread, int kind, int which, u64 address, int options) {
    siginfo_t info{};
    await_child(thread, options, [&](int flags) {
        return ::waitid(static_cast<idtype_t>(kind), which, &info, flags) < 0 ? -1 : info.si_pid;
    });
    if (address)
        put_signal_info(thread, address,
                        {.number = info.si_signo,
                         .code = info.si_code,
                         .sender = info.si_pid,
                         .user = info.si_uid,
                         .value = static_cast<u32>(info.si_status)});
}

} // namespace

void replace_program(Thread& thread, Launch launch) {
    try {
        const ppu::Executable checked(launch.program);
    } catch (const Error& refusal) {
        thread.process.warn(refusal.what());
        throw Failure{ENOEXEC};
    }
    if (const std::optional<Folders>& folders = kernel_of(thread).folders)
        launch.folders = folders->map();
    throw Replace{std::move(launch), thread.signals->blocked};
}

void add_child_calls(Calls& calls) {
    calls.add("execve", execve);
    calls.add("wait4", wait4);
    calls.add("waitpid", [](Thread& thread, int which, u64 status, int options) {
        return wait4(thread, which, status, options, 0);
    });
    calls.add("waitid", waitid);
}

} // namespace cellar::os
