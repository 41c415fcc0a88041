#pragma once

#include "machine/spu/element.h"
#include "synth/core.h"

#include <cellar/console.h>

#include <deque>

namespace cellar::synth::spu {

/// An SPE whose mailboxes have queues of any length behind them.
class SpeCore : public synth::Core, public cellar::spu::Element {
public:
    SpeCore(unsigned number, machine::Chip& chip) : Element(number, chip), memory_(chip.bus.memory) {}

    Task& task() override { return *this; }
    bool scheduled() const override { return started(); }
    void take_job(const Job& job) override;
    machine::Turn advance(bool others_ready) override;
    void set_awaited(bool awaited) override;
    Quadword get(const Register& reg) const override { return get_register(reg.number); }
    u64 instruction_count() const override { return instructions(); }

    /// After the last stop: throws Error if it was a fault, and copies a function's arguments back.
    void conclude();

    // Any thread may call these.

    void send(u32 word);
    std::optional<u32> receive(Mailbox box);
    unsigned available(Mailbox box);
    /// Maps its window, the first time.
    u32 address();

private:
    machine::Turn take_turn(bool others_ready) override { return supervisor->take_turn(others_ready); }
    void mailbox_used() override;
    const char* how_to_send() const override { return "Send one, or give the job its mailbox words"; }
    void tend_mailboxes();
    void call(const Job& job);

    machine::MainMemory& memory_;
    std::once_flag mapped_;
    std::optional<Console> console_;
    std::optional<Program> latest_;
    /// The instructions that the JIT's profile has seen.
    u64 profiled_ = 0;
    /// The one that the job calls, if any.
    std::string function_;
    /// A function's arguments that are in local store, each with its address there.
    std::vector<std::pair<Buffer*, u32>> locals_;

    std::mutex mutex_;
    /// By Mailbox.
    std::array<std::deque<u32>, 3> queues_;
    unsigned awaited_ = 0;
};

/// Runs a job in the cycle model, on a chip of its own that reaches that main memory.
Timing time_job(const Job& job, Options options, const machine::Window& window, const Poll& poll);

} // namespace cellar::synth::spu
