// Calls on one thread of a group, and spu_printf.
#include "system/lv2/calls.h"
#include "system/lv2/spus.h"

namespace cellar::lv2 {
namespace {

constexpr u32 user_event = 1;
constexpr std::size_t most_queues = 32;

SpuThread& thread_of(const Call& call, u32 id) { return call.kernel.spus->find_thread(id); }

/// Acts on a thread once its group is under way. Until then the call waits, and is served again.
void reach(const Call& call, u32 id, auto act) {
    SpuThread& thread = thread_of(call, id);
    if (!thread.group.unbegun())
        return act(thread);
    thread.group.early_callers.add(call.thread);
    call.thread.wait({.on_signal = os::Wait::OnSignal::keep_waiting});
}

/// Local store exists only during a run.
void reach_store(const Call& call, u32 id, u32 address, u32 size, auto act) {
    require(address < local_store_size && std::has_single_bit(size) && size <= 8 && address % size == 0);
    require(thread_of(call, id).group.state() == Group::State::started, ESTAT);
    reach(call, id, act);
}

void write_store(Call& call, u32 id, u32 address, u64 value, u32 size) {
    reach_store(call, id, address, size, [&](SpuThread& thread) {
        const auto bytes = std::bit_cast<std::array<u8, 8>>(os::big_endian(value));
        thread.write_local_store(address, std::span(bytes).last(size));
    });
}

void read_store(Call& call, u32 id, u32 address, Out<u64> value, u32 size) {
    reach_store(call, id, address, size, [&](const SpuThread& thread) {
        std::array<u8, 8> bytes{};
        thread.read_local_store(address, std::span(bytes).last(size));
        value.put(os::big_endian(std::bit_cast<u64>(bytes)));
    });
}

Connection& port_of(const Call& call, u32 id, u32 event, u32 port) {
    SpuThread& thread = thread_of(call, id);
    require(event == user_event && port < thread.ports.size());
    return thread.ports[port];
}

/// A binding outlasts its queue.
void bind_queue(Call& call, u32 id, u32 queue_id, u32 number) {
    auto& queues = thread_of(call, id).queues;
    const auto queue = call.find<EventQueue>(queue_id);
    require(queue->type == EventQueue::for_spu);
    require(
        std::ranges::none_of(queues, [&](const auto& bound) { return bound.first == number || bound.second == queue; }),
        EBUSY);
    require(queues.size() < most_queues, EAGAIN);
    queues.emplace(number, queue);
}

/// A console's program has a thread of its own that prints, and gives liblv2 the functions that attach to it. For a
/// Linux program, Cellar prints.
void add_printf_calls(Calls& calls) {
    calls.add("_sys_spu_printf_initialize", [](Call& call, u32 first, u32 second, u32 third, u32 fourth) {
        if (call.kernel.loaded)
            call.kernel.loaded->printf_hooks = {first, second, third, fourth};
        call.kernel.spus->printf_ready = true;
    });
    calls.add("_sys_spu_printf_finalize", [](Call& call) { call.kernel.spus->printf_ready = false; });

    for (unsigned hook = 0;
         const std::string name : {"attach_group", "detach_group", "attach_thread", "detach_thread"}) {
        calls.add("_sys_spu_printf_" + name, [hook = hook++](Call& call, u32 id) {
            require(call.kernel.spus->printf_ready, ESTAT);
            if (call.kernel.loaded)
                return call.jump(call.kernel.loaded->printf_hooks[hook]), Untouched{};
            const bool attaches = hook % 2 == 0;
            if (hook >= 2) {
                thread_of(call, id).prints = attaches;
            } else {
                const auto group = call.find<Group>(id);
                require(group->state() != Group::State::incomplete, ESTAT);
                for (const auto& thread : group->threads)
                    thread->prints = attaches;
            }
            return give_result(call, ok), Untouched{};
        });
    }
}

} // namespace

void add_spu_thread_calls(Calls& calls) {
    calls.add(165, [](Call& call, u32 id, Out<u32> status) {
        const std::optional<u32> known = thread_of(call, id).exit_status;
        if (known)
            return status.put(*known), ok;
        return call.thread.note_failed_poll(), Status{ESTAT};
    });
    calls.add(166,
              [](Call& call, u32 id, u32 address) { thread_of(call, id).arguments = read_arguments(call, address); });
    calls.add(181, write_store);
    calls.add(182, read_store);
    calls.add(184, [](Call& call, u32 id, u32 number, u32 word) {
        require(number <= 1);
        reach(call, id, [&](SpuThread& thread) { thread.write_signal(number + 1, word); });
    });
    calls.add(187, [](Call& call, u32 id, u64 modes) {
        require(modes <= 3);
        SpuThread& thread = thread_of(call, id);
        set_signal_modes(thread, thread.signal_modes = modes);
    });
    calls.add(188, [](Call& call, u32 id, Out<u64> modes) { modes.put(thread_of(call, id).signal_modes); });
    calls.add(
        190, [](Call& call, u32 id, u32 word) { reach(call, id, [&](SpuThread& thread) { thread.send_word(word); }); });

    calls.add(191, [](Call& call, u32 id, u32 queue, u32 event, u32 port) {
        port_of(call, id, event, port).connect(call.find<EventQueue>(queue));
    });
    calls.add(192, [](Call& call, u32 id, u32 event, u32 port) { port_of(call, id, event, port).disconnect(); });
    calls.add(193, bind_queue);
    calls.add(194, [](Call& call, u32 id, u32 number) { require(thread_of(call, id).queues.erase(number), ESRCH); });
    add_printf_calls(calls);
}

} // namespace cellar::lv2
