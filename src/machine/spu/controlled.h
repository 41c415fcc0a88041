// An SPE that a PPE starts and stops, with all of its problem-state registers.
//
// It stays a task of the scheduler while it is stopped, since it must still run proxy commands and may be started
// through a register. Its faults stop it instead of ending the whole run.
#pragma once

#include "machine/spu/element.h"
#include "machine/spu/proxy_queue.h"

namespace cellar::spu {

/// Where the groups of registers lie in the window.
namespace area {
inline constexpr u32 multisource_sync = 0x40000, commands = ProxyQueue::first_register, control = 0x44000,
                     signal1 = 0x54000, signal2 = 0x5c000;
} // namespace area

/// Bits of the status register, whose upper half holds the code of a `stop`.
namespace status {
inline constexpr u32 running = 1, stopped = 2, halted = 4, waiting = 8, invalid_instruction = 0x20,
                     invalid_channel = 0x40;
} // namespace status

class Controlled : public Element {
public:
    /// Why it last stopped.
    struct Outcome {
        enum class DmaFault : u8 { none, alignment, storage, command };
        u32 status = 0;
        DmaFault dma_fault = DmaFault::none;
        /// For a fault, a halt, and a `stop` that is unlikely to be meant.
        std::string explanation;

        bool only_paused() const { return !(status & ~status::waiting) && dma_fault == DmaFault::none; }
    };
    enum class Box : u8 { inbound, outbound, interrupt };

    using Element::Element;

    // Any thread may call these.

    /// Starts it at that address, unless it is running.
    void start(u32 address);
    /// Asks it to stop. It is running until it has.
    void pause();
    bool running() const { return status_ & status::running; }
    u32 next_pc() const { return next_pc_; }
    /// As the register, whose lowest bit enables interrupts. It does nothing while the SPU runs.
    void set_next_pc(u32 word);
    Outcome outcome() const;
    /// Both fail if it is running. The second clears all registers, and passes those from 3 up.
    bool replace_program(const Program& program);
    bool pass_arguments(std::span<const Quadword> arguments);
    /// The room in the inbound mailbox, or the words in another.
    u32 available(Box box) const;
    /// Completes the commands that were queued through the window. Not for use from within the bus.
    bool drain_proxy_queue();
    /// Ends the task. It may be destroyed once it has `left`.
    void retire();
    bool left() const { return !started(); }

    void read(u64 offset, std::span<u8> into) override;
    void write(u64 offset, std::span<const u8> from) override;
    machine::Turn take_turn(bool others_ready) override;
    std::string describe_wait() const override;

protected:
    // These may be called on any thread.

    virtual void has_stopped() = 0;
    /// A register is about to be read, perhaps by a loop that waits for it to change.
    virtual void being_polled() = 0;
    /// The proxy commands that the query registers name are complete.
    virtual void has_answered_query() {}
    /// Some register has changed.
    virtual void has_changed() = 0;

    void mailbox_used() override { has_changed(); }

private:
    std::optional<u32> read_register(u32 offset);
    bool write_register(u32 offset, u32 word);
    void run_proxy(Dma dma);
    bool is_held();
    void release();
    Outcome explain_stop();
    void stop(Outcome outcome);

    ProxyQueue proxy_queue_;
    /// Guards the changes between running and stopped, and what follows.
    mutable std::mutex mutex_;
    std::atomic<u32> status_ = 0;
    std::atomic<u32> next_pc_ = 0;
    std::atomic<bool> should_run_ = false;
    /// Whether it has been started through its register, and is yet to move. Only its own turn uses the time.
    std::atomic<bool> held_ = false;
    i64 hold_end_ = machine::never;
    std::atomic<bool> retired_ = false;
    Outcome outcome_;
    /// Stops the SPU as soon as it runs.
    std::optional<Outcome> proxy_fault_;
    std::atomic<bool> proxy_faulted_ = false;
};

} // namespace cellar::spu
