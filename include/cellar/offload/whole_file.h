#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#pragma GCC visibility push(default)
namespace cellar::offload {

/// An output file that appears complete or not at all. A device or a pipe is written directly. Throws Error.
class WholeFile {
public:
    explicit WholeFile(std::string path);
    WholeFile(const WholeFile&) = delete;
    WholeFile& operator=(const WholeFile&) = delete;
    /// Without `commit`, leaves the old file as it was.
    ~WholeFile();

    void write(std::string_view bytes);
    /// Puts the contents on disk, and then under the file's name.
    void commit();

private:
    [[noreturn]] void refuse() const;

    std::string path_;
    std::string draft_;
    std::FILE* file_ = nullptr;
};

} // namespace cellar::offload
#pragma GCC visibility pop
