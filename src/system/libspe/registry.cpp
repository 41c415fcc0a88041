#include "system/libspe/registry.h"

#include <cellar/machine.h>

#include <set>

namespace cellar::libspe {
namespace {

constexpr u32 known_flags =
    SPE_CFG_SIGNOTIFY1_OR | SPE_CFG_SIGNOTIFY2_OR | SPE_MAP_PS | SPE_EVENTS_ENABLE | SPE_AFFINITY_MEMORY | SPE_NOSCHED;
/// A power of two, so that local store is aligned to its size.
constexpr u32 window_size = std::bit_ceil(spe_window::size);

auto find(const auto& objects, u64 key, int error = ESRCH) {
    const auto found = objects.find(key);
    if (found == objects.end())
        throw Failure{error};
    return found->second;
}

} // namespace

std::shared_ptr<Context> Registry::context(u64 handle, int error) const {
    const std::shared_lock lock(mutex_);
    return find(by_handle_, handle, error);
}

std::shared_ptr<Context> Registry::context_at(u64 window) const {
    const std::shared_lock lock(mutex_);
    return find(by_window_, window);
}

/// Neighbours form chains, which must fit on one chip, and only one context can be the nearest to memory.
std::shared_ptr<Context> Registry::check_affinity(u32 flags, const std::shared_ptr<Gang>& gang, u64 neighbour) const {
    if (!gang)
        throw Failure{EINVAL};
    if (gang->has_run)
        throw Failure{EBUSY};
    unsigned placed = 0;
    for (const auto& [handle, other] : by_handle_) {
        if (other->gang != gang)
            continue;
        if (flags & other->flags & SPE_AFFINITY_MEMORY)
            throw Failure{EEXIST};
        placed += other->has_affinity;
    }
    if (!neighbour)
        return nullptr;
    std::shared_ptr<Context> next = find(by_handle_, neighbour);
    if (next->gang != gang)
        throw Failure{EINVAL};
    std::erase_if(next->neighbours, [](const auto& weak) {
        const auto other = weak.lock();
        return !other || other->destroyed;
    });
    if (next->neighbours.size() == 2 ||
        placed + !next->has_affinity >= std::min(process_.chip.options.spes, spes_a_node))
        throw Failure{EEXIST};
    return next;
}

unsigned Registry::free_number() const {
    std::set<unsigned> taken;
    for (const auto& [window, context] : by_window_)
        taken.insert(context->number());
    unsigned number = 0;
    while (taken.contains(number))
        ++number;
    return number;
}

void Registry::create(u64 handle, u32 flags, u64 gang_handle, std::optional<u64> neighbour) {
    if (flags & (SPE_ISOLATE | SPE_ISOLATE_EMULATE)) {
        process_.warn("an SPE cannot be isolated, so spe_context_create fails. Leave out SPE_ISOLATE");
        throw Failure{ENODEV};
    }
    const std::lock_guard lock(mutex_);
    if ((flags & ~known_flags) || by_handle_.contains(handle))
        throw Failure{EINVAL};
    sweep();
    const std::shared_ptr<Gang> gang = gang_handle ? find(gangs_, gang_handle) : nullptr;
    const std::shared_ptr<Context> next = neighbour ? check_affinity(flags, gang, *neighbour) : nullptr;

    const auto context = std::make_shared<Context>(process_, free_number(), flags, gang);
    context->handle = handle;
    context->window = process_.memory.map_device(*context, window_size);
    context->has_affinity = next || (flags & SPE_AFFINITY_MEMORY);
    if (next) {
        next->has_affinity = true;
        next->neighbours.push_back(context);
        context->neighbours.push_back(next);
    }
    by_handle_[handle] = by_window_[context->window] = context;
    process_.chip.scheduler->start(*context);
}

void Registry::destroy(u64 handle) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Context> context = find(by_handle_, handle);
    by_handle_.erase(handle);
    context->destroyed = true;
    lock.unlock();
    context->changes.wake();
    for (Line& line : context->lines)
        line.dismiss();
    release(context);
}

void Registry::release(const std::shared_ptr<Context>& context) {
    if (!context->destroyed)
        return;
    const std::scoped_lock lock(mutex_, context->mutex);
    const auto found = by_window_.find(context->window);
    if (context->in_use() || found == by_window_.end() || found->second != context)
        return;
    by_window_.erase(found);
    process_.memory.unmap_device(context->window);
    context->assistant.reset();
    context->retire();
    sweep();
    retired_.push_back(context);
}

void Registry::sweep() {
    std::erase_if(retired_, [this](const auto& context) {
        const bool left = context->left();
        past_instructions_ += left ? context->instructions() : 0;
        return left;
    });
}

void Registry::create_gang(u64 handle) {
    const std::lock_guard lock(mutex_);
    gangs_[handle] = std::make_shared<Gang>();
}

void Registry::destroy_gang(u64 handle) {
    const std::lock_guard lock(mutex_);
    if (!gangs_.erase(handle))
        throw Failure{ESRCH};
}

u64 Registry::instructions() const {
    u64 total = past_instructions_;
    for (const auto& [window, context] : by_window_)
        total += context->instructions();
    for (const auto& context : retired_)
        total += context->instructions();
    return total;
}

} // namespace cellar::libspe
