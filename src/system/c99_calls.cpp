// <stdio.h>, behind stop 0x2100.
#include "system/arguments.h"
#include "system/assisted_call.h"
#include "system/print.h"
#include "system/scan.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace cellar::system {
namespace {

constexpr const char* temporary_pattern = P_tmpdir "/spuXXXXXX";

std::shared_ptr<OpenFile> open_with_mode(Files& files, const std::string& path, const std::string& mode) {
    const auto has = [&](char letter) { return mode.find(letter) != mode.npos; };
    if (mode.find_first_of("rwa") != 0)
        throw Failure{EINVAL};
    int flags = has('+') ? O_RDWR : mode[0] == 'r' ? O_RDONLY : O_WRONLY;
    if (mode[0] != 'r')
        flags |= O_CREAT | (mode[0] == 'a' ? O_APPEND : O_TRUNC) | (has('x') ? O_EXCL : 0);
    auto file = files.open(path, flags, 0666);
    if (mode[0] == 'a' && !has('+'))
        std::fseek(file->stream(), 0, SEEK_END);
    return file;
}

Result reopen(Call& call) {
    const std::string path = call.word(0) ? call.string(0) : call.stream(2).path().string();
    // A change of mode means nothing to a standard stream, which has no path.
    if (call.word(0) || !path.empty()) {
        call.stream(2).flush_output();
        call.files.replace_stream(call.word(2), open_with_mode(call.files, path, call.string(1)));
    }
    return call.word(2);
}

Result close_stream(Call& call) {
    call.files.close_stream(call.word(0));
    return 0;
}

Result open_temporary(Call& call) {
    std::string name = temporary_pattern;
    auto file = call.files.open_unique(name);
    checked(unlink(name.c_str()));
    return call.files.add_stream(std::move(file));
}

Result temporary_name(Call& call) {
    // There is no static buffer in local store to return.
    if (!call.word(0))
        throw Failure{EINVAL};
    call.memory.write_string(call.word(0), call.files.unused_name(temporary_pattern));
    return call.word(0);
}

Result flush(Call& call) {
    call.word(0) ? call.stream(0).flush() : call.files.flush();
    return 0;
}

Result set_buffering(OpenFile& file, std::uint32_t mode) {
    if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF)
        throw Failure{EINVAL};
    file.set_buffering(static_cast<int>(mode));
    return 0;
}

Result get_character(std::FILE* stream) {
    const int character = std::getc(stream);
    if (character == EOF && !std::feof(stream))
        throw Failure{errno};
    return character;
}

/// Reads at most `limit` bytes, and no more than would overflow local store.
std::string get_line(std::FILE* stream, std::size_t limit) {
    std::string line;
    while (line.size() < std::min<std::size_t>(limit, local_store_size) && !line.ends_with('\n')) {
        const Result character = get_character(stream);
        if (character == EOF)
            break;
        line += static_cast<char>(character);
    }
    return line;
}

Result get_bounded_line(Call& call) {
    const std::int32_t size = call.integer(1);
    if (size <= 0)
        throw Failure{EINVAL};
    const std::string line = get_line(call.stream(2).stream(), size - 1);
    if (line.empty() && size > 1)
        return 0;
    call.memory.write_string(call.word(0), line);
    return call.word(0);
}

Result get_unbounded_line(Call& call) {
    std::string line = get_line(call.files.stream(Files::in).stream(), SIZE_MAX);
    if (line.empty())
        return 0;
    if (line.ends_with('\n'))
        line.pop_back();
    call.memory.write_string(call.word(0), line);
    return call.word(0);
}

/// The buffer of fread and fwrite.
std::string_view items(const Call& call) {
    return call.memory.bytes(call.word(0), std::uint64_t{call.word(1)} * call.word(2));
}

Result read_items(Call& call) {
    const std::uint32_t size = call.word(1);
    std::FILE* stream = call.stream(3).stream();
    std::string bytes(items(call).size(), '\0');
    const std::size_t count = std::fread(bytes.data(), 1, bytes.size(), stream);
    if (count < bytes.size() && !std::feof(stream))
        call.error = errno;
    call.memory.write(call.word(0), std::string_view(bytes).substr(0, count));
    return size ? static_cast<Result>(count / size) : 0;
}

Result write_items(Call& call) {
    call.stream(3).put(items(call));
    return call.word(1) ? call.word(2) : 0;
}

Result put_text(OpenFile& file, const std::string& text) {
    file.put(text);
    return std::ssize(text);
}

Result put_character(OpenFile& file, std::uint32_t character) {
    put_text(file, {static_cast<char>(character)});
    return character & 0xff;
}

Result print_error(Call& call) {
    const std::string prefix = call.word(0) ? call.string(0) : "";
    const std::string reason = std::generic_category().message(call.integer(1));
    return put_text(call.files.stream(Files::err), prefix + (prefix.empty() ? "" : ": ") + reason + "\n");
}

// A format is argument `n`, and its va_list follows.

Result print_to_file(Call& call, OpenFile& file, unsigned n) {
    return print(call.memory, call.string(n), va_list_at(call.memory, call.address_of(n + 1)),
                 [&](std::string_view piece) { file.put(piece); });
}

