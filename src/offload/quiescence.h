// Finds the moments when nothing is running or in flight, and ends the job at the last of them.
//
// Worker 0 asks all workers, in waves, how many messages they have sent to and received from others. Each answers only
// when it is idle. If a wave finds as many sent as the wave before found received, nothing happened in between
// (Mattern's four counters). Busy workers pay only for the counting.
#pragma once

#include <cellar/offload/callback.h>

#include <deque>

namespace cellar::offload::detail {

class Worker;

class Quiescence {
public:
    struct Counts {
        std::uint64_t sent = 0, received = 0;

        void pup(Pup& p) { p(sent, received); }
    };

    explicit Quiescence(Worker& worker) : worker_(worker) {}

    /// The worker has no message and no kernel.
    void idle();
    void probe();

    // On worker 0.
    void answer(const Counts& theirs);
    void enlist(const Callback<>& done) { callbacks_.push_back(done); }
    void add_waiters(const std::vector<std::string>& lines);

    /// The waves' own messages are left out.
    Counts counts;

private:
    void quiescent();

    Worker& worker_;
    bool probed_ = false;

    int unanswered_ = 0;
    bool in_wave_ = false;
    Counts wave_;
    std::optional<std::uint64_t> received_before_;
    std::deque<Callback<>> callbacks_;
    int unaudited_ = 0;
    std::vector<std::string> waiters_;
};

/// A few of the lines, indented, and the count of the rest.
std::string abridged(const std::vector<std::string>& lines);

} // namespace cellar::offload::detail
