// One thread of the PPU as the engines see it.
//
// The guest's memory is a window of 4 GiB in the host's, whose pages the host protects as the guest's are. The top of
// the window holds devices, and a guard page follows it. The engine catches the host's signal for a bad access.
#pragma once

#include "isa/ppu/state.h"

#include <cellar/options.h>

#include <atomic>
#include <memory>
#include <optional>
#include <span>

namespace cellar::jit {
class Library;
}

namespace cellar::ppu {

inline constexpr u64 window_size = u64{1} << 32;
inline constexpr u32 page_size = 4096;
/// From here up, the window itself must have no access, and loads and stores go to `Outside`.
inline constexpr u64 device_base = 0xe0000000;

/// Why a core has left off. Its `pc` is that of the instruction, except after `system_call` and `yield`.
enum class Pause : u8 {
    none,
    system_call,
    yield, ///< set by `Outside`, to end the run soon
    illegal,
    privileged,
    trap,
    misaligned, ///< a reservation's address
    bad_access, ///< compiled code may leave registers other than `pc` as they were some instructions before or after
};

/// The machine around a core. Nothing here may throw.
class Outside {
public:
    /// For any access at or above `device_base`, beyond the window too. False makes it a bad access.
    virtual bool read_device(u64 address, std::span<u8> into) noexcept = 0;
    virtual bool write_device(u64 address, std::span<const u8> from) noexcept = 0;
    /// lwarx and ldarx. The address is aligned, and may be any.
    virtual bool reserve(u64 address, std::span<u8> into) noexcept = 0;
    /// stwcx. and stdcx.: whether it stored, or nothing for a bad access.
    virtual std::optional<bool> store_if_reserved(u64 address, std::span<const u8> from) noexcept = 0;
    virtual u64 time_base() noexcept = 0;

protected:
    ~Outside() = default;
};

/// What the threads of one program share.
struct Space {
    u8* memory = nullptr;
    /// A byte for each page of the window, whose lowest bit says that it may be read.
    const std::atomic<u8>* pages = nullptr;
    /// Whether the program is a 64-bit one.
    bool wide = false;
    /// To be incremented after memory that may hold code is unmapped or replaced. `icbi` does so itself.
    std::atomic<u64> code_changes = 0;
};

struct Core {
    State state{};
    u64 pc = 0;
    Space* space = nullptr;
    Outside* outside = nullptr;

    Pause pause = Pause::none;
    /// For `bad_access` and `misaligned`.
    u64 bad_address = 0;
    bool bad_write = false;
    /// Set by an interpreted store that changes memory.
    bool changed_memory = false;
    u64 instructions = 0;
    u64 compiled_instructions = 0;
};

/// A way to execute. Any thread may run it, one at a time.
class Executor {
public:
    virtual ~Executor() = default;

    /// Runs at least one instruction unless the core pauses, and counts them. It aims for `budget` and never passes
    /// `limit`. A limit under 4,096 is interpreted. The caller clears the pause.
    virtual void run(i64 budget, u64 limit) = 0;
};

/// Options::engine chooses. The first call installs a handler for SIGSEGV and SIGBUS, which passes on any that is not a
/// guest's.
std::unique_ptr<Executor> make_executor(Core& core, const Options& options, jit::Library& library);

} // namespace cellar::ppu
