// How much memory a linked program takes, and for what.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cellar::compiler {

struct Footprint {
    struct Item {
        std::uint64_t size;
        std::string name;
        bool is_code;
    };

    std::uint64_t end = 0; ///< the first address after the program
    std::uint64_t code = 0, data = 0;
    std::optional<std::uint64_t> stack; ///< the free bytes below its top, if the program says where that is
    std::vector<Item> items;            ///< the largest first

    /// A few lines on what is largest, and what to do.
    std::string describe() const;
};

/// Nothing, unless `path` is an ELF executable.
std::optional<Footprint> measure(const std::string& path, const std::string& stack_symbol);

} // namespace cellar::compiler
