#include "system/open_file.h"

#include "system/failure.h"

#include <fcntl.h>
#include <stdio_ext.h>
#include <unistd.h>

namespace cellar::system {
namespace {

const char* stream_mode(int flags) {
    const bool append = flags & O_APPEND;
    switch (flags & O_ACCMODE) {
    case O_RDONLY:
        return "r";
    case O_WRONLY:
        return append ? "a" : "w";
    default:
        return append ? "a+" : "r+";
    }
}

} // namespace

OpenFile::~OpenFile() {
    if (owned_)
        stream_ ? std::fclose(stream_) : close(descriptor_);
}

std::FILE* OpenFile::stream() {
    if (earlier_)
        std::fflush(earlier_);
    if (!stream_)
        stream_ = fdopen(descriptor_, stream_mode(fcntl(descriptor_, F_GETFL)));
    if (!stream_)
        throw Failure{errno};
    return stream_;
}

int OpenFile::descriptor() {
    if (stream_)
        std::fflush(stream());
    return descriptor_;
}

int OpenFile::release() {
    owned_ = false;
    return descriptor_;
}

void OpenFile::flush() { checked(std::fflush(stream())); }

int OpenFile::flush_output() { return stream_ && __fwriting(stream()) ? std::fflush(stream_) : 0; }

void OpenFile::put(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream()) != bytes.size())
        throw Failure{errno};
    if (!buffered_)
        checked(std::fflush(stream_));
}

std::size_t OpenFile::write(std::string_view bytes) {
    if (const int host = descriptor(); host >= 0)
        return checked(::write(host, bytes.data(), bytes.size()));
    put(bytes);
    return bytes.size();
}

std::string OpenFile::read(std::size_t size) {
    std::string bytes(size, '\0');
    bytes.resize(descriptor_ >= 0 ? checked(::read(descriptor(), bytes.data(), size))
                                  : std::fread(bytes.data(), 1, size, stream()));
    return bytes;
}

} // namespace cellar::system
