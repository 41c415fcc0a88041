// Calls on whole thread groups.
#include "system/linux/fields.h"
#include "system/lv2/calls.h"
#include "system/lv2/spus.h"
#include "system/printable.h"

#include <fmt/core.h>

namespace cellar::lv2 {
namespace {

using State = Group::State;

enum GroupEvent : u8 { run_event = 1, exception_event = 2 };

bool is_priority(i32 priority) { return priority >= 16 && priority <= 255; }

/// A console has as many usable SPUs whatever the program asks for.
void initialise(Call& call, u32 /*usable*/, u32 raw) {
    Spus& spus = *call.kernel.spus;
    require(raw <= Spus::most_raw);
    require(spus.fit(raw), EBUSY);
    spus.raw_limit = raw;
    spus.share_out();
}

std::string read_name(const Call& call, u32 address, u32 size) {
    require(size <= 128);
    std::vector<u8> bytes(size ? size - 1 : 0);
    call.thread.memory.read(address, bytes);
    const std::string name(bytes.begin(), std::ranges::find(bytes, 0));
    return name.empty() ? name : " \"" + system::printable(name) + '"';
}

void create(Call& call, Out<u32> id, u32 size, i32 priority, u32 attributes) {
    Spus& spus = *call.kernel.spus;
    os::Fields fields(call.thread, attributes);
    const u32 name_size = fields.take<u32>();
    std::string name = read_name(call, fields.take<u32>(), name_size);
    const u32 type = fields.take<u32>();
    const bool exclusive = type == (Group::exclusive | Group::no_context);
    require(exclusive || !(type & ~(Group::from_container | Group::with_system)));
    require(size >= (type & Group::with_system ? 2 : 1) && size <= Spus::count - spus.raw_limit);
    require(exclusive || (type & Group::with_system) || is_priority(priority));
    Charge charge(type & Group::from_container ? call.find<Container>(fields.take<u32>()) : call.kernel.memory.user,
                  exclusive ? 0 : u64{size} * local_store_size);
    const auto group = std::make_shared<Group>(call.kernel, size, type, std::move(charge));
    require(spus.fit(spus.raw_limit, group.get()), EBUSY);
    group->name = std::move(name);
    group->priority = priority;
    spus.add(group);
    spus.share_out();
    id.put(group->id);
}

void destroy(Call& call, u32 id) {
    const auto group = call.find<Group>(id);
    require(group->state() <= State::ready, EBUSY);
    group->joiner.wake_all({ESRCH});
    call.kernel.spus->remove(*group);
}

void add_thread(Call& call, Out<u32> id, u32 group_id, u32 number, u32 image_address, u32 attributes, u32 arguments) {
    constexpr u32 interrupts_option = 1, decrementer_option = 2;
    require(number < 256);
    os::Fields fields(call.thread, attributes);
    const u32 name = fields.take<u32>();
    read_name(call, name, fields.take<u32>());
    const u32 options = fields.take<u32>();
    require(!(options & ~(interrupts_option | decrementer_option)));
    const std::array<u64, 4> values = read_arguments(call, arguments);
    Image image = read_image(call, image_address);
    const auto group = call.find<Group>(group_id);
    require(group->state() == State::incomplete && !group->has_number(number), EBUSY);
    SpuThread& thread = group->add_thread(number, std::move(image));
    thread.arguments = values;
    thread.decrementer_runs = options & decrementer_option;
    id.put(thread.id);
}

void start(Call& call, u32 id) {
    const auto group = call.find<Group>(id);
    if (group->state() == State::incomplete)
        call.kernel.process.warn(
            fmt::format("{} cannot start, for it was created for {} threads and has {}. Initialise "
                        "them all first",
                        group->describe(), group->size, group->threads.size()));
    require(group->state() == State::ready, ESTAT);
    group->start();
}

Status await_rest(const Call& call, const std::shared_ptr<Group>& group, Status result = ok) {
    if (group->is_at_rest())
        return result;
    return call.sleep(
        group->stoppers, 0, [group] { return "waits to stop " + group->describe(); },
        [result](Call&, Status) { return result; });
}

std::shared_ptr<Group> scheduled_group(const Call& call, u32 id) {
    auto group = call.find<Group>(id);
    require(group->has_context() && !(group->type & Group::with_system));
    return group;
}

Status terminate(Call& call, u32 id, u32 status) {
    const auto group = call.find<Group>(id);
    if (group->state() == State::ending)
        return await_rest(call, group, {ESTAT});
    require(group->state() == State::started && !group->is_receiving(), ESTAT);
    group->end(Group::terminated, status);
    return await_rest(call, group);
}

Status join(Call& call, u32 id, u32 cause, u32 status) {
    const auto group = call.find<Group>(id);
    require(group->state() != State::incomplete, ESTAT);
    require(group->joiner.empty(), EBUSY);
    const auto report = [cause, status](Call& woken, Status result) {
        if (!result.code) {
            woken.thread.memory.store(cause, woken.self.mode);
            woken.thread.memory.store<u32>(status, woken.self.bits);
        }
        return result;
    };
    if (const std::optional<Group::Outcome> outcome = std::exchange(group->outcome, {})) {
        call.self.mode = outcome->cause;
        call.self.bits = outcome->status;
        return report(call, ok);
    }
    return call.sleep(group->joiner, 0, [group] { return "waits to join " + group->describe(); }, report);
}

Connection& connection_for(Group& group, u32 event) {
    require(event == run_event || event == exception_event);
    return event == run_event ? group.run_events : group.exception_events;
}

/// Takes the first of the ports asked for that is free in every thread.
void connect_all(Call& call, u32 id, u32 queue_id, u64 ports, Out<u8> chosen) {
    require(ports);
    const auto group = call.find<Group>(id);
    const auto queue = call.find<EventQueue>(queue_id);
    require(group->state() != State::incomplete, ESTAT);
    for (u8 port = 0; port < 64; ++port) {
        if (!(ports >> port & 1) ||
            std::ranges::any_of(group->threads, [&](const auto& thread) { return bool(thread->ports[port]); }))
            continue;
        for (const auto& thread : group->threads)
            thread->ports[port].connect(queue);
        return chosen.put(port);
    }
    throw Failure{EISCONN};
}

} // namespace

std::array<u64, 4> read_arguments(const Call& call, u32 address) {
    os::Fields fields(call.thread, address);
    return {fields.take<u64>(), fields.take<u64>(), fields.take<u64>(), fields.take<u64>()};
}

void add_group_calls(Calls& calls) {
    calls.add(169, initialise);
    calls.add(170, create);
    calls.add(171, destroy);
    calls.add(172, add_thread);
    calls.add(173, start);
    calls.add(174, [](Call& call, u32 id) {
        const auto group = scheduled_group(call, id);
        require(group->state() == State::started, ESTAT);
        group->suspend(true);
        return await_rest(call, group);
    });
    calls.add(175, [](Call& call, u32 id) {
        const auto group = scheduled_group(call, id);
        require(group->is_suspended(), ESTAT);
        group->suspend(false);
    });
    // Those to whom it would yield are running already.
    calls.add(176, [](Call& call, u32 id) {
        const auto group = call.find<Group>(id);
        require(!group->has_context() || group->may_run(), ESTAT);
    });
    calls.add(177, terminate);
    calls.add(178, join);
    calls.add(179, [](Call& call, u32 id, i32 priority) {
        const auto group = scheduled_group(call, id);
        require(is_priority(priority));
        group->priority = priority;
        call.kernel.spus->share_out();
    });
    calls.add(180, [](Call& call, u32 id, Out<i32> priority) {
        const auto group = call.find<Group>(id);
        priority.put(group->has_context() ? group->priority : 0);
    });

    calls.add(185, [](Call& call, u32 id, u32 queue, u32 event) {
        connection_for(*call.find<Group>(id), event).connect(call.find<EventQueue>(queue), EBUSY);
    });
    calls.add(186, [](Call& call, u32 id, u32 event) { connection_for(*call.find<Group>(id), event).cut(); });
    calls.add(251, connect_all);
    calls.add(252, [](Call& call, u32 id, u32 port) {
        require(port < 64);
        for (const auto& thread : call.find<Group>(id)->threads)
            thread->ports[port].cut();
    });
}

} // namespace cellar::lv2
