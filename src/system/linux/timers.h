#pragma once

#include "system/linux/thread.h"

namespace cellar::os {

/// A process's timers: a task that sleeps until the next is due, on whichever clock the scheduler keeps.
class Timers final : machine::Task {
public:
    /// In cycles. A timer that is not armed has no time left.
    struct Setting {
        i64 left = 0;
        i64 interval = 0;
    };
    struct Timer {
        /// 0 for none.
        int signal = 0;
        /// The id of the thread to send it to, or 0 for the process.
        int thread = 0;
        std::optional<u64> value;
        int clock = 0;
        i64 due = machine::never;
        i64 interval = 0;
        int overruns = 0;
    };

    explicit Timers(Process& process);

    /// setitimer's three timers have the first ids. A bad id is EINVAL.
    static constexpr int interval_timers = 3;
    int create(Timer timer);
    void remove(int id);
    Timer find(int id);
    /// Returns the setting before.
    Setting set(int id, i64 now, const std::optional<Setting>& setting);
    /// Leaves only setitimer's, unarmed.
    void reset();

private:
    machine::Turn take_turn(bool others_ready) override;
    std::string describe_wait() const override { return {}; }
    i64 clock() const override { return clock_; }
    void advance_clock(i64 time) override { clock_ = std::max(clock_, time); }
    Timer& at(int id);

    Process& process_;
    std::mutex mutex_;
    std::map<int, Timer> timers_;
    i64 clock_ = 0;
};

} // namespace cellar::os
