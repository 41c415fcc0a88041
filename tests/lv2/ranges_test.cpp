// The allocator of addresses, against a flag for each.
#include "support/random.h"
#include "system/lv2/ranges.h"

#include <gtest/gtest.h>

namespace cellar::test {
namespace {

TEST(Lv2Ranges, FailOnlyWhenNothingFits) {
    constexpr u32 start = 1024, size = 600;
    Random random(1);
    lv2::Ranges ranges(start, size);
    std::string used(size, '.');
    std::vector<std::pair<u32, u32>> pieces;
    for (unsigned step = 0; step < cases(20000); ++step) {
        if (!pieces.empty() && random.below(5) < 2) {
            std::swap(pieces[random.below(pieces.size())], pieces.back());
            const auto [address, length] = pieces.back();
            pieces.pop_back();
            ASSERT_EQ(ranges.give_back(address), length);
            ASSERT_EQ(ranges.give_back(address), 0);
            used.replace(address - start, length, length, '.');
            continue;
        }
        const u32 length = 1 + random.below(12), alignment = 1 << random.below(5);
        const auto is_free = [&](u32 offset) { return used.substr(offset, length) == std::string(length, '.'); };
        bool fits = false;
        for (u32 offset = 0; offset < size; offset += alignment)
            fits |= is_free(offset);
        const std::optional<u32> address = ranges.take(length, alignment);
        ASSERT_EQ(address.has_value(), fits) << used;
        if (address) {
            ASSERT_TRUE(*address % alignment == 0 && is_free(*address - start));
            used.replace(*address - start, length, length, '#');
            pieces.emplace_back(*address, length);
        }
    }
}

} // namespace
} // namespace cellar::test
