// A guest's view of the file system. Its descriptors, working folder and umask are its own, so that it cannot disturb
// the process that runs it.
#pragma once

#include "system/handles.h"
#include "system/open_file.h"

#include <cellar/console.h>

#include <dirent.h>

#include <array>
#include <memory>

namespace cellar::system {

struct Directory {
    std::unique_ptr<DIR, int (*)(DIR*)> host;
    /// Entries read so far. The host's own positions do not fit in 32 bits.
    std::uint32_t position = 0;
};

/// Errors are Failures.
class Files {
public:
    /// newlib's fixed FILE handles.
    static constexpr std::uint32_t in = 1, out = 2, err = 3;

    explicit Files(const ConsoleOptions& options);

    Handles<std::shared_ptr<OpenFile>> descriptors{0};
    /// A FILE handle stands for a descriptor, so that dup2 redirects it.
    Handles<std::uint32_t> streams{in};
    Handles<Directory> directories{1};
    /// Applies on top of the host's.
    mode_t umask = 022;

    OpenFile& stream(std::uint32_t handle) { return *descriptors[streams[handle]]; }
    /// Standard output, whatever the guest has done to its descriptors.
    OpenFile& console() { return *standard_[1]; }

    /// The host's path for a guest's.
    std::filesystem::path resolve(const std::string& path) const;
    void change_folder(const std::filesystem::path& path);

    /// Takes the host's flags.
    std::shared_ptr<OpenFile> open(const std::string& path, int flags, mode_t mode = 0666);
    /// Creates a file named after a pattern that ends in XXXXXX, and fills the pattern in.
    std::shared_ptr<OpenFile> open_unique(std::string& pattern);
    /// Fills in such a pattern with a name that no file has.
    std::string unused_name(std::string pattern);
    void close(std::uint32_t descriptor);
    /// Writes out every buffer.
    void flush();

private:
    std::array<std::shared_ptr<OpenFile>, 3> standard_;
    bool allowed_;
    std::filesystem::path folder_ = ".";
};

} // namespace cellar::system
