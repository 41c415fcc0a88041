// Opening files, and what can be done to a descriptor other than moving data.
#include "system/linux/clocks.h"
#include "system/linux/kernel.h"
#include "system/linux/paths.h"
#include "system/linux/streams.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace cellar::os {
namespace {

/// The host's headers give O_LARGEFILE as 0, since it is always on.
constexpr int host_large_file = 0100000;
/// The guest's value, and the host's.
constexpr std::pair<int, int> open_flags[] = {
    {040000, O_DIRECTORY}, {0100000, O_NOFOLLOW}, {0200000, host_large_file}, {0400000, O_DIRECT}};

int translate(int flags, int std::pair<int, int>::* from, int std::pair<int, int>::* to) {
    int result = flags & ~0740000;
    for (const auto& pair : open_flags)
        result |= flags & pair.*from ? pair.*to : 0;
    return result;
}

i64 open_at(Thread& thread, int folder, const Path& path, int flags, u32 mode) {
    return open_file(thread, folder, path, host_open_flags(flags), mode);
}

/// A descriptor that the guest may close or replace.
int own(const Thread& thread, int file) {
    if (kernel_of(thread).watcher.owns(file))
        throw Failure{EBADF};
    return file;
}

i64 seek(Thread& thread, int file, i64 offset, int whence) {
    if (struct stat status{}; !thread.wide() && whence == SEEK_SET && offset > 0) {
        Kernel& kernel = kernel_of(thread);
        const std::lock_guard lock(kernel.mutex);
        if (offset <= std::ssize(kernel.folder_places) && fstat(file, &status) == 0 && S_ISDIR(status.st_mode))
            return checked(lseek(file, kernel.folder_places[offset - 1], whence)), offset;
    }
    return checked(lseek(file, offset, whence));
}

/// Nothing announces that another process has let go of a lock.
i64 retry_if_locked(Thread& thread, i64 result, bool waits) {
    return waits && (result == -EAGAIN || result == -EACCES) ? thread.wait({.recheck = true, .outside = true}) : result;
}

i64 lock_range(Thread& thread, int file, int command, u64 address, bool wide) {
    Fields fields(thread, address);
    const auto take_offset = [&] { return wide ? fields.take<i64>() : fields.take<i32>(); };
    struct flock range{fields.take<i16>(), fields.take<i16>(), take_offset(), take_offset(), 0};
    const bool waits = command == F_SETLKW || command == F_OFD_SETLKW;
    const i64 result = from_host(fcntl(file, waits ? command - 1 : command, &range));
    if (result == 0 && (command == F_GETLK || command == F_OFD_GETLK)) {
        fields.at(0).put<i16>(range.l_type, range.l_whence);
        (wide ? fields.put<i64>(range.l_start, range.l_len) : fields.put<i32>(range.l_start, range.l_len))
            .put<i32>(range.l_pid);
    }
    return retry_if_locked(thread, result, waits);
}

i64 control(Thread& thread, int file, int command, u64 value) {
    /// A 32-bit program's commands for 64-bit ranges.
    constexpr int get_lock64 = 12, wait_for_lock64 = 14;
    if (command >= F_GETLK && command <= F_SETLKW)
        return lock_range(thread, file, command, value, thread.wide());
    if (command >= get_lock64 && command <= wait_for_lock64)
        return lock_range(thread, file, command - get_lock64 + F_GETLK, value, true);
    if (command >= F_OFD_GETLK && command <= F_OFD_SETLKW)
        return lock_range(thread, file, command, value, true);
    if (command == F_GETFL)
        return guest_open_flags(checked(fcntl(file, command)));
    if (command == F_SETFL)
        return from_host(fcntl(file, command, host_open_flags(static_cast<int>(value))));
    // Any other might take a pointer.
    constexpr std::array with_number{F_DUPFD,  F_DUPFD_CLOEXEC, F_GETFD,      F_SETFD,     F_GETOWN,
                                     F_SETOWN, F_GETPIPE_SZ,    F_SETPIPE_SZ, F_ADD_SEALS, F_GET_SEALS};
    return std::ranges::count(with_number, command) ? from_host(fcntl(file, command, static_cast<int>(value)))
                                                    : -EINVAL;
}

/// `unit` is that of a time's fraction, or 0 for whole seconds. A null path means the descriptor's own file.
i64 set_times(Thread& thread, int folder, u64 path, Time times, int flags, i64 unit) {
    std::array<timespec, 2> host{{{0, UTIME_NOW}, {0, UTIME_NOW}}};
    Fields fields(thread, times.address);
    const auto take = [&] { return times.wide ? fields.take<i64>() : fields.take<i32>(); };
    if (times)
        for (timespec& time : host)
            time = {take(), unit ? static_cast<i32>(take()) * unit : 0};
    return from_host(
        syscall(SYS_utimensat, folder, path ? thread.memory.string(path).c_str() : nullptr, host.data(), flags));
}

} // namespace

