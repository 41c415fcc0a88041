#include "system/libspe/shared_files.h"

#include "system/linux/kernel.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cellar::libspe {

using system::checked;
using system::Failure;
using system::OpenFile;

SharedFiles::SharedFiles(Errands& errands) : input(std::make_shared<StandardInput>(errands)), errands_(errands) {
    streams_.add(input);
    for (const unsigned number : {STDOUT_FILENO, STDERR_FILENO})
        streams_.add(std::make_shared<StandardStream>(number, errands));
}

OpenFile& SharedFiles::file(u32 descriptor) {
    const auto number = static_cast<int>(descriptor);
    if (number < 0 || os::kernel_of(*thread).watcher.owns(number))
        throw Failure{EBADF};
    return borrowed_.emplace(number);
}

OpenFile& SharedFiles::source(u32 descriptor) {
    OpenFile& own = file(descriptor);
    pollfd wanted{own.descriptor(), POLLIN};
    if (poll(&wanted, 1, 0) != 0 || (fcntl(wanted.fd, F_GETFL) & O_NONBLOCK))
        return own;
    os::kernel_of(*thread).watcher.watch(*thread, {wanted});
    throw Postponed{{.outside = true}};
}

u32 SharedFiles::duplicate(u32 descriptor, std::optional<u32> as) {
    const int original = file(descriptor).descriptor();
    return checked(as ? dup2(original, file(*as).descriptor()) : dup(original));
}

void SharedFiles::close(u32 descriptor) { checked(::close(file(descriptor).descriptor())); }

u32 SharedFiles::descriptor_of(u32 handle) {
    const int descriptor = stream(handle).descriptor();
    return descriptor < 0 ? handle - in : descriptor;
}

void SharedFiles::flush() {
    for (const auto& [handle, file] : streams_)
        file->flush_output();
    errands_.push_back({libspe_task_flush, {3}});
}

void SharedFiles::synchronise() { sync(); }

std::filesystem::path SharedFiles::resolve(const std::string& path) const {
    if (path.empty())
        throw Failure{ENOENT};
    return path;
}

void SharedFiles::change_folder(const std::filesystem::path& path) { checked(chdir(path.c_str())); }

void SharedFiles::change_folder(OpenFile& folder) { checked(fchdir(folder.descriptor())); }

mode_t SharedFiles::set_umask(mode_t mask) { return umask(mask); }

void SharedFiles::sleep(timespec time) {
    if (!wake_at_)
        wake_at_ = thread->now() + time.tv_sec * ppu::clock_rate + time.tv_nsec * ppu::clock_rate / 1'000'000'000;
    if (thread->now() < *wake_at_)
        throw Postponed{{.deadline = *wake_at_}};
    wake_at_.reset();
}

} // namespace cellar::libspe
