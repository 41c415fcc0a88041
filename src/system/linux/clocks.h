// The guest's clocks, in nanoseconds. They are the host's, or under Options::cycles all read the virtual clock.
#pragma once

#include "system/linux/calls.h"

#include <sys/resource.h>

namespace cellar::os {

inline constexpr i64 second = 1'000'000'000, millisecond = 1'000'000, microsecond = 1000;

i64 read_clock(const Thread& thread, int clock);
i64 to_cycles(i64 nanoseconds);
i64 to_nanoseconds(i64 cycles);

/// A timespec, or with `microsecond` as its unit a timeval. Taking one that is out of range is EINVAL.
i64 take_time(const Thread& thread, Time time, i64 unit = 1);
void put_time(const Thread& thread, Time time, i64 nanoseconds, i64 unit = 1);

/// When the call being served times out: never for a null pointer. With a clock, the time is a reading of it.
i64 deadline_of(Thread& thread, Time time, std::optional<int> clock = {});
/// In nanoseconds, and never negative.
i64 time_until(const Thread& thread, i64 deadline);

void put_usage(const Thread& thread, u64 address, const rusage& usage);

} // namespace cellar::os
