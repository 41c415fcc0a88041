#include "system/linux/kernel.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/shm.h>

#include <filesystem>

namespace cellar::os {
namespace {

namespace page = machine::page;

constexpr u8 any_access = PROT_READ | PROT_WRITE | PROT_EXEC;

i64 map(Thread& thread, u64 address, u64 size, int protection, int flags, int file, u64 offset) {
    AddressSpace::Request request{.address = address,
                                  .size = size,
                                  .access = static_cast<u8>(protection & any_access),
                                  .fixed = (flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) != 0,
                                  .shared = (flags & MAP_SHARED) != 0};
    if (!(flags & (MAP_SHARED | MAP_PRIVATE)))
        return -EINVAL;
    if ((flags & MAP_FIXED_NOREPLACE) && !thread.memory.is_free(address, size))
        return -EEXIST;
    if (!(flags & MAP_ANONYMOUS)) {
        if (file < 0)
            return -EBADF;
        std::error_code ignored;
        request.file = file;
        request.offset = offset;
        request.name = std::filesystem::read_symlink(fmt::format("/proc/self/fd/{}", file), ignored);
    }
    return thread.memory.map(request);
}

i64 remap(Thread& thread, u64 address, u64 size, u64 new_size, int flags) {
    if (flags & ~MREMAP_MAYMOVE)
        return -EINVAL;
    return thread.memory.resize(address, size, new_size, flags);
}

/// Where mapped pages lie in the host's memory.
u8* host_pages(const Thread& thread, u64 address, u64 size) {
    const machine::Window& window = thread.memory.window();
    if (window.first_without(page::mapped, address, size))
        throw Failure{ENOMEM};
    return window.space.memory + static_cast<u32>(address);
}

/// Only dropping pages changes what a program sees.
i64 advise(Thread& thread, u64 address, u64 size, int advice) {
    u8* pages = host_pages(thread, address, size);
    if (advice != MADV_DONTNEED)
        return 0;
    if (thread.memory.window().entry(address) & page::executable)
        ++thread.core.space->code_changes;
    return from_host(madvise(pages, size, advice));
}

/// Cell programs ask for huge pages to spare the SPEs' translation buffers, and the host may have none.
i64 get_segment(Thread& /*thread*/, int key, u64 size, int flags) {
    return from_host(shmget(key, size, flags & ~SHM_HUGETLB));
}

i64 attach_segment(Thread& thread, int id, u64 address, int flags) {
    shmid_ds status{};
    checked(shmctl(id, IPC_STAT, &status));
    void* pages = shmat(id, nullptr, flags & SHM_RDONLY);
    if (pages == MAP_FAILED)
        throw Failure{errno};
    try {
        return thread.memory.map({.address = flags & SHM_RND ? address & -u64{ppu::page_size} : address,
                                  .size = status.shm_segsz,
                                  .access = static_cast<u8>(flags & SHM_RDONLY ? PROT_READ : PROT_READ | PROT_WRITE),
                                  .fixed = address != 0,
                                  .shared = true,
                                  .name = "[segment]",
                                  .adopted = pages});
    } catch (const Failure&) {
        shmdt(pages);
        throw;
    }
}

void detach_segment(Thread& thread, u64 address) {
    const auto found = thread.memory.region_at(address);
    if (!found || found->first != address || found->second.name != "[segment]")
        throw Failure{EINVAL};
    thread.memory.unmap(address, found->second.end - address);
}

i64 control_segment(Thread& thread, int id, int command, u64 address) {
    constexpr int new_layout = 0x100, permissions_size = 48;
    command &= ~new_layout;
    if (command != IPC_STAT && command != IPC_RMID && command != SHM_LOCK && command != SHM_UNLOCK)
        return -EINVAL;
    shmid_ds status{};
    checked(shmctl(id, command, &status));
    if (const ipc_perm& owner = status.shm_perm; command == IPC_STAT)
        Fields(thread, address)
            .put<u32>(owner.__key, owner.uid, owner.gid, owner.cuid, owner.cgid, owner.mode, owner.__seq)
            .at(permissions_size)
            .put<i64>(status.shm_atime, status.shm_dtime, status.shm_ctime)
            .put_zeroes(thread.wide() ? 0 : 4)
            .put_words(status.shm_segsz)
            .put<i32>(status.shm_cpid, status.shm_lpid)
            .put_words(status.shm_nattch);
    return 0;
}

/// The one entrance that System V's calls had on PowerPC until 2019.
i64 ipc(Thread& thread, u32 call, int first, u64 second, u64 third, u64 pointer) {
    enum : u16 { attach = 21, detach, get, control };
    switch (call & 0xffff) {
    case attach:
        thread.store_word(third, attach_segment(thread, first, pointer, static_cast<int>(second)));
        return 0;
    case detach:
        detach_segment(thread, pointer);
        return 0;
    case get:
        return get_segment(thread, first, second, static_cast<int>(third));
    case control:
        return control_segment(thread, first, static_cast<int>(second), pointer);
    default:
        thread.process.warn("System V's semaphores and message queues are not supported, and fail with ENOSYS");
        return -ENOSYS;
    }
}

} // namespace

void add_memory_calls(Calls& calls) {
    calls.add("brk", [](Thread& thread, u64 address) { return thread.memory.set_break(address); });
    calls.add("mmap", map);
    calls.add("mmap2", [](Thread& thread, u64 address, u64 size, int protection, int flags, int file, u64 pages) {
        return map(thread, address, size, protection, flags, file, pages * ppu::page_size);
    });
    calls.add("munmap", [](Thread& thread, u64 address, u64 size) { thread.memory.unmap(address, size); });
    calls.add("mprotect", [](Thread& thread, u64 address, u64 size, int protection) {
        thread.memory.protect(address, size, protection & any_access);
    });
    calls.add("mremap", remap);
    calls.add("madvise", advise);
    calls.add("msync", [](Thread& thread, u64 address, u64 size, int flags) {
        return from_host(msync(host_pages(thread, address, size), size, flags));
    });
    // Where pages lie changes nothing but speed.
    calls.add("mlock munlock mbind", [](Thread& thread, u64 address, u64 size) { host_pages(thread, address, size); });
    calls.add("mlockall munlockall set_mempolicy", [](Thread&) {});

    calls.add("shmget", get_segment);
    calls.add("shmat", attach_segment);
    calls.add("shmdt", detach_segment);
    calls.add("shmctl", control_segment);
    calls.add("ipc", ipc);
}

} // namespace cellar::os
