#include "system/libspe/context.h"

namespace cellar::libspe {

void StopInfo::write(const Thread& thread, u64 address) const {
    thread.memory.store(address + offsetof(spe_stop_info_t, stop_reason), reason);
    thread.memory.store(address + offsetof(spe_stop_info_t, result), u64{result} << 32);
    thread.memory.store(address + offsetof(spe_stop_info_t, spu_status), status);
}

Context::Context(os::Process& process, unsigned number, u32 given_flags, std::shared_ptr<Gang> given_gang)
    : Controlled(number, process.chip), flags(given_flags), gang(std::move(given_gang)) {
    set_signal_or_mode(1, flags & SPE_CFG_SIGNOTIFY1_OR);
    set_signal_or_mode(2, flags & SPE_CFG_SIGNOTIFY2_OR);
}

bool Context::add_watcher(Thread& thread) {
    if (latest_watcher_ == &thread)
        return false;
    const std::lock_guard lock(watchers_lock_);
    latest_watcher_ = &thread;
    std::erase_if(watchers_, [&](const auto& other) { return other->ended() || other.get() == &thread; });
    // Any others look again by themselves, a little later. Waking a crowd for one word would cost more.
    constexpr std::size_t most_watchers = 4;
    const bool crowded = watchers_.size() == most_watchers;
    if (crowded)
        watchers_.erase(watchers_.begin());
    watchers_.push_back(thread.shared_from_this());
    return crowded;
}

void Context::being_polled() {
    if (!polled_)
        polled_ = true;
}

void Context::has_changed() {
    changes.wake();
    if (!polled_)
        return;
    polled_ = false;
    const std::lock_guard lock(watchers_lock_);
    for (const auto& thread : watchers_)
        thread->wake();
}

} // namespace cellar::libspe
