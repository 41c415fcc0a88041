#include "system/linux/clocks.h"
#include "system/linux/kernel.h"

namespace cellar::os {

using machine::never;

Timers::Timers(Process& process) : process_(process) { reset(); }

void Timers::reset() { timers_ = {{0, {SIGALRM}}, {1, {SIGVTALRM}}, {2, {SIGPROF}}}; }

Timers::Timer& Timers::at(int id) {
    const auto found = timers_.find(id);
    if (found == timers_.end())
        throw Failure{EINVAL};
    return found->second;
}

int Timers::create(Timer timer) {
    const std::lock_guard lock(mutex_);
    const int id = timers_.rbegin()->first + 1;
    timer.value = timer.value.value_or(id);
    timers_.emplace(id, timer);
    return id;
}

void Timers::remove(int id) {
    const std::lock_guard lock(mutex_);
    if (id < interval_timers || !timers_.erase(id))
        throw Failure{EINVAL};
}

Timers::Timer Timers::find(int id) {
    const std::lock_guard lock(mutex_);
    return at(id);
}

Timers::Setting Timers::set(int id, i64 now, const std::optional<Setting>& setting) {
    const std::lock_guard lock(mutex_);
    Timer& timer = at(id);
    const Setting before{timer.due == never ? 0 : std::max(timer.due - now, to_cycles(microsecond)), timer.interval};
    if (setting) {
        timer.due = setting->left ? now + setting->left : never;
        timer.interval = setting->interval;
        started() ? process_.chip.scheduler->wake(*this) : process_.chip.scheduler->start(*this);
    }
    return before;
}

machine::Turn Timers::take_turn(bool /*others_ready*/) {
    const i64 now = process_.launch.options.cycles ? clock_ : machine::host_time();
    const std::lock_guard lock(mutex_);
    machine::Turn turn{machine::Turn::End::waiting, false};
    for (auto& [id, timer] : timers_) {
        if (timer.due <= now) {
            const i64 missed = timer.interval ? (now - timer.due) / timer.interval : 0;
            timer.due = timer.interval ? timer.due + (missed + 1) * timer.interval : never;
            timer.overruns = static_cast<int>(std::min<i64>(missed, INT32_MAX));
            const std::shared_ptr<Thread> thread = process_.kernel->threads.find(timer.thread);
            if (timer.signal && (thread || !timer.thread))
                process_.kernel->signals.send({.number = timer.signal,
                                               .code = id < interval_timers ? int{SI_KERNEL} : SI_TIMER,
                                               .sender = id,
                                               .user = static_cast<u32>(timer.overruns),
                                               .value = timer.value.value_or(0)},
                                              thread.get());
        }
        turn.deadline = std::min(turn.deadline, timer.due);
    }
    return turn;
}

namespace {

/// An itimerspec or an itimerval holds the interval, then the time left.
void exchange_setting(Thread& thread, int id, Time wanted, Time before, i64 unit, bool absolute = false) {
    Timers& timers = kernel_of(thread).timers;
    std::optional<Timers::Setting> setting;
    if (wanted) {
        i64 left = take_time(thread, wanted.next(), unit);
        if (left && absolute)
            left = std::max<i64>(left - read_clock(thread, timers.find(id).clock), 1);
        setting = {to_cycles(left), to_cycles(take_time(thread, wanted, unit))};
    }
    const Timers::Setting old = timers.set(id, thread.now(), setting);
    if (before) {
        put_time(thread, before, to_nanoseconds(old.interval), unit);
        put_time(thread, before.next(), to_nanoseconds(old.left), unit);
    }
}

void set_interval_timer(Thread& thread, u32 which, Time wanted, Time before) {
    if (which >= Timers::interval_timers)
        throw Failure{EINVAL};
    exchange_setting(thread, static_cast<int>(which), wanted, before, microsecond);
}

void create_timer(Thread& thread, int clock, u64 event, u64 id_address) {
    read_clock(thread, clock);
    Timers::Timer timer{.signal = SIGALRM, .clock = clock};
    if (event) {
        Fields fields(thread, event);
        timer.value = fields.take_word();
        timer.signal = fields.take<i32>();
        const int kind = fields.take<i32>();
        if (kind == SIGEV_NONE)
            timer.signal = 0;
        else if (timer.signal < 1 || timer.signal > signal_count)
            throw Failure{EINVAL};
        timer.thread = kind == SIGEV_THREAD_ID ? fields.take<i32>() : 0;
    }
    thread.memory.store<i32>(id_address, kernel_of(thread).timers.create(timer));
}

} // namespace

void add_timer_calls(Calls& calls) {
    calls.add("alarm", [](Thread& thread, u32 seconds) {
        const auto before = kernel_of(thread).timers.set(0, thread.now(), {{to_cycles(seconds * second)}});
        return (to_nanoseconds(before.left) + second - 1) / second;
    });
    calls.add("setitimer", set_interval_timer);
    calls.add("getitimer", [](Thread& thread, u32 which, Time now) { set_interval_timer(thread, which, {}, now); });
    calls.add("timer_create", create_timer);
    calls.add("timer_settime timer_settime64", [](Thread& thread, int id, int flags, Time wanted, Time before) {
        exchange_setting(thread, id, wanted, before, 1, flags & TIMER_ABSTIME);
    });
    calls.add("timer_gettime timer_gettime64",
              [](Thread& thread, int id, Time now) { exchange_setting(thread, id, {}, now, 1); });
    calls.add("timer_getoverrun", [](Thread& thread, int id) { return kernel_of(thread).timers.find(id).overruns; });
    calls.add("timer_delete", [](Thread& thread, int id) { kernel_of(thread).timers.remove(id); });
}

} // namespace cellar::os
