// lv2's state for one process, and what the server of a call works with.
#pragma once

#include "system/linux/process.h"
#include "system/lv2/memory.h"
#include "system/lv2/threads.h"

namespace cellar::lv2 {

/// As on a console, where the program is the system menu's child.
inline constexpr u32 process_id = 0x1000500, parent_id = 0x1000300;

class Timers;
class Spus;

/// What only a console's program has.
struct Loaded {
    /// Pairs of `sc; blr`. The place of the `sc` says which of these it is; imported functions follow.
    enum Stub : u8 { thread_returned, callback_returned, await_interrupt, first_import };
    u32 stubs = 0;
    u32 address_of(unsigned stub) const { return stubs + 8 * stub; }

    struct Import {
        std::string module;
        /// A hash of the function's name.
        u32 id = 0;
    };
    std::vector<Import> imports;

    /// The model for each thread's variables.
    u32 local_storage = 0;
    u32 local_storage_stored = 0;
    u32 local_storage_size = 0;
    u32 sdk_version = UINT32_MAX;

    // Functions that the program has registered.

    std::vector<u32> at_thread_exit;
    std::array<u32, 4> printf_hooks{};
};

struct Kernel {
    explicit Kernel(os::Process& owner);
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;
    ~Kernel();

    os::Process& process;
    /// Guards all of lv2. It is never taken from within the bus, for its holder may use that.
    std::mutex mutex;

    std::optional<Loaded> loaded;
    Memory memory;
    Objects objects;
    /// The objects that have keys, and the ids of open files by descriptor, from 3.
    std::map<u64, u32> keyed_queues;
    std::vector<u32> descriptors;
    std::unique_ptr<Timers> timers;
    const std::unique_ptr<Spus> spus;

    /// By their ids. One that has ended stays until it is joined.
    std::map<u64, PpuThread> threads;
    /// A Linux program's threads become known when they are first met.
    PpuThread& record_of(os::Thread& thread);
    /// Throws Failure.
    PpuThread& find_thread(u64 id);
};

struct Call {
    Kernel& kernel;
    os::Thread& thread;
    PpuThread& self;

    u64& reg(unsigned n) const { return thread.core.state.gpr[n]; }
    template <class T>
    std::shared_ptr<T> find(u32 id) const {
        return kernel.objects.find<T>(id);
    }
    /// A name of up to eight letters, for messages: ` "name"`, or nothing.
    std::string name_at(u32 address) const;

    /// Sleeps until the queue wakes the thread or, unless `timeout` is 0, for so many microseconds. The result is for
    /// the server to return. What wakes it, or ETIMEDOUT, goes through the sequel if there is one.
    Status sleep(SleepQueue& queue, u64 timeout, std::function<std::string()> describe,
                 PpuThread::Sequel sequel = {}) const;
    /// Goes on with a call that has slept.
    Status continue_sleep();
    /// For a poll that has found nothing.
    Status busy() const {
        thread.note_failed_poll();
        return {EBUSY};
    }

    /// Makes the thread go on in the function with that descriptor.
    void jump(u32 descriptor) const;
    /// Calls the guest's function with the arguments that are in the registers. When it returns, `sequel` runs, and
    /// then the library function returns too unless that has called again.
    void call_back(u32 descriptor, std::function<void(Call&)> sequel) const;
    void return_from_callback();
};

/// Says that a thread is to start in its function, with a fresh stack.
void enter_thread(const Kernel& kernel, PpuThread& thread, u64 argument);
/// Gives a thread of a console's program its stack and its variables.
void furnish_thread(Kernel& kernel, PpuThread& thread, u64 stack_size);
/// Ends the calling thread of a console's program.
void end_thread(Call& call, u64 value);

/// For the scheduler's clock.
inline constexpr i64 cycles_a_microsecond = ppu::clock_rate / 1'000'000;
/// So many microseconds later, or never.
inline i64 after(i64 now, u64 microseconds) {
    return microseconds >= static_cast<u64>(machine::never - now) / cycles_a_microsecond
               ? machine::never
               : now + static_cast<i64>(microseconds) * cycles_a_microsecond;
}

} // namespace cellar::lv2
