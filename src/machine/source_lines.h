#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace cellar {

/// The source line of each address, from DWARF's line tables. Damaged tables are left out.
class SourceLines {
public:
    explicit SourceLines(std::span<const std::uint8_t> image);

    /// "demo.c:12", safe to print, or nothing.
    std::string at(std::uint32_t address) const;

private:
    struct Range {
        std::uint64_t begin;
        std::uint64_t end;
        std::uint32_t line;
        std::size_t file;
    };

    std::vector<Range> ranges_;
    std::vector<std::string> files_;
};

} // namespace cellar
