// Names in folders, and the status of files.
#include "system/linux/kernel.h"
#include "system/linux/paths.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statfs.h>

#include <climits>

namespace cellar::os {
namespace {

/// A 32-bit C library fails with EOVERFLOW on a number that does not fit.
u64 inode_for(const Thread& thread, u64 inode) { return thread.wide() ? inode : static_cast<u32>(inode ^ inode >> 32); }

/// The same goes for places in a folder, which are hashes of 64 bits on some file systems.
i64 place_for(const Thread& thread, i64 place) {
    if (thread.wide())
        return place;
    Kernel& kernel = kernel_of(thread);
    const std::lock_guard lock(kernel.mutex);
    const auto [found, is_new] = kernel.folder_place_numbers.try_emplace(place, kernel.folder_places.size() + 1);
    if (is_new)
        kernel.folder_places.push_back(place);
    return found->second;
}

/// A 64-bit program's struct stat, or a 32-bit one's struct stat64.
void put_status(Thread& thread, int folder, const Path& path, u64 address, int flags) {
    struct stat host{};
    checked(fstatat(folder, path.c_str(), &host, flags));
    Fields fields(thread, address);
    fields.put<u64>(host.st_dev, inode_for(thread, host.st_ino));
    if (thread.wide())
        fields.put<u64>(host.st_nlink).put<u32>(host.st_mode, host.st_uid, host.st_gid).put<u64>(host.st_rdev);
    else
        fields.put<u32>(host.st_mode, host.st_nlink, host.st_uid, host.st_gid).put<u64>(host.st_rdev, 0);
    fields.put<i64>(host.st_size).put_words(host.st_blksize).put<i64>(host.st_blocks);
    for (const timespec& time : {host.st_atim, host.st_mtim, host.st_ctim})
        fields.put_words(time.tv_sec, time.tv_nsec);
}

void put_extended_status(Thread& thread, int folder, const Path& path, int flags, u32 mask, u64 address) {
    struct statx host{};
    checked(statx(folder, path.c_str(), flags, mask, &host));
    Fields fields(thread, address);
    fields.put_zeroes(sizeof host).at(0).put<u32>(host.stx_mask & (STATX_BASIC_STATS | STATX_BTIME), host.stx_blksize);
    fields.put<u64>(host.stx_attributes).put<u32>(host.stx_nlink, host.stx_uid, host.stx_gid).put<u16>(host.stx_mode);
    fields.put<u64>(inode_for(thread, host.stx_ino), host.stx_size, host.stx_blocks, host.stx_attributes_mask);
    for (const statx_timestamp& time : {host.stx_atime, host.stx_btime, host.stx_ctime, host.stx_mtime})
        fields.put<i64>(time.tv_sec).put<u32>(time.tv_nsec, 0);
    fields.put<u32>(host.stx_rdev_major, host.stx_rdev_minor, host.stx_dev_major, host.stx_dev_minor);
}

/// `file` is a path or a descriptor. In the large form, counts have 64 bits in both widths.
template <class File>
void put_system_status(Thread& thread, const File& file, u64 address, bool large) {
    struct statfs host{};
    if constexpr (std::same_as<File, int>)
        checked(fstatfs(file, &host));
    else
        checked(statfs(file.c_str(), &host));
    Fields fields(thread, address);
    fields.put_words(host.f_type, host.f_bsize);
    for (const u64 count : {host.f_blocks, host.f_bfree, host.f_bavail, host.f_files, host.f_ffree})
        large || thread.wide() ? fields.put<u64>(count) : fields.put<u32>(std::min<u64>(count, UINT32_MAX));
    fields.put<i32>(host.f_fsid.__val[0], host.f_fsid.__val[1]).put_words(host.f_namelen, host.f_frsize, host.f_flags);
}

template <class File>
void add_system_status(Calls& calls, const std::string& name) {
    calls.add(name,
              [](Thread& thread, const File& file, u64 address) { put_system_status(thread, file, address, false); });
    calls.add(name + "64", [](Thread& thread, const File& file, u64, u64 address) {
        put_system_status(thread, file, address, true);
    });
}

/// Each entry keeps the host's length. The old form has longs for its numbers, and its type in its last byte.
template <bool old>
i64 list_folder(Thread& thread, int folder, u64 address, u32 size) {
    constexpr u32 largest_batch = 1 << 16;
    std::vector<u8> host(std::min(size, largest_batch));
    const i64 filled = checked(getdents64(folder, host.data(), host.size()));
    for (i64 at = 0, length = 0; at < filled; at += length) {
        const u8* entry = &host[at];
        length = load_as<u16>(entry + offsetof(dirent64, d_reclen));
        const u64 inode = inode_for(thread, load_as<u64>(entry + offsetof(dirent64, d_ino)));
        const i64 place = place_for(thread, load_as<i64>(entry + offsetof(dirent64, d_off)));
        const u8 type = entry[offsetof(dirent64, d_type)];
        const auto* name = reinterpret_cast<const char*>(entry + offsetof(dirent64, d_name));
        Fields fields(thread, address + at);
        if (old)
            fields.put_words(inode, place)
                .put<u16>(length)
                .put_bytes(name, std::strlen(name) + 1)
                .at(length - 1)
                .put<u8>(type);
        else
            fields.put<u64>(inode, place).put<u16>(length).put<u8>(type).put_bytes(name, std::strlen(name) + 1);
    }
    return filled;
}

i64 read_link(Thread& thread, int folder, const Path& path, u64 address, u32 size) {
    std::string target(PATH_MAX, 0);
    if (names_own_executable(path))
        target = kernel_of(thread).executable;
    else
        target.resize(checked(readlinkat(folder, path.c_str(), target.data(), target.size())));
    size = std::min<u64>(size, target.size());
    Fields(thread, address).put_bytes(target.data(), size);
    return size ? i64{size} : -EINVAL;
}

i64 working_folder(Thread& thread, u64 address, u64 size) {
    std::error_code error;
    std::string path = std::filesystem::current_path(error);
    if (const std::optional<Folders>& folders = kernel_of(thread).folders)
        path = folders->name_of(path).value_or("/");
    if (error || path.size() >= size)
        return error ? -error.value() : -ERANGE;
    Fields(thread, address).put_bytes(path.c_str(), path.size() + 1);
    return std::ssize(path) + 1;
}

} // namespace

void add_folder_calls(Calls& calls) {
    // A 32-bit program's plain stat has been out of use since before the Cell.
    const bool wide = calls.wide;
    calls.add("newfstatat fstatat64", put_status);
    calls.add(wide ? "stat" : "stat64",
              [](Thread& thread, const Path& path, u64 address) { put_status(thread, AT_FDCWD, path, address, 0); });
    calls.add(wide ? "lstat" : "lstat64", [](Thread& thread, const Path& path, u64 address) {
        put_status(thread, AT_FDCWD, path, address, AT_SYMLINK_NOFOLLOW);
    });
    calls.add(wide ? "fstat" : "fstat64",
              [](Thread& thread, int file, u64 address) { put_status(thread, file, "", address, AT_EMPTY_PATH); });
    calls.add("statx", put_extended_status);
    add_system_status<Path>(calls, "statfs");
    add_system_status<int>(calls, "fstatfs");
    calls.forward<Path, int>("access", SYS_access);
    calls.forward<int, Path, int>("faccessat", SYS_faccessat);
    calls.forward<int, Path, int, int>("faccessat2", SYS_faccessat2);

    calls.add("getdents", list_folder<true>);
    calls.add("getdents64", list_folder<false>);
    calls.add("readlinkat", read_link);
    calls.add("readlink", [](Thread& thread, const Path& path, u64 address, u32 size) {
        return read_link(thread, AT_FDCWD, path, address, size);
    });
    calls.add("getcwd", working_folder);
    calls.forward<Path>("chdir", SYS_chdir);
    calls.forward<int>("fchdir", SYS_fchdir);

    calls.forward<Path, u32>("mkdir", SYS_mkdir);
    calls.forward<int, Path, u32>("mkdirat", SYS_mkdirat);
    calls.forward<Path, u32, u32>("mknod", SYS_mknod);
    calls.forward<int, Path, u32, u32>("mknodat", SYS_mknodat);
    calls.forward<Path>("rmdir", SYS_rmdir);
    calls.forward<Path>("unlink", SYS_unlink);
    calls.forward<int, Path, int>("unlinkat", SYS_unlinkat);
    calls.forward<Path, Path>("rename", SYS_rename);
    calls.forward<int, Path, int, Path>("renameat", SYS_renameat);
    calls.forward<int, Path, int, Path, u32>("renameat2", SYS_renameat2);
    calls.forward<Path, Path>("link", SYS_link);
    calls.forward<int, Path, int, Path, int>("linkat", SYS_linkat);
    calls.forward<Path, Path>("symlink", SYS_symlink);
    calls.forward<Path, int, Path>("symlinkat", SYS_symlinkat);
}

} // namespace cellar::os
