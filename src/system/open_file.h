// A host file that a guest has open, through descriptors, FILE handles or both.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace cellar::system {

/// Buffered and direct access share one host stream, which keeps their output in order. Errors are Failures.
class OpenFile {
public:
    /// Takes over a host descriptor.
    OpenFile(int descriptor, std::filesystem::path path)
        : descriptor_(descriptor), path_(std::move(path)), owned_(true) {}
    /// Borrows one, for direct access only.
    explicit OpenFile(int descriptor) : descriptor_(descriptor) {}
    /// Borrows a standard stream. `earlier` is flushed before each use, in case both lead to one terminal or pipe.
    OpenFile(std::FILE* stream, std::FILE* earlier) : descriptor_(fileno(stream)), stream_(stream), earlier_(earlier) {}
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    virtual ~OpenFile();

    const std::filesystem::path& path() const { return path_; }
    /// The host's stream, for buffered access.
    std::FILE* stream();
    /// The host's descriptor, with the buffer flushed. It is -1 for a stream in memory.
    int descriptor();
    /// Gives up a descriptor that has had no buffered access.
    int release();

    /// As fwrite, fflush and setvbuf.
    virtual void put(std::string_view bytes);
    virtual void flush();
    virtual void set_buffering(int mode) { buffered_ = mode == _IOFBF; }
    /// Flushes unless the latest access was a read.
    int flush_output();
    /// As write and read.
    std::size_t write(std::string_view bytes);
    std::string read(std::size_t size);

private:
    int descriptor_;
    /// Made when it is first needed.
    std::FILE* stream_ = nullptr;
    std::FILE* earlier_ = nullptr;
    std::filesystem::path path_;
    bool owned_ = false;
    /// Kept here, since the buffering of a borrowed stream is its owner's choice.
    bool buffered_ = true;
};

} // namespace cellar::system