int host_open_flags(int flags) { return translate(flags, &std::pair<int, int>::first, &std::pair<int, int>::second); }
int guest_open_flags(int flags) { return translate(flags, &std::pair<int, int>::second, &std::pair<int, int>::first); }

void add_file_calls(Calls& calls) {
    calls.add("openat", open_at);
    calls.add("open", [](Thread& thread, const Path& path, int flags, u32 mode) {
        return open_at(thread, AT_FDCWD, path, flags, mode);
    });
    calls.forward<Path, u32>("creat", SYS_creat);
    calls.add("memfd_create", [](Thread& thread, u64 name, u32 flags) {
        return from_host(syscall(SYS_memfd_create, thread.memory.string(name).c_str(), flags));
    });
    calls.add("close", [](Thread& thread, int file) { return from_host(close(own(thread, file))); });
    calls.forward<int>("dup", SYS_dup);
    calls.add("dup2", [](Thread& thread, int file, int copy) { return from_host(dup2(file, own(thread, copy))); });
    calls.add("dup3", [](Thread& thread, int file, int copy, int flags) {
        return from_host(dup3(file, own(thread, copy), flags));
    });
    calls.add("fcntl fcntl64", control);
    calls.add("flock", [](Thread& thread, int file, int operation) {
        return retry_if_locked(thread, from_host(flock(file, operation | LOCK_NB)), !(operation & LOCK_NB));
    });

    calls.add("lseek", [](Thread& thread, int file, i64 offset, int whence) {
        const i64 place = seek(thread, file, offset, whence);
        return thread.wide() || place <= INT32_MAX ? place : -EOVERFLOW;
    });
    calls.add("_llseek", [](Thread& thread, int file, u64 high, u64 low, u64 result, int whence) {
        thread.memory.store(result, seek(thread, file, static_cast<i64>(high << 32 | low), whence));
    });
    calls.forward<Path, i64>("truncate", SYS_truncate);
    calls.forward<Path, Pair>("truncate64", SYS_truncate);
    calls.forward<int, i64>("ftruncate", SYS_ftruncate);
    calls.forward<int, Pair>("ftruncate64", SYS_ftruncate);
    calls.forward<int, int, Pair, Pair>("fallocate", SYS_fallocate);
    calls.forward<int>("fsync", SYS_fsync);
    calls.forward<int>("fdatasync", SYS_fdatasync);
    calls.forward<>("sync", SYS_sync);
    calls.add("fadvise64 fadvise64_64 readahead", [](Thread&, int file) { checked(fcntl(file, F_GETFD)); });

    calls.forward<Path, u32>("chmod", SYS_chmod);
    calls.forward<int, u32>("fchmod", SYS_fchmod);
    calls.forward<int, Path, u32>("fchmodat", SYS_fchmodat);
    calls.forward<Path, int, int>("chown", SYS_chown);
    calls.forward<Path, int, int>("lchown", SYS_lchown);
    calls.forward<int, int, int>("fchown", SYS_fchown);
    calls.forward<int, Path, int, int, int>("fchownat", SYS_fchownat);
    calls.forward<u32>("umask", SYS_umask);
    calls.add("utimensat utimensat_time64", [](Thread& thread, int folder, u64 path, Time times, int flags) {
        return set_times(thread, folder, path, times, flags, 1);
    });
    calls.add("utimes", [](Thread& thread, u64 path, Time times) {
        return set_times(thread, AT_FDCWD, path, times, 0, microsecond);
    });
    calls.add("utime",
              [](Thread& thread, u64 path, Time times) { return set_times(thread, AT_FDCWD, path, times, 0, 0); });
}

} // namespace cellar::os
