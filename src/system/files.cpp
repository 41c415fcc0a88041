#include "system/files.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace cellar::system {
namespace {

namespace fs = std::filesystem;

/// Whether a file is a window on the host's memory: anything in /proc, or /dev/mem, /dev/kmem or /dev/port.
bool exposes_host(int descriptor) {
    struct statfs volume;
    struct stat status;
    checked(fstatfs(descriptor, &volume));
    checked(fstat(descriptor, &status));
    const auto is_device = [&](unsigned number) {
        return S_ISCHR(status.st_mode) && status.st_rdev == makedev(1, number);
    };
    return volume.f_type == PROC_SUPER_MAGIC || is_device(1) || is_device(2) || is_device(4);
}

} // namespace

fs::path Files::without_links(const fs::path& path) {
    std::error_code error;
    fs::path result = fs::weakly_canonical(path, error);
    if (error)
        throw Failure{error.value()};
    return result;
}

Files::File Files::open(const std::string& path, int flags, mode_t mode) {
    // The kernel would follow a link in /proc/self/fd to a nameless file of the host's, such as shared memory.
    const fs::path host_path = without_links(resolve(path));
    const int descriptor = checked(::open(host_path.c_str(), flags | O_CLOEXEC | O_NOCTTY, masked(mode)));
    auto file = std::make_shared<OpenFile>(descriptor, host_path);
    if (exposes_host(descriptor))
        throw Failure{EACCES};
    return file;
}

Files::File Files::open_unique(std::string& pattern) const {
    constexpr std::string_view blank = "XXXXXX";
    if (!pattern.ends_with(blank))
        throw Failure{EINVAL};
    std::string path = resolve(pattern);
    const int descriptor = checked(mkostemp(path.data(), O_CLOEXEC));
    pattern.replace(pattern.size() - blank.size(), blank.size(), path, path.size() - blank.size());
    return std::make_shared<OpenFile>(descriptor, path);
}

std::string Files::unused_name(std::string pattern) const {
    checked(unlink(open_unique(pattern)->path().c_str()));
    return pattern;
}

} // namespace cellar::system
