#include "system/open_file.h"

#include "system/failure.h"

#include <fcntl.h>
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

OpenFile::OpenFile(int descriptor, std::filesystem::path path)
    : stream_(fdopen(descriptor, stream_mode(fcntl(descriptor, F_GETFL)))), path_(std::move(path)), owned_(true) {
    if (!stream_) {
        const int error = errno;
        close(descriptor);
        throw Failure{error};
    }
}

OpenFile::~OpenFile() {
    if (owned_)
        std::fclose(stream_);
}

std::FILE* OpenFile::stream() {
    if (earlier_)
        std::fflush(earlier_);
    return stream_;
}

int OpenFile::descriptor() {
    std::fflush(stream());
    return fileno(stream_);
}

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
    bytes.resize(fileno(stream_) >= 0 ? checked(::read(descriptor(), bytes.data(), size))
                                      : std::fread(bytes.data(), 1, size, stream()));
    return bytes;
}

} // namespace cellar::system
