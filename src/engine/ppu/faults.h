// Turns the host's signal for a guest's bad access into a jump out of the engine.
#pragma once

#include "engine/ppu/core.h"

#include <csetjmp>

namespace cellar::ppu {

/// While one lives, a fault of its thread within the core's window sets the core's pause and jumps to `landing`.
class FaultCatcher {
public:
    explicit FaultCatcher(Core& core);
    FaultCatcher(const FaultCatcher&) = delete;
    FaultCatcher& operator=(const FaultCatcher&) = delete;
    ~FaultCatcher();

    /// Does the same for a fault that the engine has found itself.
    [[noreturn]] static void fail(Pause why, u64 address, bool writing);

    Core& core;
    sigjmp_buf landing; // NOLINT(modernize-avoid-c-arrays)
};

} // namespace cellar::ppu
