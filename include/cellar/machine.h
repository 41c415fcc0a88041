#pragma once

#include <cellar/options.h>
#include <cellar/spe.h>

#include <cstdint>
#include <memory>
#include <span>

#pragma GCC visibility push(default)
namespace cellar {

/// Where the parts of an SPE lie in its window of main memory; see Machine::map_spe.
namespace spe_window {
inline constexpr std::uint32_t local_store = 0;
inline constexpr std::uint32_t outbound_mailbox = 0x44004;
inline constexpr std::uint32_t inbound_mailbox = 0x4400c;
inline constexpr std::uint32_t mailbox_status = 0x44014;
inline constexpr std::uint32_t signal1 = 0x5400c;
inline constexpr std::uint32_t signal2 = 0x5c00c;
inline constexpr std::uint32_t size = 0x60000;
} // namespace spe_window

/// Main memory, any number of SPEs, and the threads that run them. A process may hold many.
class Machine {
public:
    explicit Machine(const Options& options = Options::from_environment());
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;
    /// Stops whatever still runs.
    ~Machine();

    /// A new SPE, all zeroes. It lives as long as the machine.
    Spe& add_spe();

    // DMA reaches only what these map. They throw Error where ranges would overlap.

    /// Lends the caller's memory, which must outlive the mapping.
    void map(std::uint64_t address, std::span<std::uint8_t> memory);
    void map_read_only(std::uint64_t address, std::span<const std::uint8_t> memory);
    /// Maps new, zeroed memory.
    std::span<std::uint8_t> allocate(std::uint64_t address, std::size_t size);
    /// Maps an SPE's local store and problem-state registers, so that other SPEs can reach them.
    void map_spe(std::uint64_t address, Spe& spe);
    /// Removes the mapping that starts at this address.
    void unmap(std::uint64_t address);

    /// Runs an SPE in the background from its current state. With Options::cycles nothing runs until `wait`.
    void start(Spe& spe);
    /// Waits until every started SPE has stopped; Spe::last_stop says how. A fault pauses the other SPEs and is thrown
    /// as an Error, and so is a deadlock.
    void wait();
    /// While the result lives, `wait` assumes that another thread may still act, and reports no deadlock.
    [[nodiscard]] std::shared_ptr<void> expect_outside_caller();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace cellar
#pragma GCC visibility pop
