#include "system/guest.h"

namespace cellar::test {
namespace {

using Stdio = Guest;

TEST_F(Stdio, WritesTheStandardStreams) {
    EXPECT_GE(call(C99::puts, {"one"}), 0);
    EXPECT_EQ(call(C99::putchar, {0x100 + 'a'}), 'a');
    EXPECT_EQ(call(C99::putc, {'b', 2}), 'b');
    EXPECT_EQ(call(Posix::write, {1, "cd", 2}), 2);
    EXPECT_EQ(call(C99::fwrite, {"efgh", 2, 2, 2}), 2);
    EXPECT_EQ(error(), 0);
    EXPECT_EQ(call(C99::vfprintf, {3, "%d "}, {42}), 3);
    call(C99::perror, {"oops", ENOENT});
    EXPECT_EQ(out.text(), "one\nabcdefgh");
    EXPECT_EQ(err.text(), "42 oops: No such file or directory\n");
}

TEST_F(Stdio, ReadsStandardInput) {
    open_console("\xfflong line\nlast");
    EXPECT_EQ(call(C99::getchar), 0xff);
    EXPECT_EQ(call(C99::ungetc, {'a', 1}), 'a');
    EXPECT_EQ(call(C99::fgets, {buffer, 4, 1}), buffer);
    EXPECT_EQ(string(buffer), "alo");
    EXPECT_EQ(call(C99::gets, {buffer}), buffer);
    EXPECT_EQ(string(buffer), "ng line");
    EXPECT_EQ(call(C99::fread, {buffer, 3, 5, 1}), 1);
    EXPECT_NE(call(C99::feof, {1}), 0);
    EXPECT_EQ(call(C99::fgets, {buffer, 4, 1}), 0);
    EXPECT_EQ(call(C99::getc, {1}), EOF);
    call(C99::clearerr, {1});
    EXPECT_EQ(call(C99::feof, {1}), 0);
}

TEST_F(Stdio, WritesSeeksAndReadsAFile) {
    const int file = call(C99::fopen, {scratch / "a", "w+b"});
    ASSERT_EQ(file, 4);
    EXPECT_EQ(call(C99::fileno, {file}), 3);
    call(C99::fputs, {"abcdef", file});
    EXPECT_EQ(call(C99::fseek, {file, -2, SEEK_END}), 0);
    EXPECT_EQ(call(C99::ftell, {file}), 4);
    EXPECT_EQ(call(C99::fgetpos, {file, buffer}), 0);
    call(C99::rewind, {file});
    EXPECT_EQ(call(C99::fgetc, {file}), 'a');
    EXPECT_EQ(call(C99::fsetpos, {file, buffer}), 0);
    call(C99::fputc, {'E', file});
    EXPECT_EQ(call(C99::fclose, {file}), 0);

    const int appended = call(C99::fopen, {scratch / "a", "a"});
    EXPECT_EQ(call(C99::ftell, {appended}), 6);
    call(C99::fputs, {"g", appended});
    EXPECT_EQ(call(C99::rename, {scratch / "a", scratch / "b"}), 0);
    EXPECT_EQ(read_file(scratch / "b"), "abcdEfg");
    EXPECT_EQ(call(C99::remove, {scratch / "b"}), 0);
    EXPECT_FALSE(exists(scratch / "b"));
}

TEST_F(Stdio, ReopeningAndClosingLeaveTheHostsStreamOpen) {
    EXPECT_EQ(call(C99::freopen, {scratch / "log", "w", 2}), 2);
    call(C99::puts, {"to the file"});
    EXPECT_EQ(call(C99::fclose, {2}), 0);
    EXPECT_EQ(call(C99::puts, {"nowhere"}), EOF);
    EXPECT_EQ(read_file(scratch / "log"), "to the file\n");
    std::fputs("host", out.stream());
    console->flush();
    EXPECT_EQ(out.text(), "host");
}

TEST_F(Stdio, BuffersUntilToldNotTo) {
    std::vector<std::string> seen;
    open_console("", {}, {.stop = [&](Stop& stop) {
                     if (stop.reason == Stop::Reason::exited)
                         seen.push_back(out.text());
                     return false;
                 }});
    call(C99::putchar, {'a'});
    EXPECT_EQ(call(C99::setvbuf, {2, 0, _IONBF, 0}), 0);
    call(C99::putchar, {'b'});
    call(C99::setbuf, {2, buffer});
    call(C99::putchar, {'c'});
    EXPECT_THAT(seen, testing::ElementsAre("", "a", "ab", "ab", "ab"));
    EXPECT_EQ(call(C99::setvbuf, {2, 0, 9, 0}), EOF);
}

TEST_F(Stdio, MakesTemporaryFiles) {
    const int file = call(C99::tmpfile);
    call(C99::fputs, {"x", file});
    EXPECT_EQ(call(C99::fflush, {file}), 0);
    call(C99::rewind, {file});
    EXPECT_EQ(call(C99::fgetc, {file}), 'x');
    EXPECT_EQ(call(C99::tmpnam, {buffer}), buffer);
    EXPECT_THAT(string(buffer), testing::StartsWith("/tmp/"));
    EXPECT_FALSE(std::filesystem::exists(string(buffer)));
}

TEST_F(Stdio, ReportsErrors) {
    const auto failure = [&](C99 opcode, const Arguments& arguments) {
        const int result = call(opcode, arguments);
        return std::pair(result, error());
    };
    EXPECT_EQ(failure(C99::fopen, {scratch / "missing", "r"}), std::pair(0, ENOENT));
    EXPECT_EQ(failure(C99::fopen, {scratch / "a", ""}), std::pair(0, EINVAL));
    EXPECT_EQ(failure(C99::fopen, {scratch / ".input", "wx"}), std::pair(0, EEXIST));
    EXPECT_EQ(failure(C99::fputs, {"x", 99}), std::pair(EOF, EBADF));
    EXPECT_EQ(failure(C99::fclose, {0}), std::pair(EOF, EBADF));
    EXPECT_EQ(failure(C99::fputs, {"x", 1}), std::pair(EOF, EBADF));
    EXPECT_NE(call(C99::ferror, {1}), 0);
    EXPECT_EQ(failure(C99::system, {"true"}), std::pair(-1, ENOSYS));
    EXPECT_EQ(failure(C99::system, {0}), std::pair(0, 0));
}

TEST_F(Stdio, FaultsOutsideLocalStore) {
    open_console(std::string(300000, 'a'));
    EXPECT_THAT([&] { call(C99::fwrite, {0, 0x10000, 0x10000, 2}); }, faults(139, "in a call to fwrite"));
    EXPECT_THAT([&] { call(C99::fread, {local_store_size - 1, 1, 2, 1}); }, faults(139, "2 bytes at 0x3ffff"));
    EXPECT_THAT([&] { call(C99::gets, {buffer}); }, faults(139, "in a call to gets"));
    EXPECT_THAT([&] { call(C99::puts, {0x80000000}); }, faults(139, "0x80000000"));
    EXPECT_EQ(out.text(), "");
}

} // namespace
} // namespace cellar::test
