// Starting a job, and what any of its methods may ask of it.
#pragma once

#include <cellar/offload/future.h>

#include <any>
#include <functional>
#include <string_view>

#pragma GCC visibility push(default)
namespace cellar::offload {

/// What is left at its default comes from the variable named beside it, if that is set.
struct Options {
    /// Workers in each process; 0 means one for each core that the process has to itself. CELLAR_THREADS.
    int threads = 0;
    /// Where kernels run: "host", or one instruction set, as in "host:avx2". Empty means the fastest. CELLAR_DEVICE.
    std::string device;
    /// A file for a timeline in Chrome's trace format. CELLAR_TRACE.
    std::string trace;
    /// The bytes that waiting messages may hold in one process; 0 means a quarter of its share of the machine's
    /// memory. CELLAR_QUEUE_LIMIT, in MiB.
    std::uint64_t queue_limit = 0;
    /// An MPI communicator, all of whose ranks call `run`. Empty means all ranks, if a launcher started the program.
    std::any communicator;
};

namespace detail {

int run_job(const std::function<Task<>()>& start, const Options& options);
int report_failures(const std::function<int()>& job);

template <class Start>
Task<> as_task(Start& start) {
    if constexpr (std::is_void_v<decltype(start())>)
        start();
    else
        co_await start();
    co_return;
}

} // namespace detail

/// Runs a job. `start`, which returns Task<> or nothing, runs on worker 0. The job ends when no message is left, or at
/// `end_job`. Returns the status on every rank, or throws Error on every rank with the first failure.
template <class Start>
int run(Start start, const Options& options = {}) {
    return detail::run_job([&] { return detail::as_task(start); }, options);
}

/// `run` for `main`: prints a failure once, and returns its status.
template <class Start>
int run_main(Start start, const Options& options = {}) {
    return detail::report_failures([&] { return run(start, options); });
}

/// Ends the job as soon as each worker's running method returns.
void end_job(int status = 0);

/// Workers are numbered from 0 through all processes.
int worker();
int workers();
int rank();
int ranks();
/// Such as "host:avx2".
std::string device_name();

/// Calls back when no message is waiting or under way, and no method or kernel runs, anywhere.
void on_quiescence(const Callback<>& done);
[[nodiscard]] Future<> quiescence();

/// Moves elements of balanced arrays from the workers that had most work since the last call to those that had
/// least. Gives the number that move. Messages may be in flight meanwhile.
Task<std::size_t> balance();

/// Marks this moment in the timeline, if there is one.
void mark(std::string_view text);

} // namespace cellar::offload
#pragma GCC visibility pop
