// Files and folders. The library sys_fs has most of these calls under names of its own.
#include "system/linux/kernel.h"
#include "system/lv2/calls.h"
#include "system/lv2/files.h"

#include <dirent.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <utime.h>

namespace cellar::lv2 {
namespace {

using system::checked;

constexpr u32 first_descriptor = 3, most_descriptors = 253, entry_size = 258;
constexpr u64 sector_size = 512, block_size = 4096;

struct File : Object {
    static constexpr Kind kind = Kind::file;
    explicit File(int descriptor) : host(descriptor) {}
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File() override { folder ? closedir(folder) : close(host); }

    const int host;
    DIR* folder = nullptr;
};

u32 add_file(const Call& call, const std::shared_ptr<File>& file) {
    std::vector<u32>& ids = call.kernel.descriptors;
    const std::size_t place = std::ranges::find(ids, 0) - ids.begin();
    require(place < most_descriptors, EMFILE);
    ids.resize(std::max(ids.size(), place + 1));
    ids[place] = call.kernel.objects.add(file);
    return first_descriptor + place;
}

File& file_of(const Call& call, u32 descriptor, bool folder = false) {
    require(descriptor - first_descriptor < call.kernel.descriptors.size(), EBADF);
    File& file =
        *call.kernel.objects.find<File>(call.kernel.descriptors[descriptor - first_descriptor], File::kind, EBADF);
    require(folder == (file.folder != nullptr), EBADF);
    return file;
}

template <bool folder>
void close_file(Call& call, u32 descriptor) {
    call.kernel.objects.remove(file_of(call, descriptor, folder));
    call.kernel.descriptors[descriptor - first_descriptor] = 0;
}

/// lv2 numbers these flags as the host does. A pipe or a device would make the whole kernel wait.
void open_file(Call& call, const Text& path, i32 flags, Out<u32> descriptor) {
    require((flags & O_ACCMODE) != O_ACCMODE);
    flags &= O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC | O_APPEND;
    const auto file =
        std::make_shared<File>(checked(open(host_path(call, path).c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0666)));
    struct stat status{};
    checked(fstat(file->host, &status));
    require(S_ISREG(status.st_mode), S_ISDIR(status.st_mode) ? EISDIR : EACCES);
    descriptor.put(add_file(call, file));
}

/// The host moves at most 2 GiB at a time, which is more than a console has.
void transfer(const Call& call, bool writing, u32 descriptor, std::optional<i64> offset, u32 address, u64 size,
              u32 result) {
    const int file = file_of(call, descriptor).host;
    auto buffer =
        writing ? call.thread.memory.for_reading(address, size) : call.thread.memory.for_writing(address, size);
    u8* bytes = buffer.bytes().data();
    const i64 moved = writing ? checked(offset ? pwrite(file, bytes, size, *offset) : write(file, bytes, size))
                              : checked(offset ? pread(file, bytes, size, *offset) : read(file, bytes, size));
    if (!writing)
        buffer.commit(moved);
    if (result)
        call.thread.memory.store(result, moved);
}

/// The struct is packed.
void put_status(const Call& call, u32 address, const struct stat& status) {
    os::Fields(call.thread, address).put<u32>(status.st_mode & (S_IFMT | 0777), 0, 0);
    os::Fields(call.thread, address + 12)
        .put<i64>(status.st_atime, status.st_mtime, status.st_ctime, status.st_size, block_size);
}

void open_folder(Call& call, const Text& path, Out<u32> descriptor) {
    const auto file = std::make_shared<File>(checked(open(host_path(call, path).c_str(), O_DIRECTORY | O_CLOEXEC)));
    file->folder = fdopendir(file->host);
    require(file->folder, ENOMEM);
    descriptor.put(add_file(call, file));
}

/// Writes the next entry, and returns its status. At the end it writes zeroes.
std::optional<struct stat> put_entry(const Call& call, const File& folder, u32 address) {
    os::Fields fields(call.thread, address);
    fields.put_zeroes(entry_size).at(0);
    const dirent* entry = readdir(folder.folder);
    if (!entry)
        return std::nullopt;
    struct stat status{};
    fstatat(folder.host, entry->d_name, &status, 0);
    const std::size_t length = std::strlen(entry->d_name);
    fields.put<u8>(S_ISDIR(status.st_mode)   ? 1
                   : S_ISREG(status.st_mode) ? 2
                                             : 0,
                   length)
        .put_bytes(entry->d_name, length);
    return status;
}

/// Each row is a status and then an entry.
void read_entries(Call& call, u32 descriptor, u32 address, u32 room, Out<u32> count) {
    constexpr u32 status_size = 52, row_size = status_size + entry_size + 2;
    const File& folder = file_of(call, descriptor, true);
    u32 rows = 0;
    for (; rows < room / row_size; ++rows, address += row_size) {
        const std::optional<struct stat> status = put_entry(call, folder, address + status_size);
        if (!status)
            break;
        put_status(call, address, *status);
    }
    count.put(rows);
}

void set_times(Call& call, const Text& path, u32 address) {
    const utimbuf times{call.thread.memory.load<i64>(address), call.thread.memory.load<i64>(address + 8)};
    checked(utime(host_path(call, path).c_str(), &times));
}

struct statvfs volume_of(const Call& call, const Text& path) {
    struct statvfs volume{};
    checked(statvfs(host_path(call, path).c_str(), &volume));
    return volume;
}

/// A call that takes a path, perhaps a number, and nothing else.
template <class... Values>
auto on_path(int (*host_call)(const char*, Values...)) {
    return [host_call](Call& call, const Text& path, Values... values) {
        checked(host_call(host_path(call, path).c_str(), values...));
    };
}

} // namespace

std::string host_path(const Call& call, const std::string& path) {
    const std::optional<os::Folders>& folders = kernel_of(call.thread).folders;
    return folders ? folders->resolve(AT_FDCWD, path) : path;
}

void add_file_calls(Calls& calls) {
    calls.add(801, "cellFsOpen", open_file);
    calls.add(804, "cellFsClose", close_file<false>);
    for (const bool writing : {false, true}) {
        const std::string name = writing ? "cellFsWrite" : "cellFsRead";
        calls.add(802 + writing, name, [writing](Call& call, u32 descriptor, u32 address, u64 size, u32 result) {
            transfer(call, writing, descriptor, {}, address, size, result);
        });
        calls.add(name + "WithOffset",
                  [writing](Call& call, u32 descriptor, i64 offset, u32 address, u64 size, u32 result) {
                      transfer(call, writing, descriptor, offset, address, size, result);
                  });
    }
    calls.add(818, "cellFsLseek", [](Call& call, u32 descriptor, i64 offset, u32 whence, Out<i64> position) {
        require(whence <= SEEK_END);
        position.put(checked(lseek(file_of(call, descriptor).host, offset, static_cast<int>(whence))));
    });
    const auto flush = [](Call& call, u32 descriptor) { checked(fsync(file_of(call, descriptor).host)); };
    calls.add(819, "cellFsFdatasync", flush);
    calls.add(820, "cellFsFsync", flush);
    calls.add(832, "cellFsFtruncate",
              [](Call& call, u32 descriptor, i64 size) { checked(ftruncate(file_of(call, descriptor).host, size)); });

    calls.add(808, "cellFsStat", [](Call& call, const Text& path, u32 address) {
        struct stat status{};
        checked(stat(host_path(call, path).c_str(), &status));
        put_status(call, address, status);
    });
    calls.add(809, "cellFsFstat", [](Call& call, u32 descriptor, u32 address) {
        struct stat status{};
        checked(fstat(file_of(call, descriptor).host, &status));
        put_status(call, address, status);
    });
    calls.add(821, "cellFsFGetBlockSize", [](Call& call, u32 descriptor, Out<u64> sector, Out<u64> block) {
        file_of(call, descriptor), sector.put(sector_size), block.put(block_size);
    });
    calls.add(822, "cellFsGetBlockSize", [](Call& call, const Text& path, Out<u64> sector, Out<u64> block) {
        volume_of(call, path), sector.put(sector_size), block.put(block_size);
    });
    calls.add(840, [](Call& call, const Text& path, Out<u64> total, Out<u64> free) {
        const struct statvfs volume = volume_of(call, path);
        total.put(volume.f_blocks * volume.f_frsize), free.put(volume.f_bavail * volume.f_frsize);
    });
    calls.add("cellFsGetFreeSize", [](Call& call, const Text& path, Out<u32> block, Out<u64> count) {
        const struct statvfs volume = volume_of(call, path);
        block.put(block_size), count.put(volume.f_bavail * volume.f_frsize / block_size);
    });

    // The host buffers files itself.
    calls.add("cellFsSetIoBuffer cellFsSetIoBufferFromDefaultContainer",
              [](Call& call, u32 descriptor) { file_of(call, descriptor); });
    calls.add("cellFsSetDefaultContainer", [](Call&) {});

    calls.add(805, "cellFsOpendir", open_folder);
    calls.add(806, "cellFsReaddir", [](Call& call, u32 descriptor, u32 address, Out<u64> size) {
        size.put(put_entry(call, file_of(call, descriptor, true), address) ? entry_size : 0);
    });
    calls.add("cellFsGetDirectoryEntries", read_entries);
    calls.add(807, "cellFsClosedir", close_file<true>);
    // On a console, a folder's mode does not keep its maker out.
    calls.add(811, "cellFsMkdir", [](Call& call, const Text& path, u32 mode) {
        checked(mkdir(host_path(call, path).c_str(), (mode & 0777) | S_IRWXU));
    });
    calls.add(813, "cellFsRmdir", on_path(rmdir));
    calls.add(814, "cellFsUnlink", on_path(unlink));
    calls.add(816, "cellFsAccess", on_path(access));
    calls.add(831, "cellFsTruncate", on_path(truncate));
    calls.add(834, "cellFsChmod", [](Call& call, const Text& path, u32 mode) {
        checked(chmod(host_path(call, path).c_str(), mode & 0777));
    });
    calls.add(815, "cellFsUtime", set_times);
    calls.add(810, "cellFsLink", [](Call& call, const Text& from, const Text& to) {
        checked(link(host_path(call, from).c_str(), host_path(call, to).c_str()));
    });
    // It does not replace a file.
    calls.add(812, "cellFsRename", [](Call& call, const Text& from, const Text& to) {
        checked(renameat2(AT_FDCWD, host_path(call, from).c_str(), AT_FDCWD, host_path(call, to).c_str(),
                          RENAME_NOREPLACE));
    });
}

} // namespace cellar::lv2
