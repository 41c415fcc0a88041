// POSIX files, directories and time, behind stop 0x2101. Structures have the layouts that libspe2 gave them, in which
// every field is a word, time_t included.
#include "system/assisted_call.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <ctime>
#include <utility>
#include <vector>

namespace cellar::system {
namespace {

/// The result of a host call that fails by returning -1.
Result host(Result result) { return checked(result); }

constexpr std::uint32_t low_word(auto value) { return static_cast<std::uint32_t>(value); }

int host_flags(std::uint32_t guest) {
    static constexpr std::pair<std::uint32_t, int> flags[] = {{0x1, O_WRONLY},     {0x2, O_RDWR},    {0x40, O_CREAT},
                                                              {0x80, O_EXCL},      {0x200, O_TRUNC}, {0x400, O_APPEND},
                                                              {0x800, O_NONBLOCK}, {0x1000, O_SYNC}};
    int result = 0;
    for (const auto& [bit, flag] : flags)
        result |= guest & bit ? flag : 0;
    return result;
}

Result open_file(Call& call, int flags, mode_t mode) {
    return call.files.add(call.files.open(call.string(0), flags, mode));
}

Result close_file(Call& call) {
    call.files.close(call.word(0));
    return 0;
}

Result open_unique(Call& call) {
    std::string pattern = call.string(0);
    auto file = call.files.open_unique(pattern);
    call.memory.write_string(call.word(0), pattern);
    return call.files.add(std::move(file));
}

Result unused_name(Call& call) {
    call.memory.write_string(call.word(0), call.files.unused_name(call.string(0)));
    return call.word(0);
}

/// Fills the buffer in argument 1.
Result deliver(Call& call, std::string_view bytes) {
    call.memory.write(call.word(1), bytes);
    return std::ssize(bytes);
}

Result read_at(Call& call) {
    std::string bytes(call.buffer(1).size(), '\0');
    bytes.resize(host(pread(call.file(0).descriptor(), bytes.data(), bytes.size(), call.integer(3))));
    return deliver(call, bytes);
}

Result write_at(Call& call) {
    const std::string_view bytes = call.buffer(1);
    return host(pwrite(call.file(0).descriptor(), bytes.data(), bytes.size(), call.integer(3)));
}

struct Piece {
    std::uint32_t address;
    std::uint32_t size;
};

/// The iovecs of readv and writev. Together they are cut to the size of local store, which makes a short transfer.
std::vector<Piece> pieces(const Call& call) {
    if (call.word(2) > IOV_MAX)
        throw Failure{EINVAL};
    std::vector<Piece> result;
    std::uint32_t room = local_store_size;
    for (std::uint64_t entry = call.word(1); result.size() < call.word(2); entry += 8) {
        const Piece piece{call.memory.word(entry), call.memory.word(entry + 4)};
        call.memory.bytes(piece.address, piece.size);
        result.push_back({piece.address, std::min(piece.size, room)});
        room -= result.back().size;
    }
    return result;
}

std::string gather(const Call& call, const std::vector<Piece>& from) {
    std::string bytes;
    for (const Piece& piece : from)
        bytes += call.memory.bytes(piece.address, piece.size);
    return bytes;
}

Result read_pieces(Call& call) {
    const std::vector<Piece> targets = pieces(call);
    const std::string bytes = call.files.source(call.word(0)).read(gather(call, targets).size());
    std::string_view rest = bytes;
    for (const Piece& piece : targets) {
        const std::string_view part = rest.substr(0, piece.size);
        call.memory.write(piece.address, part);
        rest.remove_prefix(part.size());
    }
    return std::ssize(bytes);
}

Result describe(Call& call, auto host_stat, auto subject) {
    struct stat s;
    checked(host_stat(subject, &s));
    call.memory.write_words(call.word(1),
                            {low_word(s.st_dev), low_word(s.st_ino), s.st_mode, low_word(s.st_nlink), s.st_uid,
                             s.st_gid, low_word(s.st_rdev), low_word(file_offset(s.st_size)), low_word(s.st_blksize),
                             low_word(s.st_blocks), low_word(s.st_atime), low_word(s.st_mtime), low_word(s.st_ctime)});
    return 0;
}

Result make_node(Call& call) {
    const mode_t mode = call.word(1);
    // A device could be a window on the host's memory.
    if (S_ISCHR(mode) || S_ISBLK(mode))
        throw Failure{EPERM};
    return host(mknod(call.path(0).c_str(), call.files.masked(mode), 0));
}

Result read_link(Call& call) {
    std::string target(std::min<std::uint32_t>(call.word(2), PATH_MAX), '\0');
    target.resize(host(readlink(call.path(0).c_str(), target.data(), target.size())));
    return deliver(call, target);
}

Result change_folder(Call& call, auto&& folder) {
    call.files.change_folder(folder);
    return 0;
}

Result working_folder(Call& call) {
    char path[PATH_MAX];
    if (!realpath(call.files.resolve(".").c_str(), path))
        throw Failure{errno};
    if (std::string_view(path).size() >= call.word(1))
        throw Failure{call.word(1) ? ERANGE : EINVAL};
    call.memory.write_string(call.word(0), path);
    return call.word(0);
}

// The guest keeps a directory's handle as 64 bits, of which ours is the upper word.

Result open_directory(Call& call) {
    Directory directory{{opendir(call.path(0).c_str()), closedir}};
    if (!directory.host)
        throw Failure{errno};
    return call.files.directories.add(std::move(directory));
}

Result close_directory(Call& call) {
    call.files.directories.remove(call.word(0));
    return 0;
}

Result read_directory(Call& call) {
    Directory& directory = call.files.directories[call.word(0)];
    const dirent* entry = readdir(directory.host.get());
    if (!entry)
        return 0;
    ++directory.position;
    const std::uint32_t address = call.word(1);
    call.memory.write_words(address, {low_word(entry->d_ino)});
    call.memory.write_string(address + 4, entry->d_name);
    return address;
}

Result seek_directory(Call& call, std::uint32_t position) {
    Directory& directory = call.files.directories[call.word(0)];
    rewinddir(directory.host.get());
    directory.position = 0;
    while (directory.position < position && readdir(directory.host.get()))
        ++directory.position;
    return 0;
}

/// Field `n` of a structure of words.
std::int32_t field(const Call& call, std::uint64_t address, unsigned n) {
    return static_cast<std::int32_t>(call.memory.word(address + 4 * n));
}

Result time_of_day(Call& call) {
    timeval now;
    gettimeofday(&now, nullptr);
    const std::uint32_t time = call.word(0), zone = call.word(1);
    if (time)
        call.memory.write_words(time, {low_word(now.tv_sec), low_word(now.tv_usec)});
    if (zone)
        call.memory.write_words(zone, {0, 0});
    return 0;
}

Result seconds_now(Call& call) {
    const std::uint32_t now = low_word(std::time(nullptr));
    if (call.word(0))
        call.memory.write_words(call.word(0), {now});
    return now;
}

Result sleep_for(Call& call) {
    const timespec time{field(call, call.word(0), 0), field(call, call.word(0), 1)};
    if (time.tv_sec < 0 || time.tv_nsec < 0 || time.tv_nsec >= 1'000'000'000)
        throw Failure{EINVAL};
    call.files.sleep(time);
    if (call.word(1))
        call.memory.write_words(call.word(1), {0, 0});
    return 0;
}

Result set_times(Call& call, bool has_microseconds) {
    const std::uint32_t address = call.word(1);
    timeval times[2]{};
    for (unsigned i = 0; address && i < 2; ++i)
        times[i] = has_microseconds ? timeval{field(call, address, 2 * i), field(call, address, 2 * i + 1)}
                                    : timeval{field(call, address, i), 0};
    return host(utimes(call.path(0).c_str(), address ? times : nullptr));
}

Result synchronise(Call& call) {
    call.files.synchronise();
    return 0;
}

/// For calls whose failure is a 64-bit -1.
Result refuse_mapping(Call& call) {
    call.second_word = UINT32_MAX;
    throw Failure{ENOSYS};
}

// clang-format off
constexpr Service services[] = {
    {2, "close", -1, close_file},
    {3, "creat", -1, [](Call& c) { return open_file(c, O_WRONLY | O_CREAT | O_TRUNC, c.word(1)); }},
    {4, "fstat", -1, [](Call& c) { return describe(c, fstat, c.file(0).descriptor()); }},
    {6, "getpagesize", -1, [](Call&) -> Result { return 4096; }},
    {7, "gettimeofday", -1, time_of_day},
    {9, "lseek", -1, [](Call& c) { return file_offset(lseek(c.file(0).descriptor(), c.integer(1), c.integer(2))); }},
    {10, "lstat", -1, [](Call& c) { return describe(c, lstat, c.path(0).c_str()); }},
    {15, "open", -1, [](Call& c) { return open_file(c, host_flags(c.word(1)), c.word(1) & 0x40 ? c.word(2) : 0); }},
    {16, "read", -1, [](Call& c) { return deliver(c, c.files.source(c.word(0)).read(c.buffer(1).size())); }},
    {23, "stat", -1, [](Call& c) { return describe(c, stat, c.path(0).c_str()); }},
    {24, "unlink", -1, [](Call& c) { return host(unlink(c.path(0).c_str())); }},
    {27, "write", -1, [](Call& c) -> Result { return c.file(0).write(c.buffer(1)); }},
    {28, "ftruncate", -1, [](Call& c) { return host(ftruncate(c.file(0).descriptor(), c.integer(1))); }},
    {29, "access", -1, [](Call& c) { return host(access(c.path(0).c_str(), c.integer(1))); }},
    {30, "dup", -1, [](Call& c) -> Result { return c.files.duplicate(c.word(0), {}); }},
    {31, "time", -1, seconds_now},
    {32, "nanosleep", -1, sleep_for},
    {33, "chdir", -1, [](Call& c) { return change_folder(c, c.path(0)); }},
    {34, "fchdir", -1, [](Call& c) { return change_folder(c, c.file(0)); }},
    {35, "mkdir", -1, [](Call& c) { return host(mkdir(c.path(0).c_str(), c.files.masked(c.word(1)))); }},
    {36, "mknod", -1, make_node},
    {37, "rmdir", -1, [](Call& c) { return host(rmdir(c.path(0).c_str())); }},
    {38, "chmod", -1, [](Call& c) { return host(chmod(c.path(0).c_str(), c.word(1))); }},
    {39, "fchmod", -1, [](Call& c) { return host(fchmod(c.file(0).descriptor(), c.word(1))); }},
    {40, "chown", -1, [](Call& c) { return host(chown(c.path(0).c_str(), c.word(1), c.word(2))); }},
    {41, "fchown", -1, [](Call& c) { return host(fchown(c.file(0).descriptor(), c.word(1), c.word(2))); }},
    {42, "lchown", -1, [](Call& c) { return host(lchown(c.path(0).c_str(), c.word(1), c.word(2))); }},
    {43, "getcwd", 0, working_folder},
    {44, "link", -1, [](Call& c) { return host(link(c.path(0).c_str(), c.path(1).c_str())); }},
    {45, "symlink", -1, [](Call& c) { return host(symlink(c.string(0).c_str(), c.path(1).c_str())); }},
    {46, "readlink", -1, read_link},
    {47, "sync", 0, synchronise},
    {48, "fsync", -1, [](Call& c) { return host(fsync(c.file(0).descriptor())); }},
    {49, "fdatasync", -1, [](Call& c) { return host(fdatasync(c.file(0).descriptor())); }},
    {50, "dup2", -1, [](Call& c) -> Result { return c.files.duplicate(c.word(0), c.word(1)); }},
    {51, "lockf", -1, [](Call& c) { return host(lockf(c.file(0).descriptor(), c.integer(1), c.integer(2))); }},
    {52, "truncate", -1, [](Call& c) {
        return host(ftruncate(c.files.open(c.string(0), O_WRONLY | O_NONBLOCK, 0)->descriptor(), c.integer(1))); }},
    {53, "mkstemp", -1, open_unique},
    {54, "mktemp", 0, unused_name},
    {55, "opendir", 0, open_directory},
    {56, "closedir", -1, close_directory},
    {57, "readdir", 0, read_directory},
    {58, "rewinddir", 0, [](Call& c) { return seek_directory(c, 0); }},
    {59, "seekdir", 0, [](Call& c) { return seek_directory(c, c.word(1)); }},
    {60, "telldir", -1, [](Call& c) -> Result { return c.files.directories[c.word(0)].position; }},
    {61, "sched_yield", -1, [](Call&) { return host(sched_yield()); }},
    {62, "umask", -1, [](Call& c) -> Result { return c.files.set_umask(c.word(0) & 0777); }},
    {63, "utime", -1, [](Call& c) { return set_times(c, false); }},
    {64, "utimes", -1, [](Call& c) { return set_times(c, true); }},
    {65, "pread", -1, read_at},
    {66, "pwrite", -1, write_at},
    {67, "readv", -1, read_pieces},
    {68, "writev", -1, [](Call& c) -> Result { return c.file(0).write(gather(c, pieces(c))); }},

    // These would reach the host's memory, its other processes or its clock.
    {1, "adjtimex", -1}, {5, "ftok", -1}, {8, "kill", -1}, {25, "wait", -1}, {26, "waitpid", -1},
    {11, "mmap", -1, refuse_mapping}, {12, "mremap", -1, refuse_mapping},
    {13, "msync", -1, refuse_mapping}, {14, "munmap", -1, refuse_mapping},
    {17, "shmat", -1, refuse_mapping}, {18, "shmctl", -1}, {19, "shmdt", -1}, {20, "shmget", -1},
    {21, "shm_open", -1}, {22, "shm_unlink", -1},
};
// clang-format on

} // namespace

std::span<const Service> posix_services() { return services; }

} // namespace cellar::system
