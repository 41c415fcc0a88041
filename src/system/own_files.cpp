#include "system/own_files.h"

#include <unistd.h>

namespace cellar::system {

namespace fs = std::filesystem;

OwnFiles::OwnFiles(const ConsoleOptions& options) : allowed_(options.files) {
    if (!options.in || !options.out || !options.err)
        throw Error("a console needs all three standard streams; open /dev/null for one that is not wanted");
    standard_ = {std::make_shared<OpenFile>(options.in, options.out),
                 std::make_shared<OpenFile>(options.out, options.err),
                 std::make_shared<OpenFile>(options.err, options.out)};
    for (const auto& file : standard_)
        streams_.add(descriptors_.add(file));
}

fs::path OwnFiles::resolve(const std::string& path) const {
    if (!allowed_)
        throw Failure{EACCES};
    if (path.empty())
        throw Failure{ENOENT};
    return folder_ / path;
}

void OwnFiles::change_folder(const fs::path& path) {
    if (path.empty())
        throw Failure{ENOTDIR};
    checked(access((path / ".").c_str(), X_OK));
    folder_ = without_links(path);
}

Files::File OwnFiles::open(const std::string& path, int flags, mode_t mode) {
    static constexpr std::string_view standard_names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (std::uint32_t number = 0; number < std::size(standard_names); ++number)
        if (path == standard_names[number])
            return descriptors_[number];
    return Files::open(path, flags, mode);
}

std::uint32_t OwnFiles::duplicate(std::uint32_t descriptor, std::optional<std::uint32_t> as) {
    const File original = descriptors_[descriptor];
    return descriptors_.set(as ? *as : descriptors_.next(), original);
}

std::uint32_t OwnFiles::add_stream(File file) {
    const std::uint32_t handle = streams_.next();
    return streams_.set(handle, add(std::move(file)));
}

void OwnFiles::flush() {
    for (const auto& file : standard_)
        file->flush_output();
    for (const auto& [number, file] : descriptors_)
        file->flush_output();
}

void OwnFiles::synchronise() {
    flush();
    for (const auto& [number, file] : descriptors_)
        fsync(file->descriptor());
}

void OwnFiles::sleep(timespec time) {
    flush();
    // The host's signals are not the guest's.
    while (nanosleep(&time, &time) < 0 && errno == EINTR) {
    }
}

} // namespace cellar::system
