// How running code reaches memory, and whatever else lies beyond the registers. Both engines use this.
#pragma once

#include "engine/ppu/core.h"
#include "isa/ppu/execute.h"

namespace cellar::ppu {

/// The switches for code generation.
namespace variant {
inline constexpr u32 wide = 1;
/// For a thread that has ever enabled a float exception that withholds results.
inline constexpr u32 heeds_enables = 2;
} // namespace variant

/// Compiled code can refer to nothing outside itself, so the slow ways are pointers. One that fails does not return.
struct Link {
    /// Of the latest instruction that might fault.
    volatile u32 pc;
    alignas(16) std::array<u8, 16> buffer;
    FloatUnit floats;

    void (*reach_device)(Link& link, u64 address, u32 size, bool writing);
    u64 (*reserve)(Link& link, u64 address, u32 size);
    bool (*store_if_reserved)(Link& link, u64 address, u32 size, u64 bytes);
    u64 (*time_base)(Link& link);
};

template <class T>
struct [[gnu::packed, gnu::may_alias]] Loose {
    T value;
};

/// Its callers then need not give up their registers for a way that they hardly ever take.
[[gnu::noinline, gnu::cold, clang::preserve_all]] inline void reach_device(Link& link, u64 address, u32 size,
                                                                           bool writing) {
    link.reach_device(link, address, size, writing);
}

// Accesses are volatile, as other cores may be looking. The host keeps at least the order that the PPU does, and a race
// between them is the guest's business.

template <class T, bool checked>
CELLAR_OPAQUE T read_memory(Link& link, u8* memory, u64 address) {
    if (checked && address >= device_base) [[unlikely]] {
        reach_device(link, address, sizeof(T), false);
        return load_as<T>(link.buffer.data());
    }
    return reinterpret_cast<const volatile Loose<T>*>(memory + (checked ? address : static_cast<u32>(address)))->value;
}

template <class T, bool checked>
CELLAR_OPAQUE void write_memory(Link& link, u8* memory, u64 address, T value) {
    if (checked && address >= device_base) [[unlikely]] {
        store_as(link.buffer.data(), value);
        return reach_device(link, address, sizeof(T), true);
    }
    reinterpret_cast<volatile Loose<T>*>(memory + (checked ? address : static_cast<u32>(address)))->value = value;
}

/// What meanings ask of their core, as far as the engines do it alike.
struct Linked {
    State& registers;
    Link& link;
    u8* memory;
    u32 address;
    bool is_wide;

    State& state() const { return registers; }
    u32 pc() const { return address; }
    bool wide() const { return is_wide; }
    FloatUnit& floats() const { return link.floats; }
    u64 time_base() const { return link.time_base(link); }

    u64 reserve(u64 at, u32 size) const {
        link.pc = address;
        return link.reserve(link, at, size);
    }
    bool store_if_reserved(u64 at, u32 size, u64 bytes) const {
        link.pc = address;
        return link.store_if_reserved(link, at, size, bytes);
    }

    void change_unit(Unit unit) const {
        link.floats.change(link.floats, unit, unit == Unit::vector ? registers.non_java : registers.partial_fpscr);
    }
    /// A target beyond the window becomes one that cannot be fetched.
    u32 within_window(u64 target) const { return is_wide ? std::min(target, window_size - 4) : target; }
};

} // namespace cellar::ppu
