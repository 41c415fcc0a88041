// Clocks, sleep and timers. System time counts microseconds on the scheduler's clock.
#include "system/linux/clocks.h"
#include "system/lv2/calls.h"
#include "system/lv2/timers.h"

namespace cellar::lv2 {
namespace {

constexpr u64 shortest_period = 100;

u64 system_time(const Call& call) { return call.thread.now() / cycles_a_microsecond; }

void sleep_for(Call& call, u64 microseconds) {
    if (microseconds == 0)
        return call.thread.note_failed_poll();
    if (const i64 end = call.thread.deadline_after(after(0, microseconds)); call.thread.now() < end)
        call.thread.wait({.describe = [] { return "sleeps for ever"; },
                          .deadline = end,
                          .on_signal = os::Wait::OnSignal::keep_waiting});
}

void start_timer(Call& call, u32 id, u64 first, u64 period) {
    const auto timer = call.find<Timer>(id);
    require(period == 0 || period >= shortest_period);
    require(bool(timer->queue), ENOTCONN);
    require(!timer->next, EBUSY);
    require(period || first > system_time(call), ETIMEDOUT);
    constexpr u64 far_future = machine::never / cycles_a_microsecond;
    timer->period = std::min(period, far_future);
    timer->next = std::min(first ?: system_time(call) + timer->period, far_future);
    if (!call.kernel.timers)
        call.kernel.timers = std::make_unique<Timers>(call.kernel);
    call.kernel.timers->watch(timer);
}

} // namespace

void Timers::watch(const std::shared_ptr<Timer>& timer) {
    if (!std::ranges::count(running_, timer))
        running_.push_back(timer);
    kernel_.process.chip.scheduler->wake(*this);
}

machine::Turn Timers::take_turn(bool /*others_ready*/) {
    const std::lock_guard lock(kernel_.mutex);
    const u64 now = (kernel_.process.chip.options.cycles ? clock_ : machine::host_time()) / cycles_a_microsecond;
    machine::Turn turn{machine::Turn::End::waiting, false};
    for (const auto& timer : running_) {
        // Expiries that a full queue or a busy host has missed are lost.
        for (bool room = true; timer->next && *timer->next <= now;) {
            timer->event.data[2] = *timer->next;
            room = room && !timer->queue.send(timer->event).code;
            turn.progressed |= room;
            if (timer->period)
                *timer->next += timer->period * (room ? 1 : (now - *timer->next) / timer->period + 1);
            else
                timer->next.reset();
        }
        if (timer->next && timer->queue)
            turn.deadline = std::min(turn.deadline, after(0, *timer->next));
        else
            timer->next.reset();
    }
    std::erase_if(running_, [](const auto& timer) { return !timer->next; });
    return turn;
}

void add_time_calls(Calls& calls) {
    calls.add("sys_time_get_system_time", [](Call& call) { return system_time(call); });
    calls.add(147, [](Call&) { return ppu::time_base_rate; });
    calls.add(145, [](Call& call, Out<i64> seconds, Out<i64> nanoseconds) {
        const i64 now = read_clock(call.thread, CLOCK_REALTIME);
        seconds.put(now / os::second);
        nanoseconds.put(now % os::second);
    });
    // The console keeps UTC.
    calls.add(144, [](Call&, Out<i32> zone, Out<i32> summer) { zone.put(0), summer.put(0); });
    calls.add(141, sleep_for);
    calls.add(142, [](Call& call, u32 seconds) { sleep_for(call, u64{seconds} * 1'000'000); });

    calls.add(70, [](Call& call, Out<u32> id) { id.put(call.kernel.objects.add(std::make_shared<Timer>())); });
    calls.add(71, [](Call& call, u32 id) {
        const auto timer = call.find<Timer>(id);
        require(!timer->queue, EISCONN);
        call.kernel.objects.remove(*timer);
    });
    calls.add(72, [](Call& call, u32 id, u32 address) {
        const auto timer = call.find<Timer>(id);
        os::Fields(call.thread, address)
            .put<u64>(timer->next.value_or(0), timer->period)
            .put<u32>(timer->next.has_value());
    });
    calls.add(73, start_timer);
    calls.add(74, [](Call& call, u32 id) { call.find<Timer>(id)->next.reset(); });
    calls.add(75, [](Call& call, u32 id, u32 queue, u64 name, u64 first, u64 second) {
        const auto timer = call.find<Timer>(id);
        timer->queue.connect(call.find<EventQueue>(queue));
        timer->event = {name ?: u64{process_id} << 32 | id, {first, second}};
    });
    calls.add(76, [](Call& call, u32 id) {
        const auto timer = call.find<Timer>(id);
        timer->next.reset();
        timer->queue.disconnect();
    });
}

} // namespace cellar::lv2
