#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace cellar {

/// An SPU executable whose headers have been checked. Copies share one image, and threads may share a copy.
class Program {
public:
    struct Segment {
        std::uint32_t address = 0;
        /// Its size in local store; what `bytes` does not cover is zero.
        std::uint32_t size = 0;
        std::span<const std::uint8_t> bytes;
        bool executable = false;
        /// Loaded by the program's overlay manager, and not at the start.
        bool overlay = false;
    };

    /// Both throw Error unless given a whole SPU executable that fits in local store.
    static Program read(const std::filesystem::path& path);
    static Program parse(std::span<const std::uint8_t> elf, std::string name = "program");

    const std::string& name() const;
    /// The whole file.
    std::span<const std::uint8_t> image() const;
    std::uint32_t entry() const;
    const std::vector<Segment>& segments() const;

    /// The address of a symbol.
    std::optional<std::uint32_t> symbol(std::string_view name) const;
    /// What is known of an address: "main+0x1c (demo.c:12)", "main+0x1c", or nothing.
    std::string locate(std::uint32_t address) const;
    /// The code as text, a line for each instruction, with labels.
    std::string disassemble() const;

private:
    struct Contents;
    std::shared_ptr<const Contents> contents_;
};

} // namespace cellar
#pragma GCC visibility pop
