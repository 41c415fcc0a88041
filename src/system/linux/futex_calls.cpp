#include "system/linux/clocks.h"
#include "system/linux/kernel.h"

#include <fmt/core.h>
#include <linux/futex.h>

namespace cellar::os {

bool Futexes::enter(Thread& thread, u64 address, u32 expected, u32 bits) {
    const std::lock_guard lock(mutex_);
    if (thread.memory.load<u32>(address) != expected)
        return false;
    sleepers_.push_back({&thread, address, bits});
    return true;
}

std::optional<u64> Futexes::address_of(const Thread& thread) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(sleepers_, &thread, &Sleeper::thread);
    return found == sleepers_.end() ? std::nullopt : std::optional(found->address);
}

bool Futexes::leave(const Thread& thread) {
    const std::lock_guard lock(mutex_);
    return std::erase_if(sleepers_, [&](const Sleeper& sleeper) { return sleeper.thread == &thread; });
}

int Futexes::wake(u64 address, int most, u32 bits) {
    const std::lock_guard lock(mutex_);
    return wake_locked(address, most, bits);
}

int Futexes::wake_locked(u64 address, int most, u32 bits) {
    int woken = 0;
    std::erase_if(sleepers_, [&](const Sleeper& sleeper) {
        if (woken >= most || sleeper.address != address || !(sleeper.bits & bits))
            return false;
        sleeper.thread->wake();
        ++woken;
        return true;
    });
    return woken;
}

int Futexes::requeue(const Thread& thread, u64 address, std::optional<u32> expected, int most_woken, u64 new_address,
                     int most_moved) {
    const std::lock_guard lock(mutex_);
    if (expected && thread.memory.load<u32>(address) != *expected)
        return -EAGAIN;
    const int woken = wake_locked(address, most_woken, any_bits);
    int moved = 0;
    for (Sleeper& sleeper : sleepers_)
        if (sleeper.address == address && moved < most_moved)
            sleeper.address = new_address, ++moved;
    return woken + moved;
}

