#include "system/libspe/events.h"

#include <fmt/format.h>

#include <set>

namespace cellar::libspe {
namespace {

/// spe_event_unit_t is a word, a pointer and a doubleword.
u64 data_offset(const Thread& thread) { return 2 * thread.word_size(); }
u64 unit_size(const Thread& thread) { return data_offset(thread) + 8; }

void require_events(const Context& context) {
    if (!(context.flags & SPE_EVENTS_ENABLE))
        throw Failure{ENOTSUP};
}

bool holds(Context& context, u32 event) {
    switch (event) {
    case SPE_EVENT_OUT_INTR_MBOX:
        return context.available(Context::Box::interrupt);
    case SPE_EVENT_IN_MBOX:
        return context.available(Context::Box::inbound);
    case SPE_EVENT_TAG_GROUP:
        return context.unreported_tags;
    default:
        const std::lock_guard lock(context.mutex);
        return !context.unread_stops.empty();
    }
}

void count_listener(Context& context, u32 event, int change) {
    const std::lock_guard lock(context.mutex);
    context.stop_listeners += event == SPE_EVENT_SPE_STOPPED ? change : 0;
}

} // namespace

EventHandlers::Handler& EventHandlers::handler(const Call& call) {
    const auto found = handlers_.find(call.pointer(0));
    if (found == handlers_.end())
        throw Failure{ESRCH};
    return found->second;
}

i64 EventHandlers::create() {
    const std::lock_guard lock(mutex_);
    handlers_.try_emplace(++last_handle_);
    return static_cast<i64>(last_handle_);
}

i64 EventHandlers::destroy(const Call& call) {
    const std::lock_guard lock(mutex_);
    for (const Interest& interest : handler(call).interests)
        count_listener(*interest.context, interest.event, -1);
    handler(call).waiters.wake();
    handlers_.erase(call.pointer(0));
    return 0;
}

i64 EventHandlers::change(const Call& call, bool adding) {
    const Thread& thread = call.thread;
    const std::lock_guard lock(mutex_);
    Handler& own = handler(call);
    const u64 unit = call.required(1);
    const u32 events = thread.memory.load<u32>(unit);
    const u64 data = thread.memory.load<u64>(unit + data_offset(thread));
    const auto context = call.registry.context(thread.load_word(unit + thread.word_size()), EINVAL);
    require_events(*context);
    if (events & ~SPE_EVENT_ALL_EVENTS)
        throw Failure{ENOTSUP};

    for (u32 event = 1; event <= events; event <<= 1) {
        if (!(events & event))
            continue;
        const auto removed = std::erase_if(
            own.interests, [&](const Interest& old) { return old.context == context && old.event == event; });
        if (adding)
            own.interests.push_back({context, event, data});
        count_listener(*context, event, adding - static_cast<int>(removed));
    }
    own.waiters.wake();
    return 0;
}

i64 EventHandlers::report(const Call& call, Handler& handler) {
    const Thread& thread = call.thread;
    std::vector<Interest>& interests = handler.interests;
    i64 count = 0;
    auto next = interests.begin();
    for (; next != interests.end() && count < call.integer(2); ++next) {
        if (!holds(*next->context, next->event))
            continue;
        const u64 unit = call.pointer(1) + count++ * unit_size(thread);
        thread.memory.store(unit, next->event);
        thread.store_word(unit + thread.word_size(), next->context->handle);
        thread.memory.store(unit + data_offset(thread), next->data);
    }
    std::rotate(interests.begin(), next, interests.end());
    return count;
}

std::string EventHandlers::describe(const Handler& handler) {
    std::set<unsigned> numbers;
    for (const Interest& interest : handler.interests)
        numbers.insert(interest.context->number());
    if (numbers.empty())
        return "waits for an SPE's event, but has none registered. Call spe_event_handler_register first";
    return fmt::format("waits for an event of SPE {}", fmt::join(numbers, " or "));
}

i64 EventHandlers::wait(const Call& call) {
    Thread& thread = call.thread;
    const std::lock_guard lock(mutex_);
    Handler& own = handler(call);
    if (!call.pointer(1) || call.integer(2) <= 0)
        throw Failure{EINVAL};
    std::erase_if(own.interests, [](const Interest& interest) { return interest.context->destroyed.load(); });
    if (const i64 count = report(call, own))
        return count;

    own.waiters.add(thread);
    for (const Interest& interest : own.interests)
        interest.context->changes.add(thread);
    const i32 milliseconds = call.integer(3);
    const i64 deadline =
        milliseconds < 0 ? machine::never : thread.deadline_after(milliseconds * (ppu::clock_rate / 1000));
    if (const i64 count = report(call, own))
        return count;
    if (milliseconds == 0)
        thread.note_failed_poll();
    if (thread.now() >= deadline)
        return 0;
    // Destroying the handler wakes the thread, which then waits no longer.
    return thread.wait({.describe = [&own] { return describe(own); }, .deadline = deadline});
}

i64 read_stop_info(const Call& call) {
    const std::shared_ptr<Context> context = call.context();
    require_events(*context);
    const std::lock_guard lock(context->mutex);
    if (context->unread_stops.empty()) {
        context->changes.add(call.thread);
        call.thread.note_failed_poll();
        return -EAGAIN;
    }
    if (call.pointer(1))
        context->unread_stops.front().write(call.thread, call.pointer(1));
    context->unread_stops.pop_front();
    return 0;
}

} // namespace cellar::libspe
