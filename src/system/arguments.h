// Where variable arguments come from. Each has a quadword to itself, and lies at its start.
#pragma once

#include "system/conversion.h"
#include "system/local_store.h"

namespace cellar::system {

/// Consecutive quadwords, as lv2's printf passes them.
inline NextArgument quadwords_at(const LocalStore& memory, std::uint64_t next) {
    return [&memory, next](unsigned size) mutable {
        next += 16;
        return memory.integer(next - 16, size);
    };
}

/// The SPU's va_list is two pointers, a quadword each: the next argument, and the caller's stack frame. Arguments that
/// came in registers are saved just below that frame; the rest lie above its back chain and link register.
inline NextArgument va_list_at(const LocalStore& memory, std::uint32_t address) {
    return [&memory, next = std::uint64_t{memory.word(address)},
            frame = memory.word(address + 16)](unsigned size) mutable {
        next += next == frame ? 48 : 16;
        return memory.integer(next - 16, size);
    };
}

} // namespace cellar::system
