// An SPE with a console whose streams are in memory, and a way to make assisted calls from it.
#pragma once

#include "support/tools.h"

#include <cellar/console.h>
#include <cellar/machine.h>

#include <gmock/gmock.h>

#include <bit>
#include <concepts>

namespace cellar::test {

class Capture {
public:
    Capture() : stream_(open_memstream(&text_, &size_)) {}
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    ~Capture();
    std::FILE* stream() const { return stream_; }
    /// What has been flushed.
    std::string text() const { return size_ ? std::string(text_, size_) : ""; }

private:
    char* text_ = nullptr;
    std::size_t size_ = 0;
    std::FILE* stream_;
};

/// The first doubleword of an argument's quadword, or a string to pass by address.
struct Argument {
    Argument(std::integral auto value) : bits(static_cast<std::uint64_t>(value) << (sizeof value < 8 ? 32 : 0)) {}
    Argument(double value) : bits(std::bit_cast<std::uint64_t>(value)) {}
    Argument(const char* value) : text(value) {}
    Argument(const std::string& value) : text(value) {}
    Argument(const std::filesystem::path& value) : text(value) {}

    std::uint64_t bits = 0;
    std::optional<std::string> text;
};
using Arguments = std::vector<Argument>;

// newlib's opcodes, written out apart from the tables under test.
// clang-format off
enum class C99 {
    clearerr = 1, fclose, feof, ferror, fflush, fgetc, fgetpos, fgets, fileno, fopen, fputc, fputs, fread, freopen,
    fseek, fsetpos, ftell, fwrite, getc, getchar, gets, perror, putc, putchar, puts, remove, rename, rewind, setbuf,
    setvbuf, system, tmpfile, tmpnam, ungetc, vfprintf, vfscanf, vprintf, vscanf, vsnprintf, vsprintf, vsscanf
};
enum class Posix {
    adjtimex = 1, close, creat, fstat, ftok, getpagesize, gettimeofday, kill, lseek, lstat, mmap, mremap, msync, munmap,
    open, read, shmat, shmctl, shmdt, shmget, shm_open, shm_unlink, stat, unlink, wait, waitpid, write, ftruncate,
    access, dup, time, nanosleep, chdir, fchdir, mkdir, mknod, rmdir, chmod, fchmod, chown, fchown, lchown, getcwd,
    link, symlink, readlink, sync, fsync, fdatasync, dup2, lockf, truncate, mkstemp, mktemp, opendir, closedir, readdir,
    rewinddir, seekdir, telldir, sched_yield, umask, utime, utimes, pread, pwrite, readv, writev
};
// clang-format on

class Guest : public testing::Test {
protected:
    /// Free local store for a test's own use.
    static constexpr std::uint32_t buffer = 0x20000;
    static constexpr std::uint32_t argument_block = 0x1000;

    Guest() { open_console(); }
    void open_console(std::string_view input = "", ConsoleOptions options = {}, const Hooks& first = {});

    /// Assembles and loads a program.
    void load(std::string_view source);
    /// Makes a call, with `variable` in a va_list after the arguments, and returns its result. A fault is thrown.
    std::int32_t call(C99 opcode, const Arguments& arguments = {}, const Arguments& variable = {}) {
        return call(0x2100, static_cast<unsigned>(opcode), arguments, variable);
    }
    std::int32_t call(Posix opcode, const Arguments& arguments = {}) {
        return call(0x2101, static_cast<unsigned>(opcode), arguments, {});
    }
    std::int32_t call(std::uint32_t code, unsigned opcode, Arguments arguments, const Arguments& variable);
    /// The errno of the last call.
    int error() const { return static_cast<int>(word(argument_block + 12)); }

    std::uint32_t word(std::uint32_t address) const;
    std::string string(std::uint32_t address) const;
    void put_words(std::uint32_t address, const std::vector<std::uint32_t>& words);
    void put_bytes(std::uint32_t address, std::string_view bytes);

    Scratch scratch;
    Capture out, err;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> in{nullptr, std::fclose};
    Machine machine{Options{.engine = Engine::interpreter}};
    Spe& spe = machine.add_spe();
    std::optional<Console> console;
};

/// Matches a function that throws an Error with that status and text.
inline auto faults(int status, const std::string& text) {
    using namespace testing;
    return Throws<Error>(AllOf(Property(&Error::exit_status, status), Property(&Error::what, HasSubstr(text))));
}

} // namespace cellar::test
