#include "system/linux/kernel.h"
#include "system/linux/report.h"

#include <fmt/core.h>

namespace cellar::os {
namespace {

constexpr int first_queued = 32;
constexpr std::size_t longest_queue = 4096;
constexpr u64 unblockable = bit_of(SIGKILL, SIGSTOP);
constexpr u64 ignored_by_default = bit_of(SIGCHLD, SIGCONT, SIGURG, SIGWINCH);
constexpr u64 stopping = bit_of(SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU);
/// Those whose dispositions the host shares, for the sake of children and of execve.
constexpr u64 shared_with_host = outside_signals | bit_of(SIGTTIN, SIGTTOU);

void alert(Thread& thread) {
    thread.signals->alerted = true;
    thread.wake();
}

bool accepts(const Thread& thread, int number) {
    return (~thread.signals->blocked | thread.signals->awaited) & bit_of(number);
}

[[noreturn]] void die(const Thread& thread, const Signal& signal) {
    const int status = 128 + signal.number;
    if (!signal.explanation.empty())
        throw Error(report(thread, signal.explanation), status);
    if (signal.number == SIGABRT)
        throw Error(report(thread, "aborted. This is usually a failed assertion or an uncaught exception"), status);
    throw Exit{status, true};
}

} // namespace

Signals::Signals(Threads& threads) : threads_(threads) {
    for (int number = 1; number <= signal_count; ++number)
        if (struct sigaction host{}; sigaction(number, nullptr, &host) == 0 && host.sa_handler == SIG_IGN)
            actions_[number].handler = Action::ignore;
}

bool Signals::ignores(int number) const {
    const u64 handler = actions_[number].handler;
    return handler == Action::ignore || (handler == Action::by_default && (ignored_by_default & bit_of(number)));
}

bool Signals::would_kill(int number) {
    const std::lock_guard lock(mutex_);
    const auto unblocked = [number](const auto& thread) { return !(thread->signals->blocked & bit_of(number)); };
    return actions_[number].handler == Action::by_default && !((ignored_by_default | stopping) & bit_of(number)) &&
           std::ranges::any_of(threads_.living(), unblocked);
}

/// As on Linux, the first thread is preferred.
void Signals::alert_taker(int number) {
    for (const auto& thread : threads_.living())
        if (accepts(*thread, number))
            return alert(*thread);
}

void Signals::send(Signal signal, Thread* thread) {
    const std::lock_guard lock(mutex_);
    std::deque<Signal>& queue = thread ? thread->signals->pending : pending_;
    const int number = signal.number;
    const auto earlier = std::ranges::find_if(queue, [&](const Signal& other) {
        const bool same_timer = signal.code == SI_TIMER && other.code == SI_TIMER && other.sender == signal.sender;
        return other.number == number && (number < first_queued || same_timer || queue.size() >= longest_queue);
    });
    if (!signal.explanation.empty())
        queue.push_front(std::move(signal));
    else if (earlier == queue.end())
        queue.push_back(std::move(signal));
    else if (earlier->code == SI_TIMER && signal.code == SI_TIMER)
        earlier->user += signal.user + 1;
    thread ? alert(*thread) : alert_taker(number);
}

void Signals::redirect() {
    const std::lock_guard lock(mutex_);
    for (const Signal& signal : pending_)
        alert_taker(signal.number);
}

Action Signals::change(int number, const std::optional<Action>& action) {
    if (number < 1 || number > signal_count || (action && (unblockable & bit_of(number))))
        throw Failure{EINVAL};
    const std::lock_guard lock(mutex_);
    if (!action)
        return actions_[number];
    const Action before = std::exchange(actions_[number], *action);
    if (shared_with_host & bit_of(number) && number != SIGURG)
        std::signal(number, action->handler == Action::ignore ? SIG_IGN : SIG_DFL);
    if (ignores(number)) {
        const auto is_it = [number](const Signal& signal) {
            return signal.number == number && signal.explanation.empty();
        };
        std::erase_if(pending_, is_it);
        for (const auto& thread : threads_.living())
            std::erase_if(thread->signals->pending, is_it);
    }
    return before;
}

void Signals::block(Thread& thread, u64 mask) {
    const std::lock_guard lock(mutex_);
    thread.signals->blocked = mask & ~unblockable;
    if (pending(thread) & ~thread.signals->blocked)
        thread.signals->alerted = true;
    redirect();
}

u64 Signals::pending(const Thread& thread) {
    const std::lock_guard lock(mutex_);
    u64 set = 0;
    for (const auto* queue : {&thread.signals->pending, &pending_})
        for (const Signal& signal : *queue)
            set |= bit_of(signal.number);
    return set;
}

std::optional<Signal> Signals::take(Thread& thread, u64 set) {
    const std::lock_guard lock(mutex_);
    set &= pending(thread);
    if (set == 0)
        return std::nullopt;
    for (auto* queue : {&thread.signals->pending, &pending_}) {
        if (const auto found = std::ranges::find(*queue, std::countr_zero(set) + 1, &Signal::number);
            found != queue->end()) {
            Signal signal = std::move(*found);
            queue->erase(found);
            return signal;
        }
    }
    return std::nullopt;
}

std::optional<Delivery> Signals::next(Thread& thread, bool can_handle) {
    const std::lock_guard lock(mutex_);
    ThreadSignals& own = *thread.signals;
    u64 faults = 0, handled = 0;
    for (const Signal& signal : own.pending)
        faults |= signal.explanation.empty() ? 0 : bit_of(signal.number);
    for (int number = 1; number <= signal_count; ++number)
        handled |= actions_[number].handler > Action::ignore ? bit_of(number) : 0;
    handled &= ~own.blocked;
    const u64 deferred = can_handle ? 0 : handled;

    for (const u64 set : {faults, ~own.blocked}) {
        while (std::optional<Signal> signal = take(thread, set & ~deferred)) {
            Action& action = actions_[signal->number];
            if (handled & bit_of(signal->number)) {
                Delivery delivery{std::move(*signal), action};
                if (action.flags & SA_RESETHAND)
                    action.handler = Action::by_default;
                return delivery;
            }
            if (signal->explanation.empty() && ignores(signal->number))
                continue;
            if (!(stopping & bit_of(signal->number)))
                die(thread, *signal);
            std::raise(SIGSTOP);
        }
    }
    own.alerted = (pending(thread) & deferred) != 0;
    return std::nullopt;
}

} // namespace cellar::os
