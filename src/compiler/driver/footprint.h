// How much memory a program takes, and for what.
#pragma once

#include "compiler/front/chip.h"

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

    std::uint64_t end = 0; ///< the first address after it
    std::uint64_t code = 0, data = 0;
    std::optional<std::uint64_t> stack; ///< the free bytes below its top, if the program says where that is
    std::vector<Item> items;            ///< the largest first

    /// A few lines on what is largest, and what to do.
    std::string describe() const;
    /// Throws Error if `subject`, whose footprint this is, does not fit.
    void require_room(const std::string& subject, const Chip::Facts& chip) const;
};

/// Nothing, unless `path` is an ELF file. An object file counts as if it were linked alone.
std::optional<Footprint> measure(const std::string& path, const std::string& stack_symbol);

} // namespace cellar::compiler
