// A guest's view of the file system, for its assisted calls.
#pragma once

#include "system/handles.h"
#include "system/open_file.h"

#include <dirent.h>

#include <ctime>
#include <memory>
#include <optional>

namespace cellar::system {

struct Directory {
    std::unique_ptr<DIR, int (*)(DIR*)> host;
    /// Entries read so far. The host's own positions do not fit in 32 bits.
    std::uint32_t position = 0;
};

/// Errors are Failures.
class Files {
public:
    using File = std::shared_ptr<OpenFile>;
    /// newlib's fixed FILE handles.
    static constexpr std::uint32_t in = 1, out = 2, err = 3;

    virtual ~Files() = default;

    Handles<Directory> directories{1};

    // Descriptors.

    virtual OpenFile& file(std::uint32_t descriptor) = 0;
    /// The same, when the call is about to read it.
    virtual OpenFile& source(std::uint32_t descriptor) { return file(descriptor); }
    virtual std::uint32_t add(File file) = 0;
    virtual std::uint32_t duplicate(std::uint32_t descriptor, std::optional<std::uint32_t> as) = 0;
    virtual void close(std::uint32_t descriptor) = 0;

    // FILE handles.

    virtual OpenFile& stream(std::uint32_t handle) = 0;
    virtual std::uint32_t descriptor_of(std::uint32_t handle) = 0;
    virtual std::uint32_t add_stream(File file) = 0;
    virtual void replace_stream(std::uint32_t handle, File file) = 0;
    virtual void close_stream(std::uint32_t handle) = 0;
    /// Writes out every buffer; the second, to the disk.
    virtual void flush() = 0;
    virtual void synchronise() = 0;

    // The rest of a process.

    /// The host's path for a guest's.
    virtual std::filesystem::path resolve(const std::string& path) const = 0;
    virtual void change_folder(const std::filesystem::path& path) = 0;
    virtual void change_folder(OpenFile& folder) = 0;
    /// Returns the mask before.
    virtual mode_t set_umask(mode_t mask) = 0;
    /// The mode to give the host for a new file.
    virtual mode_t masked(mode_t mode) const = 0;
    /// The time is a valid one.
    virtual void sleep(timespec time) = 0;

    /// Takes the host's flags.
    virtual File open(const std::string& path, int flags, mode_t mode);
    /// Creates a file named after a pattern that ends in XXXXXX, and fills the pattern in.
    File open_unique(std::string& pattern) const;
    /// Fills in such a pattern with a name that no file has.
    std::string unused_name(std::string pattern) const;

protected:
    static std::filesystem::path without_links(const std::filesystem::path& path);
};

} // namespace cellar::system
