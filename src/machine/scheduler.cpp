#include "machine/scheduler.h"

#include <sched.h>

#include <algorithm>

namespace cellar::machine {
namespace {

using Cycles = std::chrono::duration<i64, std::ratio<1, 3'200'000'000>>;
using namespace std::chrono_literals;

constexpr i64 first_recheck = Cycles(20us).count();
constexpr i64 longest_recheck = Cycles(1ms).count();
/// On the virtual clock, about the time of one transfer.
constexpr i64 virtual_recheck = 400;
/// Waking a sleeping thread takes longer than most answers from another core do.
constexpr i64 spin_before_sleep = Cycles(20us).count();
/// The scheduler must hear from a thread now and then, to end a run or count its progress.
constexpr i64 longest_stay = Cycles(500us).count();

unsigned usable_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

} // namespace

i64 host_time() {
    return std::chrono::duration_cast<Cycles>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Scheduler::Scheduler(unsigned threads, bool virtual_clock)
    : max_threads_(threads ? threads : usable_cores()), virtual_clock_(virtual_clock) {}

void Scheduler::shut_down() {
    {
        const Lock lock(mutex_);
        shutting_down_ = true;
    }
    work_changed_.notify_all();
    for (std::thread& thread : std::exchange(threads_, {}))
        thread.join();
}

void Scheduler::start(Task& task) {
    const Lock lock(mutex_);
    if (task.place_ != Task::Place::outside)
        throw Error("that core has been started already: wait for it to stop first");
    tasks_.push_back(&task);
    task.recheck_interval_ = 0;
    make_ready(task);
    add_threads();
}

void Scheduler::add_threads() {
    while (!virtual_clock_ && !shutting_down_ && !acting_ &&
           threads_.size() < std::min<std::size_t>(tasks_.size(), max_threads_))
        threads_.emplace_back([this] {
            Lock own(mutex_);
            work(own);
        });
}

void Scheduler::make_ready(Task& task) {
    if (virtual_clock_)
        task.advance_clock(current_ && current_thread_ == std::this_thread::get_id() ? current_->clock()
                                                                                     : virtual_now_);
    task.place_ = Task::Place::ready;
    ready_.push_back(&task);
    has_ready_ = true;
    work_changed_.notify_one();
}

void Scheduler::wake(Task& task) {
    // A task is marked as parked before its flag is last looked at.
    if (task.woken_.exchange(true) || task.place_ != Task::Place::parked)
        return;
    const Lock lock(mutex_);
    if (task.place_ == Task::Place::parked)
        make_ready(task);
}

void Scheduler::count_outside_callers(int change) {
    const Lock lock(mutex_);
    outside_callers_ += change;
    ++progress_;
    work_changed_.notify_all();
}

void Scheduler::wait() {
    Lock lock(mutex_);
    ++waiters_;
    // The caller may have written to main memory.
    ++progress_;
    work_changed_.notify_all();
    do {
        run_actions(lock);
        if (virtual_clock_ && waiters_ == 1)
            run_virtually(lock);
        finished_.wait(lock, [this] { return tasks_.empty() || !actions_.empty(); });
    } while (!tasks_.empty());
    --waiters_;
    if (failure_)
        std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Scheduler::call_alone(std::function<void()> action) {
    const Lock lock(mutex_);
    actions_.push_back(std::move(action));
    finished_.notify_all();
}

void Scheduler::run_actions(Lock& lock) {
    if (actions_.empty())
        return;
    acting_ = true;
    std::vector<std::thread> threads = std::exchange(threads_, {});
    lock.unlock();
    work_changed_.notify_all();
    for (std::thread& thread : threads)
        thread.join();
    lock.lock();
    while (!actions_.empty()) {
        const std::function<void()> action = std::move(actions_.back());
        actions_.pop_back();
        if (failure_)
            continue;
        lock.unlock();
        action();
        lock.lock();
    }
    acting_ = false;
    add_threads();
}

void Scheduler::drop_all() {
    const Lock lock(mutex_);
    actions_.clear();
    drop_tasks();
}

void Scheduler::drop_tasks() {
    for (Task* task : std::exchange(tasks_, {}))
        task->place_ = Task::Place::outside;
    ready_.clear();
    has_ready_ = false;
}

/// A thread with nothing else to do stays with a task that starts to wait, and watches its flag. An answer from another
/// running core then costs neither side the mutex.
Turn Scheduler::take_turns(Task& task, bool shared) {
    Turn turn = task.take_turn(shared);
    if (virtual_clock_ || turn.end != Turn::End::waiting || has_ready_)
        return turn;
    for (const i64 start = host_time(); turn.end == Turn::End::waiting;) {
        const i64 end = std::min({host_time() + spin_before_sleep, start + longest_stay, turn.deadline});
        do {
            if (has_ready_ || host_time() >= std::min(end, next_due_.load(std::memory_order_relaxed)))
                return turn;
            for (int n = 0; n < 8 && !task.woken_; ++n)
                _mm_pause();
        } while (!task.woken_);
        task.woken_ = false;
        const bool progressed = turn.progressed;
        turn = task.take_turn(false);
        turn.progressed |= progressed;
    }
    return turn;
}

void Scheduler::give_turn(Lock& lock, Task& task) {
    ready_.erase(std::ranges::find(ready_, &task));
    const bool others_ready = has_ready_ = !ready_.empty();
    task.place_ = Task::Place::running;
    task.woken_ = false;
    task.progress_seen_ = progress_;
    ++running_;
    const bool shared = others_ready || (virtual_clock_ && tasks_.size() > 1);
    lock.unlock();
    Turn turn{Turn::End::finished};
    std::exception_ptr thrown;
    try {
        turn = take_turns(task, shared);
    } catch (...) {
        thrown = std::current_exception();
    }
    lock.lock();
    --running_;
    if (thrown && !failure_)
        failure_ = thrown;
    if (turn.progressed) {
        task.progress_seen_ += task.progress_seen_ == progress_;
        ++progress_;
        task.recheck_interval_ = 0;
    }
    if (turn.end == Turn::End::finished) {
        std::erase(tasks_, &task);
        task.place_ = Task::Place::outside;
        return;
    }
    if (turn.end == Turn::End::waiting)
        park(task, turn);
    if (turn.end == Turn::End::ready || task.woken_) {
        task.place_ = Task::Place::ready;
        ready_.push_back(&task);
        has_ready_ = true;
    }
}

void Scheduler::park(Task& task, const Turn& turn) {
    task.place_ = Task::Place::parked;
    task.wait_ = turn;
    task.recheck_interval_ = std::clamp(task.recheck_interval_ * 2, first_recheck, longest_recheck);
    if (!turn.recheck)
        task.recheck_at_ = never;
    else
        task.recheck_at_ = virtual_clock_ ? task.clock() + virtual_recheck : host_time() + task.recheck_interval_;
}

/// Readies the parked tasks whose time has come, and returns when the next one's will.
i64 Scheduler::release_due(i64 now) {
    i64 next = never;
    for (Task* task : tasks_) {
        if (task->place_ != Task::Place::parked)
            continue;
        const i64 due = std::min(task->wait_.deadline, task->recheck_at_);
        if (due <= now)
            make_ready(*task);
        else
            next = std::min(next, due);
    }
    if (next_due_ != next)
        next_due_ = next;
    return next;
}

/// With no turn under way: finds deadlock, and ends a run that has failed.
void Scheduler::settle() {
    // A task that needs rechecking is stuck only if it has looked since anything last happened.
    const auto stuck = [this](const Task* task) {
        return task->place_ == Task::Place::parked && !task->woken_ && task->wait_.deadline == never &&
               (!task->wait_.recheck || task->progress_seen_ == progress_);
    };
    if (!failure_ && waiters_ && !outside_callers_ && actions_.empty() && !tasks_.empty() &&
        std::ranges::all_of(tasks_, stuck)) {
        std::string message = "deadlock: nothing can ever end this wait";
        for (const Task* task : tasks_)
            if (const std::string wait = task->describe_wait(); !wait.empty())
                message += "\n" + wait;
        failure_ = std::make_exception_ptr(Error(message));
    }
    if (failure_)
        drop_tasks();
    if (tasks_.empty())
        finished_.notify_all();
}

void Scheduler::work(Lock& lock) {
    bool spun = false;
    while (!shutting_down_ && !acting_) {
        if (!running_)
            settle();
        const i64 now = host_time();
        const i64 next = release_due(now);
        if (!ready_.empty() && !failure_) {
            if (ready_.size() > 1)
                work_changed_.notify_one();
            give_turn(lock, *ready_.front());
            spun = false;
        } else if (!spun && !tasks_.empty()) {
            lock.unlock();
            while (!has_ready_ && host_time() < std::min(next, now + spin_before_sleep))
                _mm_pause();
            lock.lock();
            spun = true;
        } else if (next == never) {
            work_changed_.wait(lock);
        } else {
            work_changed_.wait_for(lock, Cycles(std::min(next - now, Cycles(1s).count())));
        }
    }
}

/// Always runs the task that is furthest behind.
void Scheduler::run_virtually(Lock& lock) {
    current_thread_ = std::this_thread::get_id();
    for (settle(); !tasks_.empty() && actions_.empty(); settle()) {
        const auto earliest = std::ranges::min_element(ready_, {}, &Task::clock);
        const i64 due = release_due(-1);
        if (due < (earliest == ready_.end() ? never : (*earliest)->clock())) {
            virtual_now_ = due;
            release_due(due);
        } else if (earliest == ready_.end()) {
            work_changed_.wait(lock);
        } else {
            current_ = *earliest;
            give_turn(lock, *current_);
            virtual_now_ = std::exchange(current_, nullptr)->clock();
        }
    }
}

} // namespace cellar::machine
