// One thread of the PPU as a task of the scheduler. An operating system derives from it to serve calls and faults.
#pragma once

#include "engine/ppu/core.h"
#include "machine/chip.h"
#include "machine/pacing.h"

namespace cellar::ppu {

/// A second has this many cycles of the scheduler's clock, and this many ticks of the time base.
inline constexpr i64 clock_rate = 3'200'000'000;
inline constexpr i64 time_base_rate = 79'800'000;

/// A rule that the program has broken.
struct Fault {
    /// What Linux would send, and its si_code and si_addr.
    int signal = 0;
    int code = 0;
    u64 address = 0;
    /// The rule, the values and the cure, without a full stop.
    std::string explanation;
};

class Unit : public machine::Task, Outside {
public:
    Unit(machine::Chip& chip, Space& space);

    /// Registers may be touched only in the unit's own turn, or before its first.
    Core core;

    /// On the scheduler's clock, which is the virtual one under Options::cycles.
    i64 now() const { return chip_.options.cycles ? clock() : machine::host_time(); }
    /// Gives a parked unit a turn, or one that is about to park another. Any thread may call this.
    void wake() { chip_.scheduler->wake(*this); }
    /// Says that the system call being served found nothing new and changed nothing. The turn then ends if another core
    /// is ready, and a loop of such calls is found idle: it parks, looks again when woken or within a millisecond, and
    /// counts towards deadlock.
    void note_failed_poll();

    machine::Turn take_turn(bool others_ready) override;
    i64 clock() const override { return static_cast<i64>(core.instructions) + waited_; }
    void advance_clock(i64 time) override { waited_ += std::max<i64>(time - clock(), 0); }
    using Task::started;

protected:
    ~Unit() = default;

    /// Called at the start of a turn and after each run of instructions, to deal with `core.pause`. A result ends the
    /// turn; a pause that is to be dealt with again in the next one is left set.
    virtual std::optional<machine::Turn> attend() = 0;
    /// The thread and its place in the program, for messages.
    virtual std::string where() const = 0;
    /// Why the core has paused, if not for a system call.
    Fault explain_pause();
    /// Says that something has happened which another pass through the same code would not repeat unnoticed.
    void note_effect() {
        ++effects_;
        failed_polls_ = 0;
    }
    /// Whether note_failed_poll has been called since this was last asked.
    bool take_failed_poll() { return std::exchange(poll_failed_, false); }
    void drop_reservation() { reservation_.held = false; }

private:
    bool read_device(u64 address, std::span<u8> into) noexcept override;
    bool write_device(u64 address, std::span<const u8> from) noexcept override;
    bool reserve(u64 address, std::span<u8> into) noexcept override;
    std::optional<bool> store_if_reserved(u64 address, std::span<const u8> from) noexcept override;
    u64 time_base() noexcept override;
    bool attempt(auto access) noexcept;
    Fault explain_access();
    std::optional<machine::Turn> probe();

    machine::Chip& chip_;
    std::unique_ptr<Executor> executor_;
    machine::WordReservation reservation_;
    /// What a device had against the latest access.
    std::optional<Error> refusal_;
    /// The address and first bytes of the latest read from a device.
    std::pair<u64, u64> polled_{};
    i64 waited_ = 0;

    u64 effects_ = 0;
    u32 failed_polls_ = 0;
    bool poll_failed_ = false;
    bool gives_way_ = false;
    bool probing_ = false;
    machine::ProbeSchedule probes_;
};

} // namespace cellar::ppu
