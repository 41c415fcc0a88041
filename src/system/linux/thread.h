// A thread of a Linux program.
//
// A system call never blocks. Whoever serves one that cannot finish yet arranges to be woken, looks once more, and
// returns `thread.wait(...)`. The thread parks, and when it is woken, or for no reason, the same call is served again.
#pragma once

#include "machine/ppu/unit.h"
#include "system/linux/address_space.h"

#include <functional>

namespace cellar::os {

class Process;
struct ThreadSignals;

struct Wait {
    /// For a deadlock's report, without a full stop: "waits for SPE 2 to write its outbound mailbox".
    std::function<std::string()> describe;
    /// When to serve the call again even if nothing wakes the thread, on the clock of Thread::now.
    i64 deadline = machine::never;
    /// Whether it waits for something that may change without a call of `wake`; it then looks within a millisecond.
    bool recheck = false;
    /// Whether something outside the machine may end the wait, which is then no deadlock.
    bool outside = false;
    /// What a signal with a handler does. The call is then left, and made anew after the handler or failed with EINTR.
    enum class OnSignal : u8 { restart_if_asked, restart, fail, keep_waiting } on_signal = OnSignal::restart_if_asked;
    /// Called when a signal makes the thread leave the call. A result becomes the call's own.
    std::function<std::optional<i64>()> interrupted;
};

class Thread final : public ppu::Unit, public std::enable_shared_from_this<Thread> {
public:
    Thread(Process& owner, unsigned ordinal);
    ~Thread();

    Process& process;
    AddressSpace& memory;
    /// 0 for the first thread, as in messages.
    const unsigned number;
    /// As gettid gives it.
    const int id;

    // For whoever serves this thread's system call.

    bool wide() const { return core.space->wide; }
    /// The size of a pointer or a long.
    unsigned word_size() const { return wide() ? 8 : 4; }
    /// Arguments 0 to 5, cut to the program's width.
    u64 argument(unsigned n) const { return wide() ? core.state.gpr[3 + n] : static_cast<u32>(core.state.gpr[3 + n]); }
    u64 load_word(u64 address) const { return wide() ? memory.load<u64>(address) : memory.load<u32>(address); }
    void store_word(u64 address, u64 value) const {
        wide() ? memory.store(address, value) : memory.store(address, static_cast<u32>(value));
    }

    /// Parks the thread once the server has returned; the result means nothing.
    i64 wait(Wait wait);
    bool waiting() const { return wait_.has_value(); }
    /// Whether this call has waited already.
    bool retrying() const { return retrying_; }
    /// The time that lay so many cycles ahead when this call first asked.
    i64 deadline_after(i64 cycles);
    /// Zero when a call is first served, and kept while it waits.
    u64 progress = 0;

    // Any thread may call these, and `wake`.

    /// Sends a signal that cannot be blocked or ignored. If the program has no handler for it, the run ends with the
    /// thread's place, the explanation, and the status 128 plus the signal. With a handler, nothing is printed.
    void raise(ppu::Fault fault);
    bool ended() const { return ended_; }

    // For the rest of Linux.

    const std::unique_ptr<ThreadSignals> signals;
    std::string name;
    /// The word to clear when the thread ends, and its list of robust mutexes.
    std::atomic<u64> id_address = 0;
    u64 robust_list = 0;
    /// Makes the call leave the registers as its server has set them.
    void keep_registers() { keeps_registers_ = true; }
    /// Ends the thread once the server has returned.
    void end();
    void set_result(i64 result);
    std::string where() const override;
    std::string describe_wait() const override;

private:
    std::optional<machine::Turn> attend() override;
    void serve();
    void leave_call();
    void handle_signals();
    void interrupt(bool restart);

    std::optional<Wait> wait_;
    std::shared_ptr<void> outside_caller_;
    std::optional<i64> deadline_;
    bool retrying_ = false;
    bool keeps_registers_ = false;
    std::atomic<bool> ended_ = false;
};

/// The threads that wait for one thing. A waiter adds itself before its last look; a waker acts first and wakes after.
class Waiters {
public:
    void add(Thread& thread);
    /// Wakes and forgets them all. It costs one fence if there are none.
    void wake();

private:
    std::mutex mutex_;
    std::vector<std::shared_ptr<Thread>> threads_;
    std::atomic<bool> occupied_ = false;
};

} // namespace cellar::os
