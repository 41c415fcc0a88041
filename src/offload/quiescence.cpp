#include "offload/worker.h"

namespace cellar::offload::detail {

void Quiescence::probe() {
    --counts.received;
    probed_ = true;
}

void Quiescence::answer(const Counts& theirs) {
    --counts.received;
    --unanswered_;
    wave_.sent += theirs.sent;
    wave_.received += theirs.received;
}

void Quiescence::idle() {
    if (worker_.process.workers() == 1)
        return quiescent();
    if (std::exchange(probed_, false)) {
        Worker::at(0).send<&Worker::answer>(counts);
        --counts.sent;
    }
    if (worker_.id != 0 || unanswered_ != 0)
        return;

    if (std::exchange(in_wave_, false)) {
        if (received_before_ == wave_.sent + counts.sent) {
            received_before_.reset();
            return quiescent();
        }
        received_before_ = wave_.received + counts.received;
    }
    in_wave_ = true;
    wave_ = {};
    unanswered_ = worker_.process.workers() - 1;
    for (int other = 1; other <= unanswered_; ++other)
        Worker::at(other).send<&Worker::probe>();
    counts.sent -= unanswered_;
}

void Quiescence::quiescent() {
    // One at a time, so that each really finds the job at rest.
    if (!callbacks_.empty()) {
        callbacks_.front()();
        return callbacks_.pop_front();
    }
    unaudited_ = worker_.process.workers();
    worker_.prod_reductions();
    worker_.circulate<Worker, &Worker::list_waiters>({.route = Route::worker}, 0);
}

void Quiescence::add_waiters(const std::vector<std::string>& lines) {
    waiters_.insert(waiters_.end(), lines.begin(), lines.end());
    if (--unaudited_ != 0)
        return;
    if (waiters_.empty())
        return worker_.process.stop(0);
    worker_.process.stop(refused_status, "deadlock: no message is left, but" + abridged(waiters_) +
                                             "\nSend what is awaited, or call offload::end_job to end the job early.");
}

std::string abridged(const std::vector<std::string>& lines) {
    constexpr std::size_t most = 12;
    std::string shown;
    for (std::size_t n = 0; n < std::min(lines.size(), most); ++n)
        shown += "\n  " + lines[n];
    return lines.size() > most ? text(shown, "\n  and ", lines.size() - most, " more") : shown;
}

void Worker::prod_reductions() {
    for (auto& [collection, part] : shards_)
        if (part.reducing())
            part.prod();
}

std::vector<std::string> Worker::audit(bool with_start) const {
    std::vector<std::string> lines;
    for (const Strand* strand = strands; strand; strand = strand->earlier) {
        const Wait& wait = strand->wait;
        if (with_start || &strand->actor != this)
            lines.push_back(text(describe(strand->actor, strand->method), " waits at ", wait.file, ":", wait.line,
                                 " for ", wait.what, wait.about ? wait.about->name : "",
                                 wait.tag ? text(*wait.tag) : ""));
    }
    std::ranges::reverse(lines);
    for (const auto& [collection, part] : shards_)
        part.audit(lines);
    return lines;
}

} // namespace cellar::offload::detail
