// Mutexes and conditions. The light kinds, which liblv2 keeps in a struct of the program's, are the same objects here,
// with their ids in that struct.
#include "system/linux/fields.h"
#include "system/lv2/calls.h"

#include <fmt/core.h>

namespace cellar::lv2 {
namespace {

constexpr u32 recursive = 0x10, not_recursive = 0x20;
/// Where the ids lie.
constexpr u32 light_mutex_id = 16, light_condition_id = 4;

struct Mutex : Object {
    static constexpr Kind kind = Kind::mutex;
    Mutex(u32 protocol, u32 recursion, std::string given_name)
        : waiters(protocol), protocol(protocol), is_recursive(recursion == recursive), name(std::move(given_name)) {
        require(recursion == recursive || recursion == not_recursive);
    }

    SleepQueue waiters;
    const u32 protocol;
    const bool is_recursive;
    const std::string name;
    std::shared_ptr<os::Thread> owner;
    u32 depth = 0;
    /// Those who will take it again when their condition comes.
    u32 sleepers = 0;
    u32 conditions = 0;
};

struct Condition : Object {
    static constexpr Kind kind = Kind::condition;
    Condition(std::shared_ptr<Mutex> own, std::string given_name)
        : mutex(std::move(own)), waiters(mutex->protocol), name(std::move(given_name)) {}

    const std::shared_ptr<Mutex> mutex;
    SleepQueue waiters;
    const std::string name;
};

template <bool light>
std::shared_ptr<Mutex> mutex_of(const Call& call, u32 handle) {
    if (!light)
        return call.find<Mutex>(handle);
    return call.kernel.objects.find<Mutex>(call.thread.memory.load<u32>(handle + light_mutex_id), Kind::light_mutex,
                                           EINVAL);
}

template <bool light>
std::shared_ptr<Condition> condition_of(const Call& call, u32 handle) {
    if (!light)
        return call.find<Condition>(handle);
    return call.kernel.objects.find<Condition>(call.thread.memory.load<u32>(handle + light_condition_id),
                                               Kind::light_condition);
}

/// EBUSY if another thread has it.
Status try_lock(const Call& call, Mutex& mutex) {
    if (mutex.owner && mutex.owner != call.self.thread)
        return {EBUSY};
    if (mutex.owner && !mutex.is_recursive)
        return {EDEADLK};
    mutex.owner = call.self.thread;
    ++mutex.depth;
    return ok;
}

Status lock(Call& call, const std::shared_ptr<Mutex>& mutex, u64 timeout, const PpuThread::Sequel& sequel = {}) {
    if (const Status status = try_lock(call, *mutex); status.code != EBUSY)
        return sequel ? sequel(call, status) : status;
    const auto describe = [mutex] {
        return fmt::format("waits for the mutex {:#x}{}, which PPE thread {} holds", mutex->id, mutex->name,
                           mutex->owner->number);
    };
    return call.sleep(mutex->waiters, timeout, describe, sequel);
}

void hand_on(Mutex& mutex) {
    PpuThread* next = mutex.waiters.first();
    mutex.owner = next ? next->thread : nullptr;
    mutex.depth = next ? 1 : 0;
    if (next)
        mutex.waiters.wake(*next);
}

Status wait(Call& call, const std::shared_ptr<Condition>& condition, u64 timeout) {
    const std::shared_ptr<Mutex> mutex = condition->mutex;
    require(mutex->owner == call.self.thread, EPERM);
    const u32 depth = mutex->depth;
    ++mutex->sleepers;
    hand_on(*mutex);
    const auto describe = [condition] {
        return fmt::format("waits for a signal on the condition {:#x}{}", condition->id, condition->name);
    };
    return call.sleep(condition->waiters, timeout, describe, [mutex, depth](Call& woken, Status why) {
        return lock(woken, mutex, 0, [mutex, depth, why](Call&, Status) {
            mutex->depth = depth;
            --mutex->sleepers;
            return why;
        });
    });
}

template <bool light>
struct Servers {
    static Status lock(Call& call, u32 handle, u64 timeout) {
        return lv2::lock(call, mutex_of<light>(call, handle), timeout);
    }
    static Status try_lock(Call& call, u32 handle) {
        const Status status = lv2::try_lock(call, *mutex_of<light>(call, handle));
        return status.code == EBUSY ? call.busy() : status;
    }
    static void unlock(Call& call, u32 handle) {
        const auto mutex = mutex_of<light>(call, handle);
        require(mutex->owner == call.self.thread, EPERM);
        if (--mutex->depth == 0)
            hand_on(*mutex);
        // liblv2's code ends with a conditional store that has succeeded.
        if (light)
            call.thread.core.state.set_cr((call.thread.core.state.cr() & 0x0fffffff) | 0x20000000);
    }
    static void destroy_mutex(Call& call, u32 handle) {
        const auto mutex = mutex_of<light>(call, handle);
        require(!mutex->owner, EBUSY);
        require(light || !mutex->conditions, EPERM);
        require(!mutex->sleepers, EBUSY);
        call.kernel.objects.remove(*mutex);
    }

