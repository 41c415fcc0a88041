#include "system/linux/calls.h"

#include "system/linux/kernel.h"
#include "system/linux/paths.h"

#include <fmt/core.h>

namespace cellar::os {
namespace {

struct Number {
    unsigned width;
    std::string_view name;
    unsigned number;
};

/// The build takes these from the kernel's headers for PowerPC.
constexpr Number known[] = {
#include "linux_calls.inc"
};

} // namespace

Calls::Calls(bool for_wide) : wide(for_wide) {
    for (const Number& call : known) {
        if (call.width != (wide ? 64 : 32))
            continue;
        rows_.resize(std::max<std::size_t>(rows_.size(), call.number + 1));
        rows_[call.number].name = call.name;
        numbers_.emplace(call.name, call.number);
    }
    for (const auto add_some : {add_file_calls, add_folder_calls, add_stream_calls, add_poll_calls, add_socket_calls,
                                add_terminal_calls, add_memory_calls, add_time_calls, add_timer_calls, add_signal_calls,
                                add_futex_calls, add_thread_calls, add_child_calls, add_host_calls})
        add_some(*this);
    // The C library tries these first and does as well without, so they deserve no message.
    add("clone3 rseq close_range", [](Thread&) { return -ENOSYS; });
}

Path Calls::Arguments::take_path() {
    Path path = thread.memory.string(take<u64>());
    const std::optional<Folders>& folders = kernel_of(thread).folders;
    const int start = std::exchange(folder, AT_FDCWD);
    return !folders || is_made_up(thread.process, path) ? path : folders->resolve(start, path);
}

void Calls::add_untyped(std::string_view names, const Untyped& server) {
    for (std::size_t start = 0, end = 0; end != names.npos; start = end + 1) {
        end = names.find(' ', start);
        if (const auto found = numbers_.find(names.substr(start, end - start)); found != numbers_.end())
            rows_[found->second].server = server;
    }
}

i64 Calls::serve(Thread& thread, const Row& row, const Values& values) {
    Arguments arguments{thread, values, thread.wide() || row.name.ends_with("time64")};
    return row.server(arguments);
}

i64 Calls::serve(Thread& thread, std::string_view name, const Values& values) const {
    return serve(thread, rows_[numbers_.at(name)], values);
}

i64 Calls::serve(Thread& thread, u64 number) const {
    const Row unknown;
    const Row& row = number < rows_.size() ? rows_[number] : unknown;
    if (!row.server) {
        const std::string name = row.name.empty() ? std::to_string(number) : fmt::format("{} ({})", row.name, number);
        thread.process.warn(fmt::format("system call {} is not supported, and fails with ENOSYS", name));
        return -ENOSYS;
    }
    Values values;
    for (unsigned n = 0; n < values.size(); ++n)
        values[n] = thread.argument(n);
    return serve(thread, row, values);
}

} // namespace cellar::os
