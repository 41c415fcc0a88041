// The address space that DMA reaches: a PPE program's memory if there is one, a few mapped ranges, and nothing else of
// the host.
#pragma once

#include "machine/window.h"

#include <map>
#include <memory>
#include <shared_mutex>
#include <span>

namespace cellar::machine {

/// A range that is not plain memory. Both functions throw Error for an access that it does not support.
class Device {
public:
    virtual void read(u64 offset, std::span<u8> into) = 0;
    virtual void write(u64 offset, std::span<const u8> from) = 0;

protected:
    ~Device() = default;
};

class MainMemory {
public:
    struct Mapping {
        u64 size = 0;
        const u8* readable = nullptr;
        u8* writable = nullptr;
        Device* device = nullptr;
        std::shared_ptr<engine::Pages> owned;
    };

    /// Makes the addresses below ppu::device_base those of a PPE program. The first call comes before any core runs.
    Window& open_window();

    void map(u64 address, Mapping mapping);
    std::span<u8> allocate(u64 address, u64 size);
    void unmap(u64 address);

    /// Both throw Error, and move nothing, unless the whole range allows it.
    void read(u64 address, std::span<u8> into) const;
    void write(u64 address, std::span<const u8> from) const;
    /// Replaces 4 or 8 aligned bytes if they are as expected, atomically even against the host's own atomics.
    bool exchange(u64 address, std::span<const u8> expected, std::span<const u8> desired) const;
    /// Whether the address lies in a device, and so its data does not pass through the memory controller.
    bool is_device(u64 address) const;

private:
    using Mappings = std::map<u64, Mapping>;
    Mappings::const_iterator find(u64 address) const;
    template <class Move>
    void for_each_piece(u64 address, u64 size, bool writing, Move move) const;
    [[noreturn]] void throw_unmapped(u64 address) const;
    bool in_window(u64 address) const { return window_ && address < ppu::device_base; }
    [[noreturn]] void throw_failure(u64 address, u64 size, bool writing) const;

    std::unique_ptr<Window> window_;
    mutable std::shared_mutex mutex_;
    Mappings mappings_;
};

} // namespace cellar::machine
