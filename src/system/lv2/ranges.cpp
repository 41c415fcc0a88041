#include "system/lv2/ranges.h"

namespace cellar::lv2 {

void Ranges::add_gap(u32 address, u32 length) {
    if (length == 0)
        return;
    gaps_.emplace(address, length);
    gaps_by_length_.emplace(length, address);
}

void Ranges::remove_gap(u32 address) { gaps_by_length_.erase({gaps_.extract(address).mapped(), address}); }

std::optional<u32> Ranges::take(u64 length, u32 alignment) {
    if (length > size)
        return std::nullopt;
    // Small gaps that the alignment spoils may be many, so after a few comes one that is sure to do.
    auto gap = gaps_by_length_.lower_bound({length, 0});
    for (unsigned tries = 1; gap != gaps_by_length_.end(); ++tries) {
        const u64 address = (u64{gap->second} + alignment - 1) & -u64{alignment};
        if (address + length <= u64{gap->second} + gap->first && take_at(address, length))
            return address;
        const auto sure = tries == 8 ? gaps_by_length_.lower_bound({length + alignment, 0}) : gaps_by_length_.end();
        gap = sure != gaps_by_length_.end() ? sure : std::next(gap);
    }
    return std::nullopt;
}

bool Ranges::take_at(u32 address, u32 length) {
    const auto after = gaps_.upper_bound(address);
    if (after == gaps_.begin() || length == 0)
        return false;
    const auto [first, room] = *std::prev(after);
    if (u64{address} + length > u64{first} + room)
        return false;
    remove_gap(first);
    add_gap(first, address - first);
    add_gap(address + length, first + room - address - length);
    taken_.emplace(address, length);
    return true;
}

u32 Ranges::give_back(u32 address) {
    const auto piece = taken_.extract(address);
    if (!piece)
        return 0;
    u32 end = address + piece.mapped();
    if (const auto next = gaps_.find(end); next != gaps_.end())
        remove_gap(std::exchange(end, end + next->second));
    if (auto before = gaps_.lower_bound(address); before != gaps_.begin()) {
        if (--before; before->first + before->second == address)
            remove_gap(address = before->first);
    }
    add_gap(address, end - address);
    return piece.mapped();
}

} // namespace cellar::lv2