namespace {

/// Changes a word atomically, and returns what it was.
u32 update(Thread& thread, u64 address, auto change) {
    if (address % 4)
        throw Failure{EINVAL};
    for (;;) {
        const u32 before = thread.memory.load<u32>(address);
        std::array<u8, 4> expected, desired;
        store_big32(expected.data(), before);
        store_big32(desired.data(), change(before));
        const std::optional<bool> stored = thread.memory.window().exchange(address, expected, desired);
        if (!stored)
            throw Failure{EFAULT};
        if (*stored)
            return before;
    }
}

/// The C library's mutex keeps its owner's id in its third word.
std::string explain_wait(const Thread& thread) {
    Kernel& kernel = kernel_of(thread);
    const u64 address = kernel.futexes.address_of(thread).value_or(0);
    std::array<u8, 4> owner{};
    thread.memory.window().read(address + 8, owner);
    for (const auto& other : kernel.threads.living()) {
        if (other->id_address == address)
            return fmt::format("waits for PPE thread {} to end", other->number);
        if (static_cast<u32>(other->id) == load_big32(owner.data()))
            return fmt::format("waits for the mutex at {:#x}, which PPE thread {} holds", address, other->number);
    }
    return fmt::format("waits on the futex at {:#x}, which another thread must wake", address);
}

i64 wait(Thread& thread, u64 address, u32 expected, u32 bits, i64 deadline) {
    Futexes& futexes = kernel_of(thread).futexes;
    if (thread.retrying() ? !futexes.address_of(thread) : !futexes.enter(thread, address, expected, bits))
        return thread.retrying() ? 0 : -EAGAIN;
    if (thread.now() >= deadline)
        return futexes.leave(thread) ? -ETIMEDOUT : 0;
    // Another process cannot wake this one's threads, so a word that it may write is looked at from time to time.
    const auto region = thread.memory.region_at(address);
    const bool shared = region && region->second.shared;
    if (std::array<u8, 4> word{};
        shared && !(thread.memory.window().read(address, word) && load_big32(word.data()) == expected)) {
        futexes.leave(thread);
        return 0;
    }
    return thread.wait(
        {.describe = [&thread] { return explain_wait(thread); },
         .deadline = deadline,
         .recheck = shared,
         .outside = shared,
         .on_signal = deadline == machine::never ? Wait::OnSignal::restart_if_asked : Wait::OnSignal::fail,
         .interrupted = [&] { return futexes.leave(thread) ? std::nullopt : std::optional<i64>(0); }});
}

/// The first half of FUTEX_WAKE_OP: changes the word, and compares what it was.
bool operate(Thread& thread, u64 address, u32 code) {
    const auto signed_field = [code](unsigned shift) { return static_cast<i32>(code << (20 - shift)) >> 20; };
    const u32 operand = code >> 31 ? 1U << (signed_field(12) & 31) : signed_field(12);
    const unsigned operation = code >> 28 & 7, comparison = code >> 24 & 15;
    if (operation > FUTEX_OP_XOR || comparison > FUTEX_OP_CMP_GE)
        throw Failure{ENOSYS};
    const auto a = static_cast<i32>(update(thread, address, [&](u32 word) {
        return std::array{operand, word + operand, word | operand, word & ~operand, word ^ operand}[operation];
    }));
    const i32 b = signed_field(0);
    return std::array{a == b, a != b, (a < b), a <= b, (a > b), a >= b}[comparison];
}

i64 futex(Thread& thread, u64 address, int operation, int value, Time time, u64 other, u32 third) {
    if (address % 4)
        return -EINVAL;
    Futexes& futexes = kernel_of(thread).futexes;
    // Some operations pass a second count in place of the time.
    const int second_count = static_cast<int>(time.address);
    switch (operation & FUTEX_CMD_MASK) {
    case FUTEX_WAIT:
        return wait(thread, address, value, Futexes::any_bits, deadline_of(thread, time));
    case FUTEX_WAIT_BITSET:
        return wait(thread, address, value, third,
                    deadline_of(thread, time, operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC));
    case FUTEX_WAKE:
        return futexes.wake(address, std::max(value, 1));
    case FUTEX_WAKE_BITSET:
        return futexes.wake(address, std::max(value, 1), third);
    case FUTEX_CMP_REQUEUE:
        return futexes.requeue(thread, address, third, value, other, second_count);
    case FUTEX_REQUEUE:
        return futexes.requeue(thread, address, std::nullopt, value, other, second_count);
    case FUTEX_WAKE_OP: {
        const bool both = operate(thread, other, third);
        return futexes.wake(address, value) + (both ? futexes.wake(other, second_count) : 0);
    }
    default:
        return -ENOSYS;
    }
}

/// The list's head holds the first link, the distance from a link to its mutex's word, and a link being added.
void release_robust_mutexes(Thread& thread) {
    Fields head(thread, thread.robust_list);
    u64 link = head.take_word();
    const i64 distance = head.take_long();
    const u64 pending = head.take_word();
    const auto release = [&](u64 entry) {
        const u64 address = (entry & ~u64{1}) + distance;
        const auto owned = [&](u32 word) { return (word & FUTEX_TID_MASK) == static_cast<u32>(thread.id); };
        const u32 before = update(
            thread, address, [&](u32 word) { return owned(word) ? (word & FUTEX_WAITERS) | FUTEX_OWNER_DIED : word; });
        if (owned(before))
            kernel_of(thread).futexes.wake(address, 1);
    };
    for (int count = 0; link != thread.robust_list && count < ROBUST_LIST_LIMIT; ++count)
        release(std::exchange(link, thread.load_word(link & ~u64{1})));
    if (pending)
        release(pending);
}

/// Nobody is left to hear of a bad pointer.
bool quietly(auto action) {
    try {
        action();
        return true;
    } catch (const Failure&) {
        return false;
    }
}

} // namespace

void release_futexes(Thread& thread) {
    if (thread.robust_list)
        quietly([&] { release_robust_mutexes(thread); });
    if (thread.id_address && quietly([&] { thread.memory.store<u32>(thread.id_address, 0); }))
        kernel_of(thread).futexes.wake(thread.id_address, 1);
}

void add_futex_calls(Calls& calls) {
    calls.add("futex futex_time64", futex);
    calls.add("set_robust_list", [](Thread& thread, u64 head) { thread.robust_list = head; });
}

} // namespace cellar::os
