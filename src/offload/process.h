// This process's share of a job: its workers, its device, and its links to the other processes.
#pragma once

#include "offload/device.h"
#include "offload/network.h"
#include "offload/placement.h"

#include <cellar/offload/job.h>
#include <cellar/offload/whole_file.h>

#include <atomic>

namespace cellar::offload::detail {

class Worker;

/// Where new names start, so that they differ from all those in a checkpoint.
struct Names {
    std::uint64_t collection = 1;
    std::uint64_t serial = 0;

    void pup(Pup& p) { p(collection, serial); }
};

/// A failure that another rank reports.
struct Echo : Error {
    using Error::Error;
};

class Process final : Network::Listener {
public:
    explicit Process(const Options& options);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    int run(const std::function<Task<>()>& start);

    /// Ends the job. Only the first call counts. A failure has a cause.
    void stop(int status, const std::string& cause = {});
    /// Ends the job with the exception that is being handled.
    void fail(const std::string& place) noexcept;

    int rank() const { return transport_ ? transport_->rank() : 0; }
    int ranks() const { return static_cast<int>(first_workers_.size()) - 1; }
    int first_worker(int rank) const { return first_workers_[rank]; }
    int workers() const { return first_workers_.back(); }
    int rank_of(int worker) const;
    /// Null for a worker of another process.
    Worker* local(int worker) const {
        const auto index = static_cast<std::size_t>(worker - first_local_);
        return index < workers_.size() ? workers_[index].get() : nullptr;
    }
    void rouse_one() const;

    /// Passes the read-only globals from rank 0 to the others, which wait for that before they start.
    void share_readonlies();
    /// Notes a change in the bytes that messages hold, and says whether they are now over the limit.
    bool add_backlog(std::int64_t bytes) { return (backlog_ += bytes) > queue_limit; }

    Names first_names;
    std::int64_t queue_limit = 0;
    bool tracing = false;
    std::int64_t start_time = 0;
    std::unique_ptr<Network> network;
    std::unique_ptr<Device> device;
    std::atomic<bool> stopping = false;

private:
    struct Outcome {
        int status = 0;
        std::string cause;
        bool decided = false;

        void pup(Pup& p) { p(status, cause, decided); }
    };

    template <class T>
    std::vector<T> exchange(const T& mine);
    void prepare(Options options);
    void agree();
    void work(std::size_t index, const std::function<Task<>()>* start);
    void write_timeline();

    void received(int worker, std::unique_ptr<Message> message) override;
    void rank_stopped() override;

    std::unique_ptr<Transport> transport_;
    bool alike_ = true;
    /// For each rank, and then the total.
    std::vector<int> first_workers_;
    int first_local_ = 0;
    std::vector<Cpus> seats_;
    std::vector<std::unique_ptr<Worker>> workers_;
    std::optional<WholeFile> timeline_;

    alignas(128) std::atomic<std::int64_t> backlog_ = 0;
    std::mutex mutex_;
    Outcome outcome_;
};

} // namespace cellar::offload::detail
