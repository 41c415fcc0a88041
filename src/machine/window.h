// The memory of a PPE program: 4 GiB of the host's addresses, protected as the guest's pages are.
#pragma once

#include "engine/pages.h"
#include "engine/ppu/core.h"

#include <string>

namespace cellar::machine {

/// The bits of a page's entry. The first three are those of mmap.
namespace page {
inline constexpr u8 readable = 1, writable = 2, executable = 4, mapped = 8;
} // namespace page

class Window {
public:
    /// Throws Error if the host has no room.
    Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    ppu::Space space;

    // These take whole pages below ppu::device_base, and one caller at a time. They return 0 or the host's errno.

    /// Replaces what was there with zeroes, or with part of a file if `file` is not negative.
    int map(u32 address, u32 size, u8 access, bool shared = false, int file = -1, i64 offset = 0);
    /// Moves a mapping of the host's here.
    int adopt(u32 address, u32 size, u8 access, void* mapping);
    /// A second view of a shared mapping, of any size, somewhere in the host's memory. Null if that fails.
    void* duplicate(u32 address, u32 size) const;
    int protect(u32 address, u32 size, u8 access);
    void unmap(u32 address, u32 size);

    // Any thread may call the rest, with any address. A page that vanishes meanwhile makes them fail, not crash.

    u8 entry(u64 address) const {
        return address < ppu::device_base ? pages_[address / ppu::page_size].load(std::memory_order_relaxed) : 0;
    }
    /// The first address of the range whose page lacks that bit.
    std::optional<u64> first_without(u8 bit, u64 address, u64 size) const;
    bool read(u64 address, std::span<u8> into) const;
    bool write(u64 address, std::span<const u8> from) const;
    /// Atomically replaces 4 or 8 aligned bytes if they are as expected. Gives nothing for a bad address.
    std::optional<bool> exchange(u64 address, std::span<const u8> expected, std::span<const u8> desired) const;
    /// Why such an access has failed, and the usual cure.
    std::string explain_failure(u64 address, u64 size, bool writing) const;

private:
    void set_entries(u32 address, u32 size, u8 entry);

    engine::SparseArray<std::atomic<u8>> pages_{ppu::window_size / ppu::page_size + 1};
};

} // namespace cellar::machine
