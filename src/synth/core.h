#pragma once

#include "machine/scheduler.h"

#include <cellar/synth/processor.h>

namespace cellar::synth {

/// What a core reports to while it has a job.
class Supervisor {
public:
    /// Gives the core a turn, unless it should not have one.
    virtual machine::Turn take_turn(bool others_ready) = 0;
    /// Something that a caller may be waiting for has happened.
    virtual void notify() = 0;

protected:
    ~Supervisor() = default;
};

/// A processor's core, which runs one job after another. Its task passes each turn to the supervisor.
class Core {
public:
    virtual ~Core() = default;

    Supervisor* supervisor = nullptr;

    virtual machine::Task& task() = 0;
    /// Whether the scheduler has its task.
    virtual bool scheduled() const = 0;

    /// Starts afresh.
    virtual void take_job(const Job& job) = 0;
    /// Runs for a while, and throws Error for a fault.
    virtual machine::Turn advance(bool others_ready) = 0;
    /// Somebody has started or stopped waiting for the end, and meanwhile reads nothing that the core sends.
    virtual void set_awaited(bool /*awaited*/) {}

    virtual Quadword get(const Register& reg) const = 0;
    virtual u64 instruction_count() const = 0;
};

/// An argument as the register of a scalar or vector of that type would hold it.
Quadword bits_of(const Argument& argument, Type real);

} // namespace cellar::synth
