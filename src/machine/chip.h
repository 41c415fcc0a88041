#pragma once

#include "engine/jit/library.h"
#include "machine/bus.h"
#include "machine/scheduler.h"

#include <cellar/options.h>

namespace cellar::machine {

/// What all the cores of one machine share. Its owner shuts the scheduler down before destroying any core.
struct Chip {
    /// Throws Error for options that this computer cannot follow.
    explicit Chip(const Options& given);

    const Options options;
    Bus bus;
    jit::Library library;
    /// Shared with the results of expect_outside_caller, which may outlive the chip.
    std::shared_ptr<Scheduler> scheduler;

    /// While the result lives, no deadlock is reported.
    [[nodiscard]] std::shared_ptr<void> expect_outside_caller() const;
};

} // namespace cellar::machine
