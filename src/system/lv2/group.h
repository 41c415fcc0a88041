// A thread group: SPU threads that start, stop and are scheduled together. The kernel's mutex guards it.
//
// A thread can be stopped only between its turns. So a change first clears `may_run`, and is complete when the last
// thread has seen that and no longer counts as a worker.
//
// On a console all threads start at once, and programs count on each being past its first lines before anything reaches
// it. So each has a short first turn, and until all have had that, neither they nor a call on one of them goes on.
#pragma once

#include "system/lv2/spu_thread.h"

#include <bitset>

namespace cellar::lv2 {

class Group : public Object {
public:
    static constexpr Kind kind = Kind::group;
    enum Type : u8 { from_container = 4, no_context = 8, exclusive = 0x10, with_system = 0x20 };
    enum Cause : u8 { group_exit = 1, all_threads_exit = 2, terminated = 4 };
    enum class State : u8 { incomplete, ready, started, ending };

    Group(Kernel& kernel, u32 given_size, u32 given_type, Charge given_charge)
        : size(given_size), type(given_type), charge(std::move(given_charge)), kernel_(kernel) {}

    const u32 size;
    const u32 type;
    /// For its threads' saved contexts.
    std::optional<Charge> charge;
    std::string name;
    /// Lower is more urgent.
    i32 priority = 0;
    std::vector<std::unique_ptr<SpuThread>> threads;
    Connection run_events, exception_events;

    State state() const { return state_; }
    /// One without a context keeps its SPUs, and cannot be suspended.
    bool has_context() const { return !(type & no_context); }
    bool is_suspended() const { return suspended_; }
    bool is_receiving() const { return receivers_ > 0; }
    bool wants_spus() const { return state_ == State::started && !suspended_ && !receivers_ && !faulted_; }

    struct Outcome {
        Cause cause;
        u32 status;
    };
    /// How the latest run ended, until that has been handed to a joiner.
    std::optional<Outcome> outcome;
    /// The joiner gets the outcome in `mode` and `bits`. Stoppers wait for the threads to be at rest.
    SleepQueue joiner, stoppers;
    /// Those who wait for all first turns.
    os::Waiters early_callers;

    SpuThread& add_thread(unsigned number, Image image);
    void start();
    void suspend(bool on);
    /// Ends the run, if nothing else has.
    void end(Cause cause, u32 status);
    bool is_at_rest() const { return workers_ == 0; }
    /// For Spus, which shares the SPUs out.
    void allow(bool to_run);
    void retire();
    /// The rest of a sentence that says why it does not finish.
    std::string describe() const;

    // For its threads, which may call the first four without the mutex.

    bool may_run() const { return may_run_; }
    /// A bit for each thread that has yet to have its first turn.
    u32 unbegun() const { return unbegun_; }
    bool has_number(unsigned number) const { return numbers_[number]; }
    /// Each group has a window of its own, so the threads really lie at addresses that no program can name.
    u64 window_of(unsigned number) const { return window_ + u64{number} * SpuThread::window_size; }

    void note_begun(u32 bits);
    void count_worker(bool more);
    void count_receiver(bool more);
    void note_exit();
    /// Throws the fault, unless the program has asked to be told.
    void note_fault(const SpuThread& thread, const Error& fault);

private:
    void settle();
    void wake_threads();

    Kernel& kernel_;
    State state_ = State::incomplete;
    std::bitset<256> numbers_;
    u64 window_ = 0;
    std::atomic<bool> may_run_ = false;
    std::atomic<u32> unbegun_ = 0;
    bool suspended_ = false;
    bool faulted_ = false;
    unsigned workers_ = 0;
    unsigned receivers_ = 0;
    unsigned living_ = 0;
    Outcome ending_{};
};

} // namespace cellar::lv2
