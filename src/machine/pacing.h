// How long a core runs at a time, and when it is looked at for an idle loop. All lengths are in instructions.
//
// Programs wait by spinning as often as by blocking. From time to time, and after repeated polls, a core is stepped
// through a few instructions. If it comes back to where it was with nothing changed, it will do so for ever unless
// something outside acts, and is treated as blocked.
#pragma once

#include "isa/vector.h"

#include <algorithm>

namespace cellar::machine {

inline constexpr u64 turn_length = 1 << 21;
/// On the virtual clock, while another core is ready.
inline constexpr u64 virtual_turn_length = 200;
inline constexpr u64 longest_idle_loop = 400;
/// The first pass may still be settling what came before the loop.
inline constexpr u64 passes_in_a_probe = 3;

/// Probes grow rarer while they find the core at work.
class ProbeSchedule {
public:
    explicit ProbeSchedule(u64 executed = 0) : next_(executed + first_interval) {}

    bool is_due(u64 executed) const { return executed >= next_; }
    /// How far a core may run before the next. One that is overdue has been put off, and sets no bound.
    u64 distance(u64 executed) const { return is_due(executed) ? turn_length : next_ - executed; }
    void hurry() { next_ = 0; }
    void note_probe(u64 executed, bool idle) {
        interval_ = idle ? first_interval : std::min(interval_ * 2, longest_interval);
        next_ = idle ? 0 : executed + interval_;
    }

private:
    static constexpr u64 first_interval = 1 << 12, longest_interval = 1 << 22;

    u64 next_;
    u64 interval_ = first_interval;
};

} // namespace cellar::machine
