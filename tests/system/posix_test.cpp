#include "system/guest.h"

#include <fmt/core.h>

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>

namespace cellar::test {
namespace {

namespace fs = std::filesystem;

class PosixCalls : public Guest {
protected:
    static constexpr int write_only = 1, read_write = 2, create = 0x40, exclusive = 0x80, append = 0x400;
    static constexpr std::uint32_t stat_mode = buffer + 8, stat_size = buffer + 28, stat_modified = buffer + 44;

    PosixCalls() { call(Posix::chdir, {scratch.path()}); }

    /// The errno of a call that must return -1.
    int failure(Posix opcode, const Arguments& arguments) {
        EXPECT_EQ(call(opcode, arguments), -1);
        return error();
    }
};

TEST_F(PosixCalls, WritesSeeksAndReads) {
    const int file = call(Posix::open, {"a", read_write | create, 0644});
    ASSERT_EQ(file, 3);
    EXPECT_EQ(call(Posix::write, {file, "abcdef", 6}), 6);
    EXPECT_EQ(call(Posix::pwrite, {file, "C", 1, 2}), 1);
    EXPECT_EQ(call(Posix::lseek, {file, -5, SEEK_CUR}), 1);
    EXPECT_EQ(call(Posix::read, {file, buffer, 100}), 5);
    EXPECT_EQ(call(Posix::pread, {file, buffer + 5, 1, 0}), 1);
    EXPECT_EQ(string(buffer), "bCdefa");
    EXPECT_EQ(call(Posix::ftruncate, {file, 4}), 0);
    EXPECT_EQ(call(Posix::lockf, {file, F_TLOCK, 0}), 0);
    for (const Posix opcode : {Posix::fsync, Posix::fdatasync, Posix::sync, Posix::close})
        EXPECT_EQ(call(opcode, {file}), 0);
    EXPECT_EQ(call(Posix::truncate, {"a", 3}), 0);
    call(Posix::write, {call(Posix::open, {"a", write_only | append}), "!", 1});
    EXPECT_EQ(read_file(scratch / "a"), "abC!");
    EXPECT_EQ(failure(Posix::open, {"a", create | exclusive, 0644}), EEXIST);
}

TEST_F(PosixCalls, GathersAndScatters) {
    open_console("abcde");
    put_words(0x30000, {buffer + 16, 2, 0, 0, buffer, 8});
    EXPECT_EQ(call(Posix::readv, {0, 0x30000, 3}), 5);
    EXPECT_EQ(string(buffer), "cde");
    put_words(0x30000, {buffer, 3, buffer + 16, 2});
    EXPECT_EQ(call(Posix::writev, {1, 0x30000, 2}), 5);
    EXPECT_EQ(out.text(), "cdeab");
    EXPECT_EQ(failure(Posix::writev, {1, 0x30000, -1}), EINVAL);
    put_words(0x30000, {buffer, ~0U});
    EXPECT_THAT([&] { call(Posix::readv, {0, 0x30000, 1}); }, faults(139, "in a call to readv"));
    EXPECT_THAT([&] { call(Posix::read, {0, buffer, -1}); }, faults(139, "in a call to read"));
    EXPECT_THAT([&] { call(Posix::write, {1, 1, local_store_size}); }, faults(139, "in a call to write"));
}

TEST_F(PosixCalls, DescribesAndChangesFiles) {
    call(Posix::umask, {077});
    EXPECT_EQ(call(Posix::umask, {077}), 077);
    const int file = call(Posix::creat, {"a", 0666});
    call(Posix::write, {file, "abc", 3});
    EXPECT_EQ(call(Posix::fstat, {file, buffer}), 0);
    EXPECT_EQ(word(stat_mode), S_IFREG | 0600);
    EXPECT_EQ(word(stat_size), 3);

    EXPECT_EQ(call(Posix::link, {"a", "hard"}), 0);
    EXPECT_EQ(call(Posix::symlink, {"hard", "soft"}), 0);
    EXPECT_EQ(call(Posix::chmod, {"a", 0640}), 0);
    put_words(0x30000, {1000, 2000, 3000, 0});
    EXPECT_EQ(call(Posix::utime, {"a", 0x30000}), 0);
    EXPECT_EQ(call(Posix::stat, {"soft", buffer}), 0);
    EXPECT_EQ(word(stat_mode), S_IFREG | 0640);
    EXPECT_EQ(word(stat_modified), 2000);

    EXPECT_EQ(call(Posix::utimes, {"a", 0x30000}), 0);
    EXPECT_EQ(call(Posix::fchmod, {file, 0400}), 0);
    call(Posix::stat, {"a", buffer});
    EXPECT_EQ(word(stat_mode), S_IFREG | 0400);
    EXPECT_EQ(word(stat_modified), 3000);
    EXPECT_EQ(call(Posix::chown, {"a", -1, -1}), 0);
    EXPECT_EQ(call(Posix::lchown, {"soft", -1, -1}), 0);
    EXPECT_EQ(call(Posix::fchown, {file, -1, -1}), 0);

    call(Posix::lstat, {"soft", buffer});
    EXPECT_TRUE(S_ISLNK(word(stat_mode)));
    EXPECT_EQ(call(Posix::readlink, {"soft", 0x31000, 100}), 4);
    EXPECT_EQ(string(0x31000), "hard");
    EXPECT_EQ(call(Posix::unlink, {"hard"}), 0);
    EXPECT_EQ(failure(Posix::access, {"soft", F_OK}), ENOENT);
    EXPECT_EQ(call(Posix::mknod, {"pipe", S_IFIFO | 0600, 0}), 0);
    EXPECT_TRUE(fs::is_fifo(scratch / "pipe"));
}

TEST_F(PosixCalls, HasItsOwnWorkingFolder) {
    const fs::path host_folder = fs::current_path();
    const int top = call(Posix::open, {".", 0});
    EXPECT_EQ(call(Posix::mkdir, {"inner", 0755}), 0);
    EXPECT_EQ(call(Posix::chdir, {"inner"}), 0);
    EXPECT_EQ(call(Posix::getcwd, {buffer, 4096}), buffer);
    EXPECT_EQ(string(buffer), fs::canonical(scratch / "inner"));
    EXPECT_EQ(fs::current_path(), host_folder);
    EXPECT_EQ(call(Posix::getcwd, {buffer, 2}), 0);
    EXPECT_EQ(error(), ERANGE);
    EXPECT_EQ(call(Posix::fchdir, {top}), 0);
    EXPECT_EQ(call(Posix::rmdir, {"inner"}), 0);
    EXPECT_EQ(failure(Posix::chdir, {"inner"}), ENOENT);
    EXPECT_EQ(failure(Posix::chdir, {".input"}), ENOTDIR);
    EXPECT_EQ(failure(Posix::open, {"", 0}), ENOENT);
}

TEST_F(PosixCalls, ListsADirectory) {
    write_file(scratch / "a", "");
    const int directory = call(Posix::opendir, {"."});
    std::vector<std::string> names;
    while (call(Posix::readdir, {directory, buffer}))
        names.push_back(string(buffer + 4));
    ASSERT_THAT(names, testing::UnorderedElementsAre(".", "..", ".input", "a"));
    EXPECT_EQ(call(Posix::telldir, {directory}), 4);
    call(Posix::seekdir, {directory, 2});
    call(Posix::readdir, {directory, buffer});
    EXPECT_EQ(string(buffer + 4), names[2]);
    call(Posix::rewinddir, {directory});
    EXPECT_EQ(call(Posix::telldir, {directory}), 0);
    EXPECT_EQ(call(Posix::closedir, {directory}), 0);
    EXPECT_EQ(failure(Posix::closedir, {directory}), EBADF);
    EXPECT_EQ(call(Posix::opendir, {"missing"}), 0);
}

TEST_F(PosixCalls, MakesUniqueNames) {
    put_bytes(buffer, "aXXXXXX");
    EXPECT_EQ(call(Posix::mkstemp, {buffer}), 3);
    EXPECT_TRUE(exists(scratch / string(buffer)));
    put_bytes(buffer, "bXXXXXX");
    EXPECT_EQ(call(Posix::mktemp, {buffer}), buffer);
    EXPECT_NE(string(buffer), "bXXXXXX");
    EXPECT_FALSE(exists(scratch / string(buffer)));
    EXPECT_EQ(failure(Posix::mkstemp, {"XXX"}), EINVAL);
}

TEST_F(PosixCalls, DescriptorsAreTheGuestsOwn) {
    EXPECT_EQ(failure(Posix::read, {fileno(in.get()), buffer, 1}), EBADF);
    const int saved = call(Posix::dup, {1});
    EXPECT_EQ(call(Posix::dup2, {call(Posix::creat, {"log", 0644}), 1}), 1);
    call(C99::puts, {"redirected"});
    EXPECT_EQ(call(Posix::dup2, {saved, 1}), 1);
    call(Posix::write, {call(Posix::open, {"/dev/stdout", write_only}), "back", 4});
    EXPECT_EQ(read_file(scratch / "log"), "redirected\n");
    EXPECT_EQ(out.text(), "back");
    EXPECT_EQ(failure(Posix::dup2, {1, -1}), EBADF);
    while (call(Posix::dup, {1}) >= 0) {
    }
    EXPECT_EQ(error(), EMFILE);
}

TEST_F(PosixCalls, TellsTimeAndSleeps) {
    const auto start = std::chrono::steady_clock::now();
    put_words(buffer, {0, 5'000'000});
    EXPECT_EQ(call(Posix::nanosleep, {buffer, 0}), 0);
    EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(5));
    put_words(buffer, {0, 1'000'000'000});
    EXPECT_EQ(failure(Posix::nanosleep, {buffer, 0}), EINVAL);
    EXPECT_EQ(call(Posix::gettimeofday, {buffer, 0}), 0);
    EXPECT_NEAR(word(buffer), std::time(nullptr), 60);
    EXPECT_LT(word(buffer + 4), 1'000'000);
    EXPECT_NEAR(static_cast<std::uint32_t>(call(Posix::time, {0})), word(buffer), 60);
    EXPECT_EQ(call(Posix::getpagesize), 4096);
    EXPECT_EQ(call(Posix::sched_yield), 0);
}

TEST_F(PosixCalls, CannotReachHostMemory) {
    for (const Posix opcode : {Posix::mmap, Posix::mremap, Posix::msync, Posix::munmap, Posix::shmat, Posix::shmget,
                               Posix::shm_open, Posix::kill, Posix::wait})
        EXPECT_EQ(failure(opcode, {0, 0}), ENOSYS);
    call(Posix::mmap);
    EXPECT_EQ(word(argument_block + 4), UINT32_MAX);

    EXPECT_EQ(failure(Posix::open, {"/proc/self/mem", 0}), EACCES);
    call(Posix::symlink, {"/proc/self/mem", "link"});
    EXPECT_EQ(call(C99::fopen, {"link", "r"}), 0);
    const int host_memory = memfd_create("host", 0);
    EXPECT_EQ(call(Posix::open, {fmt::format("/proc/self/fd/{}", host_memory), 0}), -1);
    close(host_memory);
    EXPECT_EQ(failure(Posix::mknod, {"device", S_IFCHR | 0600, 0}), EPERM);
}

TEST_F(PosixCalls, FilesCanBeDenied) {
    open_console("", {.files = false});
    EXPECT_EQ(failure(Posix::creat, {scratch / "a", 0644}), EACCES);
    EXPECT_EQ(failure(Posix::unlink, {scratch / ".input"}), EACCES);
    EXPECT_EQ(call(C99::tmpfile), 0);
    EXPECT_EQ(call(Posix::write, {1, "ok", 2}), 2);
}

} // namespace
} // namespace cellar::test
