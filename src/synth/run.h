// What a processor and its runs hold.
#pragma once

#include "machine/chip.h"
#include "synth/backend.h"
#include "synth/core.h"
#include "synth/memory.h"

#include <unistd.h>

namespace cellar::synth {

struct Processor::Parts {
    explicit Parts(const Options& options) : chip(options), memory(chip.bus.memory.open_window()) {}
    ~Parts() { chip.scheduler->shut_down(); }

    struct Pool {
        std::vector<std::unique_ptr<Core>> all;
        /// The latest is taken first: it may have compiled the code already.
        std::vector<Core*> idle;
    };

    /// A child of `fork` has none of its threads.
    bool inherited() const { return getpid() != maker; }

    const pid_t maker = getpid();
    machine::Chip chip;
    Memory memory;

    /// Guards what follows. A run's own mutex comes before it.
    std::mutex mutex;
    std::condition_variable changed;
    std::map<const Backend*, Pool> pools;
    /// Those that have not ended.
    std::vector<Run::State*> live;

    std::atomic<unsigned> sleepers = 0;
    /// Counts what has happened that could end a wait.
    std::atomic<u64> progress = 1;
};

struct Run::State final : Supervisor {
    /// Takes a core.
    State(std::shared_ptr<Processor::Parts> owner, Job given);
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State();

    const std::shared_ptr<Processor::Parts> parts;
    Job job;
    const Backend& backend;
    Core* core = nullptr;

    /// Held during a turn.
    std::mutex mutex;
    std::atomic<bool> done = false, cancelled = false, suspended = false;
    /// Set before `done`.
    std::exception_ptr failure;
    /// The processor's progress when this last found that it could do nothing.
    std::atomic<u64> stuck_at = 0;
    u64 ticket = 0;
    /// Guards the job's buffers, which gain those whose addresses are sent to it.
    std::mutex buffers_mutex;

    machine::Turn take_turn(bool others_ready) override;
    void notify() override;
    /// Counts it among the live runs, and brings the host's changes in.
    void begin();
    void end();
    void cancel();
    void import_changes(bool alone);
    void export_changes();
};

/// The job's own, and those of its stream and arguments.
std::vector<std::shared_ptr<Buffer>> buffers_of(const Job& job);

/// How often a wait polls.
inline constexpr std::chrono::milliseconds poll_interval{10};

} // namespace cellar::synth
