// Semaphores, locks for readers and writers, and spin locks.
#include "system/lv2/calls.h"

#include <fmt/core.h>

namespace cellar::lv2 {
namespace {

/// What both kinds of object take from their attributes.
struct Lock : Object {
    Lock(const Call& call, u32 attributes)
        : waiters(call.thread.memory.load<u32>(attributes)), name(call.name_at(attributes + 24)) {
        const u32 protocol = call.thread.memory.load<u32>(attributes);
        require(protocol == SleepQueue::fifo || protocol == SleepQueue::priority);
    }

    SleepQueue waiters;
    const std::string name;
};

struct Semaphore : Lock {
    static constexpr Kind kind = Kind::semaphore;
    using Lock::Lock;

    i32 value = 0;
    i32 most = 0;
};

void create_semaphore(Call& call, Out<u32> id, u32 attributes, i32 value, i32 most) {
    const auto semaphore = std::make_shared<Semaphore>(call, attributes);
    require(most > 0 && value >= 0 && value <= most);
    semaphore->value = value;
    semaphore->most = most;
    id.put(call.kernel.objects.add(semaphore));
}

/// Without a timeout, it only tries.
Status take(Call& call, u32 id, std::optional<u64> timeout) {
    const auto semaphore = call.find<Semaphore>(id);
    if (semaphore->value > 0)
        return --semaphore->value, ok;
    if (!timeout)
        return call.busy();
    return call.sleep(semaphore->waiters, *timeout, [semaphore] {
        return fmt::format("waits for the semaphore {:#x}{}, which another thread must post", semaphore->id,
                           semaphore->name);
    });
}

void post(Call& call, u32 id, i32 count) {
    const auto semaphore = call.find<Semaphore>(id);
    require(count > 0);
    const std::vector<PpuThread*> waiters = semaphore->waiters.in_order();
    const i32 served = static_cast<i32>(std::min<i64>(count, std::ssize(waiters)));
    require(count - served <= semaphore->most - semaphore->value, EBUSY);
    for (PpuThread* waiter : std::span(waiters).first(served))
        semaphore->waiters.wake(*waiter);
    semaphore->value += count - served;
}

struct SharedLock : Lock {
    static constexpr Kind kind = Kind::shared_lock;
    enum Mode : u8 { read, write };
    using Lock::Lock;

    u32 readers = 0;
    std::shared_ptr<os::Thread> writer;

    bool admit(const PpuThread& thread) {
        if (writer || (thread.mode == write && readers))
            return false;
        if (thread.mode == write)
            writer = thread.thread;
        else
            ++readers;
        return true;
    }
    void admit_waiters() {
        for (PpuThread* next = nullptr; (next = waiters.first()) && admit(*next);)
            waiters.wake(*next);
    }
};

/// A reader does not pass a writer that waits.
Status share(Call& call, u32 id, SharedLock::Mode mode, std::optional<u64> timeout) {
    const auto lock = call.find<SharedLock>(id);
    require(mode == SharedLock::read || lock->writer != call.self.thread, EDEADLK);
    call.self.mode = mode;
    if (lock->waiters.empty() && lock->admit(call.self))
        return ok;
    if (!timeout)
        return call.busy();
    const auto describe = [lock] {
        return fmt::format("waits for the lock {:#x}{}, which {}", lock->id, lock->name,
                           lock->writer ? fmt::format("PPE thread {} holds", lock->writer->number) : "readers hold");
    };
    return call.sleep(lock->waiters, *timeout, describe,
                      [lock](Call&, Status status) { return lock->admit_waiters(), status; });
}

void unshare(Call& call, u32 id, SharedLock::Mode mode) {
    const auto lock = call.find<SharedLock>(id);
    require(mode == SharedLock::read ? lock->readers > 0 : lock->writer == call.self.thread, EPERM);
    lock->readers -= mode == SharedLock::read;
    lock->writer.reset();
    lock->admit_waiters();
}

/// The word is taken as the PPE would take it, since programs also use their own code on it.
bool try_spin_lock(const Call& call, u32 address) {
    constexpr u32 held = 0xabadcafe;
    require(address % 4 == 0, EALIGN);
    std::array<u8, 4> word{};
    call.thread.memory.for_writing(address, word.size());
    machine::Bus& bus = call.kernel.process.chip.bus;
    for (machine::WordReservation reservation;;) {
        bus.reserve(reservation, address, word);
        if (load_big32(word.data()))
            return false;
        store_big32(word.data(), held);
        if (bus.write_if_reserved(reservation, address, word))
            return true;
    }
}

} // namespace

void add_lock_calls(Calls& calls) {
    calls.add(90, create_semaphore);
    calls.add(91, [](Call& call, u32 id) {
        const auto semaphore = call.find<Semaphore>(id);
        require(semaphore->waiters.empty(), EBUSY);
        call.kernel.objects.remove(*semaphore);
    });
    calls.add(92, [](Call& call, u32 id, u64 timeout) { return take(call, id, timeout); });
    calls.add(93, [](Call& call, u32 id) { return take(call, id, {}); });
    calls.add(94, post);
    calls.add(114, [](Call& call, u32 id, Out<i32> value) { value.put(call.find<Semaphore>(id)->value); });

    calls.add(120, [](Call& call, Out<u32> id, u32 attributes) {
        id.put(call.kernel.objects.add(std::make_shared<SharedLock>(call, attributes)));
    });
    calls.add(121, [](Call& call, u32 id) {
        const auto lock = call.find<SharedLock>(id);
        require(!lock->readers && !lock->writer, EBUSY);
        call.kernel.objects.remove(*lock);
    });
    for (const auto& [first, mode] : {std::pair(122, SharedLock::read), std::pair(125, SharedLock::write)}) {
        calls.add(first, [mode](Call& call, u32 id, u64 timeout) { return share(call, id, mode, timeout); });
        calls.add(first + 1, [mode](Call& call, u32 id) { return share(call, id, mode, {}); });
        calls.add(first + 2, [mode](Call& call, u32 id) { unshare(call, id, mode); });
    }
    calls.add(148, [](Call& call, u32 id) { return share(call, id, SharedLock::write, {}); });

    calls.add("sys_spinlock_initialize sys_spinlock_unlock", [](Call&, Out<u32> word) { word.put(0); });
    calls.add("sys_spinlock_trylock",
              [](Call& call, u32 address) { return try_spin_lock(call, address) ? ok : call.busy(); });
    calls.add("sys_spinlock_lock", [](Call& call, u32 address) {
        if (!try_spin_lock(call, address))
            call.thread.wait(
                {.describe = [address] { return fmt::format("waits for the spin lock at {:#x}", address); },
                 .recheck = true});
    });
}

} // namespace cellar::lv2
