#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#pragma GCC visibility push(default)
namespace cellar {

enum class Engine : std::uint8_t { jit, interpreter };

/// The host instructions that the JIT may use.
enum class HostLevel : std::uint8_t { best, avx2, avx512 };

/// How a machine runs. None of these but `spes` changes a program's results.
struct Options {
    Engine engine = Engine::jit;
    HostLevel host_level = HostLevel::best;

    /// Runs every core on one thread and one virtual clock, in the cycle model.
    bool cycles = false;
    /// Whether the cycle model charges for instruction fetch, and for DMA.
    bool fetch_costs = true;
    bool dma_costs = true;

    /// Ends a core's run, with status 125, after this many instructions.
    std::uint64_t limit = UINT64_MAX;
    /// The most host threads that run cores; 0 means one for each host core that the process may use.
    unsigned threads = 0;

    /// How many SPEs a Linux program finds.
    unsigned spes = 8;

    bool cache = true;
    /// Empty means $XDG_CACHE_HOME/cellar, or ~/.cache/cellar.
    std::filesystem::path cache_folder;
    /// Compiles code soon after it first runs, and waits for the compiler. Slow; for testing the JIT.
    bool eager_jit = false;

    /// Applies options written as for `cellar run`, such as "--engine interp --limit 1000". Throws Error.
    void apply(std::string_view text);
    /// The defaults, with the variable CELLAR_OPTIONS applied. Throws Error.
    static Options from_environment();
};

/// Whether this computer can run code of that level.
bool host_supports(HostLevel level);

} // namespace cellar
#pragma GCC visibility pop
