#pragma once

#include "isa/vector.h"

#include <map>
#include <optional>
#include <set>
#include <utility>

namespace cellar::lv2 {

/// Hands out pieces of one range of addresses, each from the smallest gap that fits.
class Ranges {
public:
    Ranges(u32 first, u32 length) : start(first), size(length) { add_gap(first, length); }

    const u32 start;
    const u32 size;

    /// `alignment` is a power of two.
    std::optional<u32> take(u64 length, u32 alignment);
    bool take_at(u32 address, u32 length);
    /// Returns the length of the piece that starts there, or 0 if none does.
    u32 give_back(u32 address);
    bool unused() const { return taken_.empty(); }

private:
    void add_gap(u32 address, u32 length);
    void remove_gap(u32 address);

    /// Lengths, by address.
    std::map<u32, u32> taken_, gaps_;
    std::set<std::pair<u32, u32>> gaps_by_length_;
};

} // namespace cellar::lv2
