#include "system/files.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <stdio_ext.h>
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

fs::path without_links(const fs::path& path) {
    std::error_code error;
    fs::path result = fs::weakly_canonical(path, error);
    if (error)
        throw Failure{error.value()};
    return result;
}

int flush_output(OpenFile& file) { return __fwriting(file.stream()) ? std::fflush(file.stream()) : 0; }

} // namespace

Files::Files(const ConsoleOptions& options) : allowed_(options.files) {
    if (!options.in || !options.out || !options.err)
        throw Error("a console needs all three standard streams; open /dev/null for one that is not wanted");
    standard_ = {std::make_shared<OpenFile>(options.in, options.out),
                 std::make_shared<OpenFile>(options.out, options.err),
                 std::make_shared<OpenFile>(options.err, options.out)};
    for (const auto& file : standard_)
        streams.add(descriptors.add(file));
}

fs::path Files::resolve(const std::string& path) const {
    if (!allowed_)
        throw Failure{EACCES};
    if (path.empty())
        throw Failure{ENOENT};
    return folder_ / path;
}

void Files::change_folder(const fs::path& path) {
    if (path.empty())
        throw Failure{ENOTDIR};
    checked(access((path / ".").c_str(), X_OK));
    folder_ = without_links(path);
}

std::shared_ptr<OpenFile> Files::open(const std::string& path, int flags, mode_t mode) {
    static constexpr std::string_view standard_names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (std::uint32_t number = 0; number < std::size(standard_names); ++number)
        if (path == standard_names[number])
            return descriptors[number];

    // The kernel would follow a link in /proc/self/fd to a nameless file of the host's, such as shared memory.
    const fs::path host_path = without_links(resolve(path));
    const int descriptor = checked(::open(host_path.c_str(), flags | O_CLOEXEC | O_NOCTTY, mode & ~umask));
    auto file = std::make_shared<OpenFile>(descriptor, host_path);
    if (exposes_host(descriptor))
        throw Failure{EACCES};
    return file;
}

std::shared_ptr<OpenFile> Files::open_unique(std::string& pattern) {
    constexpr std::string_view blank = "XXXXXX";
    if (!pattern.ends_with(blank))
        throw Failure{EINVAL};
    std::string path = resolve(pattern);
    const int descriptor = checked(mkostemp(path.data(), O_CLOEXEC));
    pattern.replace(pattern.size() - blank.size(), blank.size(), path, path.size() - blank.size());
    return std::make_shared<OpenFile>(descriptor, path);
}

std::string Files::unused_name(std::string pattern) {
    checked(unlink(open_unique(pattern)->path().c_str()));
    return pattern;
}

void Files::close(std::uint32_t descriptor) { checked(flush_output(*descriptors.remove(descriptor))); }

void Files::flush() {
    for (const auto& file : standard_)
        flush_output(*file);
    for (const auto& [number, file] : descriptors)
        flush_output(*file);
}

} // namespace cellar::system
