// The memory of a Linux process: what is mapped where, and checked access through the guest's pointers.
#pragma once

#include "machine/main_memory.h"
#include "system/failure.h"

#include <algorithm>
#include <concepts>
#include <mutex>
#include <string>
#include <vector>

namespace cellar::os {

/// Thrown while a system call is served, it makes the call fail with that errno.
using system::checked;
using system::Failure;

/// Between the host's byte order and the guest's, in either direction.
template <std::integral T>
T big_endian(T value) {
    auto bytes = std::bit_cast<std::array<u8, sizeof(T)>>(value);
    std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

inline u64 whole_pages(u64 size) { return (size + ppu::page_size - 1) & -u64{ppu::page_size}; }

/// Any thread may call anything here. A function that cannot do as asked throws Failure: EFAULT for a bad pointer.
class AddressSpace {
public:
    explicit AddressSpace(machine::MainMemory& memory) : memory_(memory), window_(memory.open_window()) {}

    // These reach devices as well as memory. Like the PPE's plain stores, they do not tell holders of reservations.

    void read(u64 address, std::span<u8> into) const;
    void write(u64 address, std::span<const u8> from) const;
    template <std::integral T>
    T load(u64 address) const {
        std::array<u8, sizeof(T)> bytes;
        read(address, bytes);
        return big_endian(std::bit_cast<T>(bytes));
    }
    template <std::integral T>
    void store(u64 address, T value) const {
        write(address, std::bit_cast<std::array<u8, sizeof(T)>>(big_endian(value)));
    }
    /// Up to a zero byte; ENAMETOOLONG if there is none in `longest` bytes.
    std::string string(u64 address, std::size_t longest = 4096) const;

    /// A range of the guest's as the host can address it: the memory itself, or a copy if it lies in a device. Another
    /// guest thread may unmap it at any time, so give it to the host's system calls, which then fail, and use `read`
    /// and `write` otherwise.
    class Buffer {
    public:
        std::span<u8> bytes() { return copy_.empty() ? direct_ : copy_; }
        /// To be called when the first `size` bytes have been written.
        void commit(std::size_t size) const;

    private:
        friend AddressSpace;
        const AddressSpace* space_ = nullptr;
        u64 address_ = 0;
        std::span<u8> direct_;
        std::vector<u8> copy_;
    };
    Buffer for_reading(u64 address, u64 size) const;
    Buffer for_writing(u64 address, u64 size) const;

    /// Gives a device a free range at or above ppu::device_base, where the PPE and DMA both reach it. The address is a
    /// multiple of 64 KiB, and of the size if that is a power of two. An Error that the device throws is the guest's
    /// fault, with the signal in its exit status. A device must not map or unmap devices while it is accessed.
    u32 map_device(machine::Device& device, u32 size);
    /// Returns once no access is under way.
    void unmap_device(u32 address);

    // Ordinary memory, in whole pages. `access` holds mmap's PROT_ bits.

    struct Region {
        u32 end = 0;
        /// A file's path, a name in brackets, or nothing.
        std::string name;
        u64 offset = 0;
        bool shared = false;
    };
    struct Request {
        /// A wish, unless `fixed`.
        u64 address = 0;
        u64 size = 0;
        u8 access = machine::page::readable | machine::page::writable;
        bool fixed = false;
        bool shared = false;
        int file = -1;
        u64 offset = 0;
        std::string name;
        /// A mapping of the host's, to be moved into the guest's memory.
        void* adopted = nullptr;
    };
    u32 map(const Request& request);
    void unmap(u64 address, u64 size);
    void protect(u64 address, u64 size, u8 access);
    u32 resize(u64 address, u64 size, u64 new_size, bool may_move);
    /// Moves the end of the heap if it can, and returns where that now is. The first call says where the heap starts.
    u32 set_break(u64 address);
    bool is_free(u64 address, u64 size) const;
    /// By their first addresses.
    std::map<u32, Region> regions() const;
    std::optional<std::pair<u32, Region>> region_at(u64 address) const;

    machine::Window& window() const { return window_; }

private:
    Buffer buffer(u64 address, u64 size, u8 access) const;
    u32 find_room(u64 size) const;
    void forget(u32 address, u32 end);

    machine::MainMemory& memory_;
    machine::Window& window_;
    mutable std::recursive_mutex mutex_;
    std::map<u32, Region> regions_;
    u32 heap_start_ = 0;
    u32 break_ = 0;
    std::mutex devices_mutex_;
    /// Addresses and sizes.
    std::map<u32, u32> devices_;
};

} // namespace cellar::os
