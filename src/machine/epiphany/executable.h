#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace cellar::epiphany {

/// An ELF file that a linker has made for the Epiphany.
class Executable {
public:
    /// By the start of its header alone.
    static bool recognises(const std::filesystem::path& path);

    /// Both throw Error, with the reason, unless it is one.
    explicit Executable(const std::filesystem::path& path);
    Executable(std::string name, std::vector<std::uint8_t> image);

    /// Its code, as `e-objdump -dz` lists it.
    std::string disassemble() const;

private:
    std::string name_;
    std::vector<std::uint8_t> image_;
};

} // namespace cellar::epiphany
