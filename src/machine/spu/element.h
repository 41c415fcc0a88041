// The implementation of Spe. Its functions are in the files that the sections below name.
#pragma once

#include "engine/pages.h"
#include "engine/spu/core.h"
#include "machine/chip.h"
#include "machine/pacing.h"
#include "machine/spu/mailboxes.h"
#include "machine/spu/mfc.h"

#include <cellar/options.h>
#include <cellar/spe.h>

namespace cellar::spu {

class Element : public Spe, public machine::Task, public machine::Device, Channels, Mfc::Mover {
public:
    Element(unsigned number, machine::Chip& chip);
    ~Element() override;

    /// As in messages.
    unsigned number() const { return number_; }

    // element.cpp: access from outside.

    void load(const Program& program, u64 id, u64 argp, u64 envp) override;
    Quadword get_register(unsigned number) const override;
    void set_register(unsigned number, const Quadword& value) override;
    u32 pc() const override { return core_.state.pc; }
    void set_pc(u32 address) override;
    void set_hooks(Hooks hooks) override;
    const Stop& last_stop() const override { return last_stop_; }
    u64 instructions() const override { return core_.instructions; }
    u64 compiled_instructions() const override { return core_.compiled_instructions; }
    u64 cycles() const override { return core_.clock; }
    std::span<const u8> local_store() const override { return store_.bytes(); }
    void read_local_store(u32 address, std::span<u8> bytes) const override;
    void write_local_store(u32 address, std::span<const u8> bytes) override;
    /// The same for an SPE that is not to be woken.
    void fill_local_store(u32 address, std::span<const u8> bytes);
    bool write_inbound_mailbox(u32 word) override;
    std::optional<u32> read_outbound_mailbox() override;
    std::optional<u32> read_interrupt_mailbox() override;
    void write_signal(unsigned number, u32 word) override;
    void set_signal_or_mode(unsigned number, bool on) override;
    void wake() override { chip_.scheduler->wake(*this); }
    void read(u64 offset, std::span<u8> into) override;
    void write(u64 offset, std::span<const u8> from) override;

    // running.cpp

    Stop run(u64 instructions) override;
    machine::Turn take_turn(bool others_ready) override;
    std::string describe_wait() const override;
    /// The SPE, the function and the instruction, for messages.
    std::string where(u32 address) const;
    /// A line for each caller of the function that it is in, as far as the stack and the symbols say.
    std::string callers() const;
    i64 clock() const override { return core_.clock; }
    void advance_clock(i64 time) override { core_.clock = std::max(core_.clock, time); }

    // transfers.cpp

    void proxy_dma(const Dma& dma) override;

    // snapshot.cpp

    std::vector<u8> save() const override;
    void restore(std::span<const u8> saved) override;

protected:
    // For an SPE that a PPE controls.

    /// Replaces the program, and leaves the channels and the rest of local store alone.
    void place(const Program& program, bool keep_compiled = false);
    /// As `load` without arguments, but quicker. It may keep the JIT's profile, and what compiled code still matches.
    void reload(const Program& program, bool keep_compiled);
    /// Clears the registers and channels but for the signals and the inbound mailbox. Local store and compiled code
    /// stay, and so do the counts of instructions and cycles.
    void clear_context();
    void set_decrementer(u32 value) { decrementer_.write(value, now()); }
    /// Where a DMA's address leads in main memory. Throws Error if nowhere.
    virtual u64 translate(const Dma& dma) const { return dma.address; }
    /// As `take_turn`, but a fault only ends the task, with `last_stop` saying why.
    machine::Turn run_turn(bool others_ready, u64 longest = machine::turn_length);
    /// The SPU has written an outbound mailbox, or read the inbound one.
    virtual void mailbox_used() {}
    /// The end of a sentence about an empty inbound mailbox.
    virtual const char* how_to_send() const { return "Send one, as with --mbox"; }
    bool is_timed() const { return chip_.options.cycles; }
    i64 now() const { return is_timed() ? core_.clock : machine::host_time(); }
    Core& core() { return core_; }
    const Mailboxes& mailboxes() const { return mailboxes_; }
    Mailboxes& mailboxes() { return mailboxes_; }
    /// The opcode of the latest DMA command.
    u32 last_command() const { return last_command_; }

private:
    // element.cpp
    SignalRegister& signal(unsigned number);
    void refuse_if_started() const;

    // running.cpp
    enum class Ending : u8 { budget, blocked, idle, polling, stopped };
    void start_afresh(bool keep_compiled = false);
    void forget_waits();
    Ending execute(u64 budget, u64 limit, bool give_way);
    std::optional<Ending> handle_pause();
    std::optional<Ending> probe();
    bool handle_stop();
    void take_interrupt();
    void end_with_fault(const Error& error);
    i64 deadline();
    /// Calls a hook in the float mode of the thread's owner.
    auto call_outside(auto& hook, auto&&... arguments) {
        const host::FloatScope scope(outer_float_mode_);
        return hook(arguments...);
    }

    // channels.cpp
    u32 read_channel(u32 channel) override;
    void write_channel(u32 channel, u32 value) override;
    u32 count_channel(u32 channel) override;
    bool event_waits() override;
    std::optional<u32> read_own(u32 channel);
    bool write_own(u32 channel, u32 value);
    u32 count_own(u32 channel);
    template <class Hook, class Own>
    void access(u32 channel, const Hook& hook, u32& value, Own own);
    bool note_mailbox(bool used);
    std::string explain_block() const;
    void note_effect() {
        ++effects_;
        failed_polls_ = 0;
    }
    void note_failed_poll();

    // transfers.cpp
    void issue(u32 opcode);
    Dma translated(Dma dma) const;
    void run_atomic(const Dma& dma);
    i64 move(const Dma& dma, i64 start) override;
    void copy(const Dma& dma);
    bool hook_moves(const Dma& dma);
    u32 move_atomically(const Dma& dma);
    void note_changes(const Dma& dma, auto transfer);
    i64 time_transfer(const Dma& dma, i64 start);

    // snapshot.cpp
    template <class Direction>
    void archive(Direction& archive, bool with_incoming = true);
    void clear();

    const unsigned number_;
    machine::Chip& chip_;
    engine::Pages store_{store_size};
    Core core_;
    std::unique_ptr<Executor> executor_;
    std::optional<Program> program_;
    Hooks hooks_;
    u32 outer_float_mode_ = 0;

    Events events_;
    Decrementer decrementer_;
    Mailboxes mailboxes_{events_};
    Mfc mfc_;
    machine::Reservation reservation_;
    u32 last_command_ = 0;
    std::optional<u32> atomic_status_;
    i64 atomic_done_at_ = 0;
    /// When this SPE's link is next free, outward and inward.
    std::array<i64, 2> link_free_at_{};

    Stop last_stop_;
    std::optional<Error> fault_;
    /// The channel that it last blocked on, and whether a hook said so.
    u32 blocked_channel_ = 0;
    bool blocked_by_hook_ = false;

    /// Counts what it has done that a second pass through the same code would not undo or repeat unnoticed.
    u64 effects_ = 0;
    u32 failed_polls_ = 0;
    u32 poll_patience_ = 0;
    machine::ProbeSchedule probes_;
    bool probing_ = false;
    bool idle_ = false;
    /// Whether the loop that was last probed issues DMA commands, and whether it looks at events.
    bool polls_memory_ = false;
    bool polls_events_ = false;
    bool progressed_ = false;
};

} // namespace cellar::spu
