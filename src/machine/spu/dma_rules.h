// The memory flow controller's commands, and the rules that the hardware enforces on them.
#pragma once

#include "isa/vector.h"

#include <cellar/spe.h>

#include <string>

namespace cellar::spu::dma {

enum Opcode : u8 {
    put = 0x20,
    get = 0x40,
    zero_range = 0x89,
    send_signal = 0xa0,
    putlluc = 0xb0,
    putllc = 0xb4,
    putqlluc = 0xb8,
    barrier = 0xc0,
    eieio = 0xc8,
    sync = 0xcc,
    getllar = 0xd0,
};

/// Modifiers of put and get.
inline constexpr u32 barrier_bit = 1;
inline constexpr u32 fence_bit = 2;
inline constexpr u32 list_bit = 4;

inline constexpr u32 largest = 16384;
inline constexpr u32 list_element_size = 8;

/// At 25.6 GB/s a 128-byte line takes 16 cycles of a link, and so does any part of one. With the latency, one line
/// arrives from memory in 93 ns.
inline constexpr i64 cycles_a_line = 16;
inline constexpr i64 memory_latency = 280;
inline constexpr i64 local_latency = 180;

enum class Family : u8 { invalid, single, list, atomic, queued_atomic, ordering, cache };

extern const std::array<Family, 256> families;
inline Family family(u32 opcode) { return opcode < families.size() ? families[opcode] : Family::invalid; }
inline bool is_get(u32 opcode) { return (opcode & 0xf0) == get || opcode == getllar; }
/// Whether the command waits for earlier ones with its tag, and whether later ones then wait too.
bool waits_for_tag(u32 opcode);
bool holds_back_tag(u32 opcode);

/// Such as "get of 128 bytes from 0x1000 to local store 0x80".
std::string describe(const Dma& dma);

/// Both throw the guest's fault. The first is for a command as issued, the second for a transfer or list element.
void check_command(const Dma& dma);
void check_transfer(const Dma& dma);

} // namespace cellar::spu::dma
