#pragma once

#include "system/lv2/events.h"
#include "system/lv2/kernel.h"

namespace cellar::lv2 {

struct Timer : Object {
    static constexpr Kind kind = Kind::timer;

    Connection queue;
    /// Its last word becomes the time of expiry.
    Event event;
    /// In microseconds of system time.
    std::optional<u64> next;
    u64 period = 0;
};

/// The task that sends the events of running timers.
class Timers final : public machine::Task {
public:
    explicit Timers(Kernel& kernel) : kernel_(kernel) { kernel.process.chip.scheduler->start(*this); }

    /// To be called when a timer has been started.
    void watch(const std::shared_ptr<Timer>& timer);

    machine::Turn take_turn(bool others_ready) override;
    std::string describe_wait() const override { return ""; }
    i64 clock() const override { return clock_; }
    void advance_clock(i64 time) override { clock_ = std::max(clock_, time); }

private:
    Kernel& kernel_;
    std::vector<std::shared_ptr<Timer>> running_;
    i64 clock_ = 0;
};

} // namespace cellar::lv2