Result print_to_string(Call& call, std::uint32_t size, unsigned n) {
    const std::size_t limit = size ? std::min(size - 1, local_store_size) : 0;
    std::string text;
    const int length = print(call.memory, call.string(n), va_list_at(call.memory, call.address_of(n + 1)),
                             [&](std::string_view piece) { text += piece.substr(0, limit - text.size()); });
    if (size)
        call.memory.write_string(call.word(0), text);
    return length;
}

Result scan_stream(Call& call, std::FILE* stream, unsigned n) {
    return scan(call.memory, call.string(n), va_list_at(call.memory, call.address_of(n + 1)), stream);
}

Result scan_string(Call& call) {
    std::string text = call.string(0);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(fmemopen(text.data(), text.size(), "r"), std::fclose);
    if (!stream)
        throw Failure{errno};
    return scan_stream(call, stream.get(), 1);
}

Result seek(OpenFile& file, std::int64_t offset, int whence) { return checked(fseeko(file.stream(), offset, whence)); }

Result get_position(Call& call) {
    call.memory.write_integer(call.word(1), 8, checked(ftello(call.stream(0).stream())));
    return 0;
}

Result set_position(Call& call) {
    return seek(call.stream(0), static_cast<std::int64_t>(call.memory.integer(call.word(1), 8)), SEEK_SET);
}

Result clear_errors(Call& call) {
    std::clearerr(call.stream(0).stream());
    return 0;
}

Result rewind_stream(Call& call) {
    clear_errors(call);
    return seek(call.stream(0), 0, SEEK_SET);
}

// clang-format off
constexpr Service services[] = {
    {1, "clearerr", 0, clear_errors},
    {2, "fclose", EOF, close_stream},
    {3, "feof", 0, [](Call& c) -> Result { return std::feof(c.stream(0).stream()); }},
    {4, "ferror", 1, [](Call& c) -> Result { return std::ferror(c.stream(0).stream()); }},
    {5, "fflush", EOF, flush},
    {6, "fgetc", EOF, [](Call& c) { return get_character(c.stream(0).stream()); }},
    {7, "fgetpos", -1, get_position},
    {8, "fgets", 0, get_bounded_line},
    {9, "fileno", -1, [](Call& c) -> Result { return c.files.descriptor_of(c.word(0)); }},
    {10, "fopen", 0, [](Call& c) -> Result {
        return c.files.add_stream(open_with_mode(c.files, c.string(0), c.string(1))); }},
    {11, "fputc", EOF, [](Call& c) { return put_character(c.stream(1), c.word(0)); }},
    {12, "fputs", EOF, [](Call& c) { return put_text(c.stream(1), c.string(0)); }},
    {13, "fread", 0, read_items},
    {14, "freopen", 0, reopen},
    {15, "fseek", -1, [](Call& c) { return seek(c.stream(0), c.integer(1), c.integer(2)); }},
    {16, "fsetpos", -1, set_position},
    {17, "ftell", -1, [](Call& c) { return file_offset(ftello(c.stream(0).stream())); }},
    {18, "fwrite", 0, write_items},
    {19, "getc", EOF, [](Call& c) { return get_character(c.stream(0).stream()); }},
    {20, "getchar", EOF, [](Call& c) { return get_character(c.files.stream(Files::in).stream()); }},
    {21, "gets", 0, get_unbounded_line},
    {22, "perror", 0, print_error},
    {23, "putc", EOF, [](Call& c) { return put_character(c.stream(1), c.word(0)); }},
    {24, "putchar", EOF, [](Call& c) { return put_character(c.files.stream(Files::out), c.word(0)); }},
    {25, "puts", EOF, [](Call& c) { return put_text(c.files.stream(Files::out), c.string(0) + "\n"); }},
    {26, "remove", -1, [](Call& c) -> Result { return checked(std::remove(c.path(0).c_str())); }},
    {27, "rename", -1, [](Call& c) -> Result { return checked(std::rename(c.path(0).c_str(), c.path(1).c_str())); }},
    {28, "rewind", 0, rewind_stream},
    {29, "setbuf", 0, [](Call& c) { return set_buffering(c.stream(0), c.word(1) ? _IOFBF : _IONBF); }},
    {30, "setvbuf", EOF, [](Call& c) { return set_buffering(c.stream(0), c.word(2)); }},
    // system(NULL) asks whether there is a shell.
    {31, "system", -1, [](Call& c) -> Result { return c.word(0) ? throw Failure{ENOSYS} : 0; }},
    {32, "tmpfile", 0, open_temporary},
    {33, "tmpnam", 0, temporary_name},
    {34, "ungetc", EOF, [](Call& c) -> Result { return std::ungetc(c.integer(0), c.stream(1).stream()); }},
    {35, "fprintf", -1, [](Call& c) { return print_to_file(c, c.stream(0), 1); }},
    {36, "fscanf", EOF, [](Call& c) { return scan_stream(c, c.stream(0).stream(), 1); }},
    {37, "printf", -1, [](Call& c) { return print_to_file(c, c.files.stream(Files::out), 0); }},
    {38, "scanf", EOF, [](Call& c) { return scan_stream(c, c.files.stream(Files::in).stream(), 0); }},
    {39, "snprintf", -1, [](Call& c) { return print_to_string(c, c.word(1), 2); }},
    {40, "sprintf", -1, [](Call& c) { return print_to_string(c, UINT32_MAX, 1); }},
    {41, "sscanf", EOF, scan_string},
};
// clang-format on

} // namespace

std::span<const Service> c99_services() { return services; }

} // namespace cellar::system
