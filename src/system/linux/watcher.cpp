#include "system/linux/watcher.h"

#include "machine/fault.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

namespace cellar::os {
namespace {

/// Sent to the watcher's own thread, it ends a poll.
constexpr int nudge_signal = SIGURG;
/// Out of the way of programs that expect the lowest free number.
constexpr int high_descriptor = 255;

sigset_t host_set(u64 mask) {
    sigset_t set{};
    store_as(&set, mask);
    return set;
}

u64 change_host_mask(int how, u64 mask) {
    sigset_t set = host_set(mask), before{};
    pthread_sigmask(how, &set, &before);
    return load_as<u64>(&before);
}

} // namespace

u64 set_host_mask(u64 mask) { return change_host_mask(SIG_SETMASK, mask); }

void act_by_default(int signal) {
    // A core file would be Cellar's, not the program's.
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    std::signal(signal, SIG_DFL);
    const u64 before = change_host_mask(SIG_UNBLOCK, bit_of(signal));
    std::raise(signal);
    set_host_mask(before);
}

Watcher::Watcher(Signals& signals, Waiters& children) : signals_(signals), children_(children) {
    const sigset_t set = host_set(outside_signals);
    signal_file_ = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
    if (signal_file_ < 0)
        machine::refuse("cannot watch for signals: {}", std::strerror(errno));
    if (const int moved = fcntl(signal_file_, F_DUPFD_CLOEXEC, high_descriptor); moved >= 0)
        close(std::exchange(signal_file_, moved));
    inherited_mask_ = change_host_mask(SIG_BLOCK, outside_signals);
    start();
}

Watcher::~Watcher() {
    stop();
    // What is still pending was meant for the guest.
    for (signalfd_siginfo info; read(signal_file_, &info, sizeof info) > 0;) {
    }
    close(signal_file_);
    set_host_mask(inherited_mask_);
}

void Watcher::start() {
    stopping_ = false;
    watched_.clear();
    thread_ = std::thread([this] { work(); });
}

void Watcher::stop() {
    if (!thread_.joinable())
        return;
    stopping_ = true;
    nudge();
    thread_.join();
}

void Watcher::nudge() { pthread_kill(thread_.native_handle(), nudge_signal); }

void Watcher::watch(Thread& thread, std::vector<pollfd> descriptors) {
    const std::lock_guard lock(mutex_);
    watched_[thread.shared_from_this()] = std::move(descriptors);
    nudge();
}

/// A poll keeps its files open, and would hide their closing from the other end of a pipe. So this leaves an entry
/// without a thread, which the watcher removes when it is between polls.
void Watcher::forget(const Thread& thread) {
    std::unique_lock lock(mutex_);
    if (!std::erase_if(watched_, [&](const auto& entry) { return entry.first.get() == &thread; }))
        return;
    watched_.try_emplace(nullptr);
    for (nudge(); watched_.contains(nullptr); lock.lock()) {
        lock.unlock();
        std::this_thread::yield();
    }
}

void Watcher::work() {
    while (!stopping_) {
        std::vector<pollfd> descriptors{{signal_file_, POLLIN}};
        std::vector<std::shared_ptr<Thread>> owners(1);
        std::unique_lock lock(mutex_);
        watched_.erase(nullptr);
        for (const auto& [thread, own] : watched_) {
            descriptors.insert(descriptors.end(), own.begin(), own.end());
            owners.resize(descriptors.size(), thread);
        }
        lock.unlock();
        poll(descriptors.data(), descriptors.size(), -1);
        if (descriptors[0].revents)
            read_signals();
        lock.lock();
        for (std::size_t n = 1; n < descriptors.size(); ++n)
            if (descriptors[n].revents && watched_.erase(owners[n]))
                owners[n]->wake();
    }
}

void Watcher::read_signals() {
    for (signalfd_siginfo info; read(signal_file_, &info, sizeof info) > 0;) {
        const int number = static_cast<int>(info.ssi_signo);
        if (number == nudge_signal && static_cast<int>(info.ssi_pid) == getpid())
            continue;
        // Dying here and now works however busy the guest is, and lets a shell see the cause.
        if (signals_.would_kill(number))
            act_by_default(number);
        signals_.send({.number = number,
                       .code = info.ssi_code,
                       .sender = static_cast<int>(info.ssi_pid),
                       .user = info.ssi_uid,
                       .value = number == SIGCHLD ? static_cast<u32>(info.ssi_status) : info.ssi_ptr});
        if (number == SIGCHLD)
            children_.wake();
    }
}

} // namespace cellar::os
