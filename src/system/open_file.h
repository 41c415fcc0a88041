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
    OpenFile(int descriptor, std::filesystem::path path);
    /// Borrows a standard stream. `earlier` is flushed before each use, in case both lead to one terminal or pipe.
    OpenFile(std::FILE* stream, std::FILE* earlier) : stream_(stream), earlier_(earlier) {}
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile();

    const std::filesystem::path& path() const { return path_; }
    /// The host's stream, for buffered access.
    std::FILE* stream();
    /// The host's descriptor, with the buffer flushed. It is -1 for a stream in memory.
    int descriptor();

    /// As fwrite.
    void put(std::string_view bytes);
    /// As write and read.
    std::size_t write(std::string_view bytes);
    std::string read(std::size_t size);

    /// Kept here, since the buffering of a borrowed stream is its owner's choice.
    void set_buffered(bool on) { buffered_ = on; }

private:
    std::FILE* stream_;
    std::FILE* earlier_ = nullptr;
    std::filesystem::path path_;
    bool owned_ = false;
    bool buffered_ = true;
};

} // namespace cellar::system
