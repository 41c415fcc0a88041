#include "system/linux/clocks.h"
#include "system/linux/process.h"

#include <sys/resource.h>
#include <sys/times.h>

#include <ctime>

namespace cellar::os {
namespace {

/// Where the virtual clock starts, so that runs are alike: 1 January 2008.
constexpr i64 virtual_epoch = 1'199'145'600 * second;
/// Later times are as good as this one, and sums of them do not overflow.
constexpr i64 latest_second = 4'000'000'000, longest_wait = 1'000'000'000 * second;
constexpr i64 tick = 10 * millisecond;

i64 sleep(Thread& thread, Time time, std::optional<int> clock, Time left) {
    if (!time)
        return -EFAULT;
    const i64 deadline = deadline_of(thread, time, clock);
    if (thread.now() >= deadline)
        return 0;
    return thread.wait({.deadline = deadline,
                        .on_signal = Wait::OnSignal::fail,
                        .interrupted = [&thread, deadline, left, relative = !clock]() -> std::optional<i64> {
                            if (left && relative)
                                put_time(thread, left, time_until(thread, deadline));
                            return std::nullopt;
                        }});
}

i64 times(Thread& thread, u64 address) {
    tms host{};
    ::times(&host);
    if (address)
        Fields(thread, address)
            .put_words(read_clock(thread, CLOCK_PROCESS_CPUTIME_ID) / tick, 0, host.tms_cutime, host.tms_cstime);
    return read_clock(thread, CLOCK_MONOTONIC) / tick;
}

} // namespace

i64 to_cycles(i64 nanoseconds) {
    return static_cast<i64>((__int128{std::clamp<i64>(nanoseconds, 0, longest_wait)} * ppu::clock_rate + second - 1) /
                            second);
}

i64 to_nanoseconds(i64 cycles) { return static_cast<i64>(__int128{cycles} * second / ppu::clock_rate); }

i64 read_clock(const Thread& thread, int clock) {
    // A guest thread moves between the host's, so only the process's time means anything.
    if (clock == CLOCK_THREAD_CPUTIME_ID || clock < 0)
        clock = CLOCK_PROCESS_CPUTIME_ID;
    timespec time{};
    checked(clock_gettime(clock, &time));
    if (!thread.process.launch.options.cycles)
        return time.tv_sec * second + time.tv_nsec;
    const bool is_date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    return to_nanoseconds(thread.now()) + (is_date ? virtual_epoch : 0);
}

i64 take_time(const Thread& thread, Time time, i64 unit) {
    Fields fields(thread, time.address);
    const i64 seconds = time.wide ? fields.take<i64>() : fields.take<i32>();
    // A 32-bit program's 64-bit timespec has padding before the fraction.
    const i64 fraction = fields.at(time.wide && !thread.wide() ? 12 : fields.address() - time.address).take_long();
    if (seconds < 0 || fraction < 0 || fraction >= second / unit)
        throw Failure{EINVAL};
    return std::min(seconds, latest_second) * second + fraction * unit;
}

void put_time(const Thread& thread, Time time, i64 nanoseconds, i64 unit) {
    Fields fields(thread, time.address);
    const i64 seconds = nanoseconds / second, fraction = nanoseconds % second / unit;
    time.wide ? fields.put<i64>(seconds, fraction) : fields.put<i32>(seconds, fraction);
}

i64 deadline_of(Thread& thread, Time time, std::optional<int> clock) {
    if (!time)
        return machine::never;
    return thread.deadline_after(to_cycles(take_time(thread, time) - (clock ? read_clock(thread, *clock) : 0)));
}

i64 time_until(const Thread& thread, i64 deadline) { return to_nanoseconds(std::max<i64>(deadline - thread.now(), 0)); }

void put_usage(const Thread& thread, u64 address, const rusage& usage) {
    Fields(thread, address)
        .put_words(usage.ru_utime.tv_sec, usage.ru_utime.tv_usec, usage.ru_stime.tv_sec, usage.ru_stime.tv_usec,
                   usage.ru_maxrss, 0, 0, 0, usage.ru_minflt, usage.ru_majflt, 0, usage.ru_inblock, usage.ru_oublock, 0,
                   0, 0, usage.ru_nvcsw, usage.ru_nivcsw);
}

void add_time_calls(Calls& calls) {
    calls.add("clock_gettime clock_gettime64",
              [](Thread& thread, int clock, Time time) { put_time(thread, time, read_clock(thread, clock)); });
    calls.add("clock_getres clock_getres_time64", [](Thread& thread, int clock, Time time) {
        read_clock(thread, clock);
        if (time)
            put_time(thread, time, 1);
    });
    calls.add("gettimeofday", [](Thread& thread, Time time, u64 zone) {
        if (time)
            put_time(thread, time, read_clock(thread, CLOCK_REALTIME), microsecond);
        if (zone)
            Fields(thread, zone).put<i32>(0, 0);
    });
    calls.add("time", [](Thread& thread, u64 address) {
        const i64 seconds = read_clock(thread, CLOCK_REALTIME) / second;
        if (address)
            thread.store_word(address, seconds);
        return seconds;
    });
    calls.add("nanosleep", [](Thread& thread, Time time, Time left) { return sleep(thread, time, {}, left); });
    calls.add("clock_nanosleep clock_nanosleep_time64", [](Thread& thread, int clock, int flags, Time time, Time left) {
        return sleep(thread, time, flags & TIMER_ABSTIME ? std::optional(clock) : std::nullopt, left);
    });
    calls.add("times", times);
    calls.add("getrusage", [](Thread& thread, int who, u64 address) {
        rusage usage{};
        checked(getrusage(who == RUSAGE_THREAD ? RUSAGE_SELF : who, &usage));
        if (thread.process.launch.options.cycles && who != RUSAGE_CHILDREN) {
            const i64 time = read_clock(thread, CLOCK_PROCESS_CPUTIME_ID);
            usage = {.ru_utime = {time / second, time % second / microsecond}};
        }
        put_usage(thread, address, usage);
    });
}

} // namespace cellar::os