    static Status wait(Call& call, u32 handle, u64 timeout) {
        return lv2::wait(call, condition_of<light>(call, handle), timeout);
    }
    static void signal(Call& call, u32 handle) {
        SleepQueue& waiters = condition_of<light>(call, handle)->waiters;
        if (PpuThread* first = waiters.first())
            waiters.wake(*first);
    }
    static void signal_all(Call& call, u32 handle) { condition_of<light>(call, handle)->waiters.wake_all(); }
    static void signal_to(Call& call, u32 handle, u64 thread) {
        SleepQueue& waiters = condition_of<light>(call, handle)->waiters;
        PpuThread& chosen = call.kernel.find_thread(thread);
        require(chosen.sleep && chosen.sleep->queue == &waiters && !chosen.sleep->result, EPERM);
        waiters.wake(chosen);
    }
    static void destroy_condition(Call& call, u32 handle) {
        const auto condition = condition_of<light>(call, handle);
        require(condition->waiters.empty(), EBUSY);
        --condition->mutex->conditions;
        call.kernel.objects.remove(*condition);
    }
};

void create_mutex(Call& call, Out<u32> id, u32 attributes) {
    os::Fields fields(call.thread, attributes);
    const u32 protocol = fields.take<u32>(), recursion = fields.take<u32>();
    require(protocol >= SleepQueue::fifo && protocol <= SleepQueue::priority_inherit);
    id.put(call.kernel.objects.add(std::make_shared<Mutex>(protocol, recursion, call.name_at(attributes + 32))));
}

void create_light_mutex(Call& call, u32 handle, u32 attributes) {
    constexpr u32 no_owner = UINT32_MAX;
    os::Fields fields(call.thread, attributes);
    const u32 protocol = fields.take<u32>(), recursion = fields.take<u32>();
    require(protocol == SleepQueue::fifo || protocol == SleepQueue::priority || protocol == SleepQueue::retry);
    const auto mutex = std::make_shared<Mutex>(protocol, recursion, call.name_at(attributes + 8));
    os::Fields(call.thread, handle).put<u32>(no_owner, 0, protocol | recursion, 0, 0);
    call.thread.memory.store(handle + light_mutex_id, call.kernel.objects.add(mutex, Kind::light_mutex));
}

u32 add_condition(const Call& call, const std::shared_ptr<Mutex>& mutex, u32 name, Kind kind) {
    const u32 id = call.kernel.objects.add(std::make_shared<Condition>(mutex, call.name_at(name)), kind);
    ++mutex->conditions;
    return id;
}

} // namespace

void add_mutex_calls(Calls& calls) {
    using Heavy = Servers<false>;
    calls.add(100, create_mutex);
    calls.add(101, Heavy::destroy_mutex);
    calls.add(102, Heavy::lock);
    calls.add(103, Heavy::try_lock);
    calls.add(104, Heavy::unlock);
    calls.add(105, [](Call& call, Out<u32> id, u32 mutex, u32 attributes) {
        id.put(add_condition(call, call.find<Mutex>(mutex), attributes + 16, Kind::condition));
    });
    calls.add(106, Heavy::destroy_condition);
    calls.add(107, Heavy::wait);
    calls.add(108, Heavy::signal);
    calls.add(109, Heavy::signal_all);
    calls.add(110, Heavy::signal_to);

    using Light = Servers<true>;
    calls.add("sys_lwmutex_create", create_light_mutex);
    calls.add("sys_lwmutex_destroy", Light::destroy_mutex);
    calls.add("sys_lwmutex_lock", Light::lock);
    calls.add("sys_lwmutex_trylock", Light::try_lock);
    calls.add("sys_lwmutex_unlock", Light::unlock);
    calls.add("sys_lwcond_create", [](Call& call, u32 handle, u32 mutex, u32 attributes) {
        os::Fields(call.thread, handle).put<u32>(mutex, 0);
        call.thread.memory.store(handle + light_condition_id,
                                 add_condition(call, mutex_of<true>(call, mutex), attributes, Kind::light_condition));
    });
    calls.add("sys_lwcond_destroy", Light::destroy_condition);
    calls.add("sys_lwcond_wait", Light::wait);
    calls.add("sys_lwcond_signal", Light::signal);
    calls.add("sys_lwcond_signal_all", Light::signal_all);
    calls.add("sys_lwcond_signal_to", Light::signal_to);
}

} // namespace cellar::lv2
