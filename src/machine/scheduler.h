// Runs any number of cores on a few host threads, or on one thread and a virtual clock.
#pragma once

#include "isa/vector.h"

#include <cellar/error.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace cellar::machine {

/// Time counts the cycles of a 3.2 GHz clock: the virtual one, or else the host's.
inline constexpr i64 never = INT64_MAX;
i64 host_time();

/// How a core's turn ended.
struct Turn {
    enum class End : u8 { ready, waiting, finished };
    End end = End::ready;
    /// Whether it did anything that another core could notice.
    bool progressed = true;
    /// For a waiting core: when its own timer or transfer will let it go on.
    i64 deadline = never;
    /// For a waiting core: whether it depends on something that may change without a call of `wake`.
    bool recheck = false;
};

/// A core, as the scheduler sees it.
class Task {
public:
    /// Runs for a while, and never blocks. What it throws ends the whole run.
    virtual Turn take_turn(bool others_ready) = 0;
    /// What a waiting core waits for, or nothing to be left out of a deadlock's report.
    virtual std::string describe_wait() const = 0;
    /// For the virtual clock.
    virtual i64 clock() const = 0;
    virtual void advance_clock(i64 time) = 0;

protected:
    ~Task() = default;
    bool started() const { return place_ != Place::outside; }

private:
    friend class Scheduler;
    enum class Place : u8 { outside, ready, running, parked };
    std::atomic<Place> place_ = Place::outside;
    /// Set by `wake`, and cleared when a turn starts.
    std::atomic<bool> woken_ = true;
    Turn wait_;
    i64 recheck_at_ = never;
    i64 recheck_interval_ = 0;
    /// The scheduler's count of progress when the latest turn started.
    u64 progress_seen_ = 0;
};

class Scheduler {
public:
    Scheduler(unsigned threads, bool virtual_clock);
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    ~Scheduler() { shut_down(); }

    void start(Task& task);
    /// Something that the task may be waiting for has happened. Any thread may call this.
    void wake(Task& task);
    /// Returns when no task is left. If one has thrown, or all wait for ever, drops them all and throws.
    void wait();
    /// Whether a task is waiting for a thread to run it.
    bool others_ready() const { return has_ready_.load(std::memory_order_relaxed); }
    void count_outside_callers(int change);
    /// From a turn: asks `wait` to call `action` while no turn is under way and the scheduler has no threads, as fork
    /// needs. The action may call `drop_all`, `start` and `wake`.
    void call_alone(std::function<void()> action);
    void drop_all();
    /// Ends the threads, once the turns under way are over.
    void shut_down();

private:
    using Lock = std::unique_lock<std::mutex>;
    void work(Lock& lock);
    void run_virtually(Lock& lock);
    void give_turn(Lock& lock, Task& task);
    Turn take_turns(Task& task, bool shared);
    void add_threads();
    void run_actions(Lock& lock);
    void drop_tasks();
    void park(Task& task, const Turn& turn);
    void make_ready(Task& task);
    i64 release_due(i64 now);
    void settle();

    const unsigned max_threads_;
    const bool virtual_clock_;

    std::mutex mutex_;
    std::condition_variable work_changed_;
    std::condition_variable finished_;
    std::vector<std::thread> threads_;
    std::vector<Task*> tasks_;
    std::deque<Task*> ready_;
    /// Lets an idle thread watch for work without the mutex.
    alignas(64) std::atomic<bool> has_ready_ = false;
    /// No parked task is due before this.
    std::atomic<i64> next_due_ = never;
    alignas(64) unsigned running_ = 0;
    unsigned waiters_ = 0;
    int outside_callers_ = 0;
    u64 progress_ = 0;
    bool shutting_down_ = false;
    std::vector<std::function<void()>> actions_;
    bool acting_ = false;
    std::exception_ptr failure_;
    /// On the virtual clock: the task whose turn it is, and the time at which the last one left off.
    Task* current_ = nullptr;
    std::thread::id current_thread_;
    i64 virtual_now_ = 0;
};

} // namespace cellar::machine
