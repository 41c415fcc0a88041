// What lv2 keeps for a PPU thread, and the queues in which threads sleep.
#pragma once

#include "system/linux/thread.h"
#include "system/lv2/status.h"

#include <deque>

namespace cellar::lv2 {

struct Call;
struct PpuThread;
struct InterruptHandler;

struct Event {
    u64 source = 0;
    std::array<u64, 3> data{};
};

/// Whoever wakes a sleeper has already done for it what it waited to do, such as taking a mutex.
class SleepQueue {
public:
    enum Protocol : u8 { fifo = 1, priority = 2, priority_inherit = 3, retry = 4 };
    explicit SleepQueue(u32 protocol = fifo) : by_priority_(protocol != fifo) {}

    bool empty() const { return threads_.empty(); }
    /// In the order in which they are to be served.
    std::vector<PpuThread*> in_order() const;
    /// Null if it is empty.
    PpuThread* first() const;
    void add(PpuThread& thread) { threads_.push_back(&thread); }
    void wake(PpuThread& thread, Status status = ok);
    void wake_all(Status status = ok);

private:
    bool by_priority_;
    std::deque<PpuThread*> threads_;
};

struct PpuThread {
    explicit PpuThread(os::Thread& own) : thread(own.shared_from_this()) {}

    const std::shared_ptr<os::Thread> thread;
    /// Lower is more urgent.
    i32 priority = 1001;

    /// Finishes a call, on the thread's own turn. It may put the thread to sleep again.
    using Sequel = std::function<Status(Call&, Status)>;
    struct Sleep {
        SleepQueue* queue = nullptr;
        i64 deadline = machine::never;
        std::function<std::string()> describe;
        Sequel sequel;
        std::optional<Status> result;
    };
    std::optional<Sleep> sleep;
    /// What it sleeps for, or has been handed, in an object that needs to know.
    u64 bits = 0;
    u32 mode = 0;
    Event event;

    std::shared_ptr<InterruptHandler> handler;

    // Only a console's program leaves the rest to lv2.

    enum class Role : u8 { detached, joinable, interrupt };
    Role role = Role::detached;
    /// The address of its function's descriptor.
    u32 entry = 0;
    u32 stack = 0;
    u32 stack_size = 0;
    u32 local_storage = 0;
    std::optional<u64> exit_value;
    SleepQueue joiner;

    /// A call of the guest's code that a library function has under way.
    struct Callback {
        u64 stack_pointer;
        u64 return_address;
        u64 table;
        std::function<void(Call&)> sequel;
    };
    std::vector<Callback> callbacks;
};

} // namespace cellar::lv2
