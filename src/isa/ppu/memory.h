// Meanings of loads and stores. The core moves bytes as they lie in memory, and these put them in order.
#pragma once

#include "isa/ppu/control.h"
#include "isa/ppu/permute.h"

namespace cellar::ppu::meaning {

inline constexpr u64 cache_line = 128;

template <class T>
T swapped(T x) {
    return sizeof x == 1 ? x : static_cast<T>(__builtin_bswap64(x) >> (64 - 8 * sizeof x));
}

template <class T>
u64 load_reversed(auto& core, u64 address) {
    return core.template read<T>(address);
}
template <class T>
void store_reversed(auto& core, u64 value, u64 address) {
    core.write(address, static_cast<T>(value));
}
template <class T>
u64 load(auto& core, u64 address) {
    return static_cast<T>(swapped(core.template read<std::make_unsigned_t<T>>(address)));
}
template <class T>
void store(auto& core, u64 value, u64 address) {
    core.write(address, swapped(static_cast<T>(value)));
}

inline void lmw(auto& core, u64 first, u64 address) {
    unrolled<32>([&](u32 n) {
        if (n >= first)
            core.state().gpr[n] = load<u32>(core, address + 4 * (n - first));
    });
}
inline void stmw(auto& core, u64 first, u64 address) {
    unrolled<32>([&](u32 n) {
        if (n >= first)
            store<u32>(core, core.state().gpr[n], address + 4 * (n - first));
    });
}

/// A string fills the low words of consecutive registers.
inline void load_string(auto& core, u64 first, u64 address, u64 size) {
    for (u64 n = 0; n < size; ++n) {
        u64& word = core.state().gpr[(first + n / 4) % 32];
        word = (n % 4 ? word : 0) | load<u8>(core, address + n) << (24 - n % 4 * 8);
    }
}
inline void store_string(auto& core, u64 first, u64 address, u64 size) {
    for (u64 n = 0; n < size; ++n)
        store<u8>(core, core.state().gpr[(first + n / 4) % 32] >> (24 - n % 4 * 8), address + n);
}
inline void lswi(auto& core, u64 first, u64 address, u64 size) { load_string(core, first, address, size ? size : 32); }
inline void stswi(auto& core, u64 first, u64 address, u64 size) {
    store_string(core, first, address, size ? size : 32);
}
inline void lswx(auto& core, u64 first, u64 address) { load_string(core, first, address, core.state().byte_count); }
inline void stswx(auto& core, u64 first, u64 address) { store_string(core, first, address, core.state().byte_count); }

template <class T>
u64 reserve(auto& core, u64 address) {
    return swapped(static_cast<T>(core.reserve(address, sizeof(T))));
}
template <class T>
void store_if_reserved(auto& core, u64 value, u64 address) {
    const bool stored = core.store_if_reserved(address, sizeof(T), swapped(static_cast<T>(value)));
    set_condition(core.state(), 0, false, false, stored, core.state().so);
}

/// The host already keeps every order that `lwsync` and `eieio` ask for.
inline void sync(auto& /*core*/, u64 weight) {
    if ((weight & 3) != 1)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
inline void dcbz(auto& core, u64 address) {
    unrolled<cache_line / 16>([&](u32 n) { core.write((address & -cache_line) + 16 * n, U8{}); });
}
inline void icbi(auto& core, u64 /*address*/) { core.code_changed(); }

/// The PPU loads the whole quadword for a single element, too.
inline U8 lvx(auto& core, u64 address) { return reverse(core.template read<U8>(address & ~u64{15})); }
inline void stvx(auto& core, U8 value, u64 address) { core.write(address & ~u64{15}, reverse(value)); }

template <class V>
void store_element(auto& core, V value, u64 address) {
    constexpr u64 size = sizeof(Lane<V>);
    store<Lane<V>>(core, value[(15 - address % 16) / size], address & -size);
}

inline U8 lvsl(u64 address) { return bytes(15 + address % 16) - byte_numbers; }
inline U8 lvsr(u64 address) { return bytes(31 - address % 16) - byte_numbers; }

/// These four move the bytes from an address to the end of its quadword, or those before it.
inline U8 lvlx(auto& core, u64 address) { return bytes_left(lvx(core, address), address % 16); }
inline U8 lvrx(auto& core, u64 address) {
    return address % 16 ? bytes_right(lvx(core, address), 16 - address % 16) : U8{};
}
inline void stvlx(auto& core, U8 value, u64 address) {
    if (address % 16 == 0)
        return stvx(core, value, address);
    for (u64 n = 0; n < 16 - address % 16; ++n)
        core.write(address + n, u8{value[15 - n]});
}
inline void stvrx(auto& core, U8 value, u64 address) {
    for (u64 n = 0; n < address % 16; ++n)
        core.write(address - 1 - n, u8{value[n]});
}

} // namespace cellar::ppu::meaning
