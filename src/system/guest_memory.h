#pragma once

#include <cstdint>
#include <string>

namespace cellar::system {

/// What printf needs of the big-endian memory in which its strings lie. A bad address throws.
class GuestMemory {
public:
    /// An integer of 1 to 8 bytes.
    virtual std::uint64_t integer(std::uint64_t address, unsigned size) const = 0;
    virtual void write_integer(std::uint64_t address, unsigned size, std::uint64_t value) = 0;
    /// The text up to a zero byte, or up to `limit` bytes.
    virtual std::string text(std::uint32_t address, std::size_t limit) const = 0;

    std::uint32_t word(std::uint64_t address) const { return static_cast<std::uint32_t>(integer(address, 4)); }
    std::string string(std::uint32_t address) const { return text(address, SIZE_MAX); }

protected:
    ~GuestMemory() = default;
};

} // namespace cellar::system
