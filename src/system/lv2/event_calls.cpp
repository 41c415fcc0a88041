#include "system/linux/fields.h"
#include "system/lv2/calls.h"
#include "system/lv2/events.h"

#include <fmt/core.h>

namespace cellar::lv2 {
namespace {

struct EventPort : Object {
    static constexpr Kind kind = Kind::event_port;
    enum Type : u8 { local = 1, keyed = 3 };

    u32 type = local;
    u64 name = 0;
    Connection queue;
};

enum FlagMode : u8 { all_bits = 1, any_bit = 2, clear_those = 0x10, clear_all = 0x20 };

SleepQueue queue_for(u32 protocol) {
    require(protocol == SleepQueue::fifo || protocol == SleepQueue::priority);
    return SleepQueue(protocol);
}

void create_queue(Call& call, Out<u32> id, u32 attributes, u64 key, i32 depth) {
    require(depth > 0 && depth < 128);
    os::Fields fields(call.thread, attributes);
    const auto queue = std::make_shared<EventQueue>();
    queue->waiters = queue_for(fields.take<u32>());
    const u32 type = fields.take<u32>();
    require(type == EventQueue::for_ppu || type == EventQueue::for_spu);
    require(!call.kernel.keyed_queues.contains(key), EEXIST);
    queue->type = static_cast<EventQueue::Type>(type);
    queue->depth = depth;
    queue->key = key;
    queue->name = call.name_at(attributes + 8);
    id.put(call.kernel.objects.add(queue));
    if (key)
        call.kernel.keyed_queues[key] = queue->id;
}

void destroy_queue(Call& call, u32 id, u32 force) {
    require(force <= 1);
    const auto queue = call.find<EventQueue>(id);
    require(force || (queue->waiters.empty() && queue->receivers.empty()), EBUSY);
    call.kernel.keyed_queues.erase(queue->key);
    call.kernel.objects.remove(*queue);
    queue->waiters.wake_all({ECANCELED});
    for (Receiver* receiver : std::exchange(queue->receivers, {}))
        receiver->receive({ECANCELED}, {});
}

std::shared_ptr<EventQueue> queue_for_ppu(const Call& call, u32 id) {
    auto queue = call.find<EventQueue>(id);
    require(queue->type == EventQueue::for_ppu);
    return queue;
}

/// The event comes back in registers, and the caller stores it.
Status receive(Call& call, u32 id, u32 /*event*/, u64 timeout) {
    const auto queue = queue_for_ppu(call, id);
    const auto hand_over = [](Call& woken, Status status) {
        if (!status.code) {
            woken.reg(4) = woken.self.event.source;
            std::ranges::copy(woken.self.event.data, &woken.reg(5));
        }
        return status;
    };
    if (const std::optional<Event> event = queue->take()) {
        call.self.event = *event;
        return hand_over(call, ok);
    }
    const auto describe = [queue] {
        return fmt::format("waits for an event in the queue {:#x}{}", queue->id, queue->name);
    };
    return call.sleep(queue->waiters, timeout, describe, hand_over);
}

void try_receive(Call& call, u32 id, u32 address, i32 most, Out<u32> count) {
    const auto queue = queue_for_ppu(call, id);
    os::Fields fields(call.thread, address);
    i32 taken = 0;
    for (; taken < most && !queue->events.empty(); ++taken, queue->events.pop_front()) {
        const Event& event = queue->events.front();
        fields.put<u64>(event.source, event.data[0], event.data[1], event.data[2]);
    }
    if (taken == 0)
        call.thread.note_failed_poll();
    count.put(taken);
}

void create_port(Call& call, Out<u32> id, u32 type, u64 name) {
    require(type == EventPort::local || type == EventPort::keyed);
    const auto port = std::make_shared<EventPort>();
    port->type = type;
    id.put(call.kernel.objects.add(port));
    port->name = name ?: u64{process_id} << 32 | port->id;
}

void connect_port(const Call& call, u32 id, u32 queue, u32 type) {
    const auto port = call.find<EventPort>(id);
    auto target = call.find<EventQueue>(queue);
    require(port->type == type);
    port->queue.connect(std::move(target));
}

void create_flag(Call& call, Out<u32> id, u32 attributes, u64 bits) {
    constexpr u32 one_waiter = 0x10000, many_waiters = 0x20000;
    const auto flag = std::make_shared<EventFlag>();
    flag->waiters = queue_for(call.thread.memory.load<u32>(attributes));
    const u32 type = call.thread.memory.load<u32>(attributes + 20);
    require(type == one_waiter || type == many_waiters);
    flag->single_waiter = type == one_waiter;
    flag->bits = bits;
    flag->name = call.name_at(attributes + 24);
    id.put(call.kernel.objects.add(flag));
}

/// Without a timeout, it only tries.
Status wait_for_flag(Call& call, u32 id, u64 bits, u32 mode, u32 result, std::optional<u64> timeout) {
    const u32 test = mode & 0xf, clearing = mode & ~0xfU;
    require((test == all_bits || test == any_bit) && (!clearing || clearing == clear_those || clearing == clear_all));
    const auto flag = call.find<EventFlag>(id);
    const auto report = [flag, result](Call& woken, Status status) {
        if (result)
            woken.thread.memory.store(result, status.code ? flag->bits : woken.self.bits);
        return status;
    };
    call.self.bits = bits;
    call.self.mode = mode;
    if (flag->satisfy(call.self))
        return report(call, ok);
    if (!timeout)
        return call.busy();
    require(!flag->single_waiter || flag->waiters.empty(), EPERM);
    const auto describe = [flag, bits] {
        return fmt::format("waits for the bits {:#x} of the event flag {:#x}{}, which has {:#x}", bits, flag->id,
                           flag->name, flag->bits);
    };
    return call.sleep(flag->waiters, *timeout, describe, report);
}

} // namespace

Status EventQueue::send(const Event& event) {
    if (PpuThread* waiter = waiters.first()) {
        waiter->event = event;
        waiters.wake(*waiter);
    } else if (!receivers.empty()) {
        Receiver* receiver = receivers.front();
        receivers.pop_front();
        receiver->receive(ok, event);
    } else if (events.size() < depth) {
        events.push_back(event);
    } else {
        return {EBUSY};
    }
    return ok;
}

std::optional<Event> EventQueue::take() {
    if (events.empty())
        return std::nullopt;
    const Event event = events.front();
    events.pop_front();
    return event;
}

bool EventFlag::satisfy(PpuThread& thread) {
    const u64 wanted = thread.bits;
    if (thread.mode & all_bits ? (bits & wanted) != wanted : !(bits & wanted))
        return false;
    thread.bits = bits;
    if (thread.mode & (clear_those | clear_all))
        bits = thread.mode & clear_all ? 0 : bits & ~wanted;
    return true;
}

void EventFlag::set(u64 more) {
    bits |= more;
    for (PpuThread* waiter : waiters.in_order())
        if (satisfy(*waiter))
            waiters.wake(*waiter);
}

void add_event_calls(Calls& calls) {
    calls.add(128, create_queue);
    calls.add(129, destroy_queue);
    calls.add(130, receive);
    calls.add(131, try_receive);
    calls.add(133, [](Call& call, u32 id) { call.find<EventQueue>(id)->events.clear(); });

    calls.add(134, create_port);
    calls.add(135, [](Call& call, u32 id) {
        const auto port = call.find<EventPort>(id);
        require(!port->queue, EISCONN);
        call.kernel.objects.remove(*port);
    });
    calls.add(136, [](Call& call, u32 id, u32 queue) { connect_port(call, id, queue, EventPort::local); });
    calls.add(140, [](Call& call, u32 id, u64 key) {
        require(key);
        require(call.kernel.keyed_queues.contains(key), ESRCH);
        connect_port(call, id, call.kernel.keyed_queues[key], EventPort::keyed);
    });
    calls.add(137, [](Call& call, u32 id) { call.find<EventPort>(id)->queue.disconnect(); });
    calls.add(138, [](Call& call, u32 id, u64 first, u64 second, u64 third) {
        const auto port = call.find<EventPort>(id);
        return port->queue.send({port->name, {first, second, third}});
    });

    calls.add(82, create_flag);
    calls.add(83, [](Call& call, u32 id) {
        const auto flag = call.find<EventFlag>(id);
        require(flag->waiters.empty(), EBUSY);
        call.kernel.objects.remove(*flag);
    });
    calls.add(85, [](Call& call, u32 id, u64 bits, u32 mode, u32 result, u64 timeout) {
        return wait_for_flag(call, id, bits, mode, result, timeout);
    });
    calls.add(86, [](Call& call, u32 id, u64 bits, u32 mode, u32 result) {
        return wait_for_flag(call, id, bits, mode, result, {});
    });
    calls.add(87, [](Call& call, u32 id, u64 bits) { call.find<EventFlag>(id)->set(bits); });
    calls.add(118, [](Call& call, u32 id, u64 kept) { call.find<EventFlag>(id)->bits &= kept; });
    calls.add(132, [](Call& call, u32 id, u32 count) {
        SleepQueue& waiters = call.find<EventFlag>(id)->waiters;
        if (count)
            call.thread.memory.store<u32>(count, waiters.in_order().size());
        waiters.wake_all({ECANCELED});
    });
    calls.add(139, [](Call& call, u32 id, Out<u64> bits) { bits.put(call.find<EventFlag>(id)->bits); });
}

} // namespace cellar::lv2
