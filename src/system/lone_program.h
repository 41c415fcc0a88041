// Runs one SPU program with a console and nothing else, as `cellar run` does.
#pragma once

#include <cellar/options.h>
#include <cellar/program.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace cellar::system {

struct LoneProgram {
    static constexpr std::uint64_t memory_address = 0x10000000;
    static constexpr std::uint64_t largest_memory = std::uint64_t{3} << 30;
    /// Where a program with overlays finds its own file.
    static constexpr std::uint32_t image_address = 0xe0000000;

    Options options;
    /// The default is the address of the memory, or 0 without any.
    std::optional<std::uint64_t> argp;
    std::uint64_t envp = 0;
    std::uint64_t memory_size = 0;
    std::vector<std::uint32_t> mailbox;

    /// Returns the program's exit status. Throws Error if it ends in any other way.
    int run(const Program& program) const;
};

} // namespace cellar::system
