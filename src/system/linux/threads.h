#pragma once

#include "system/linux/thread.h"

namespace cellar::os {

/// The threads of a process. Any of them may call anything here.
class Threads {
public:
    explicit Threads(Process& process) : process_(process) {}

    /// A thread that has not been started. The first one's id is that of the process.
    Thread& add();
    /// Those that have not ended, oldest first.
    std::vector<std::shared_ptr<Thread>> living() const;
    std::shared_ptr<Thread> find(int id) const;
    /// Ends the calling thread, and says whether it was the last.
    bool end(Thread& thread);
    /// In the child of a fork: ends them all, and numbers new ones from 0 again.
    void start_afresh();

    struct Totals {
        u64 instructions = 0;
        i64 cycles = 0;
    };
    /// When no thread runs.
    Totals totals() const;

private:
    static void count(Totals& totals, const Thread& thread);

    Process& process_;
    mutable std::mutex mutex_;
    std::vector<std::shared_ptr<Thread>> threads_;
    unsigned next_number_ = 0;
    Totals departed_;
};

} // namespace cellar::os
