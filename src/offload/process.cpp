#include "offload/process.h"

#include "offload/catalogue.h"
#include "offload/worker.h"

#include <unistd.h>

#include <bit>
#include <charconv>
#include <thread>

namespace cellar::offload::detail {
namespace {

constexpr int most_threads = 4096;

/// What ranks tell each other first.
struct Machine {
    std::string host;
    Cpus cpus = allowed_cpus();
    std::pair<bool, int> layout{std::endian::native == std::endian::big, sizeof(long)};
    bool tracing = false;

    void pup(Pup& p) { p(host, cpus, layout, tracing); }
};

std::string host_name() {
    char name[256] = {};
    gethostname(name, sizeof name - 1);
    return name;
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

int count_in(const char* name) {
    const std::string value = variable(name);
    int count = 0;
    const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), count);
    if (!value.empty() && (error != std::errc() || *end != 0 || count < 0))
        throw Error(text(name, " is \"", value, "\"; set it to a whole number, or unset it"));
    return count;
}

} // namespace

Process::Process(const Options& options) : transport_(open_transport(options.communicator)) {
    // A rank that cannot start must not leave the others waiting.
    try {
        prepare(options);
    } catch (...) {
        fail({});
    }
    agree();

    first_workers_ = {0};
    for (const int count : exchange(static_cast<int>(seats_.size())))
        first_workers_.push_back(first_workers_.back() + count);
    if (workers() > most_workers)
        throw Error(text("a job can have at most ", most_workers, " workers; use fewer threads"));
    start_time = now();
    first_local_ = first_worker(rank());
    for (int id = first_local_; id < first_worker(rank() + 1); ++id)
        workers_.push_back(std::make_unique<Worker>(*this, id));
    if (transport_)
        network = std::make_unique<Network>(*transport_, static_cast<Listener&>(*this), alike_);
}

Process::~Process() = default;

template <class T>
std::vector<T> Process::exchange(const T& mine) {
    if (!transport_)
        return {mine};
    std::vector<Bytes> each = transport_->gather(pack(mine));
    Bytes joined = pack(each);
    transport_->broadcast(joined);
    unpack(joined, each);
    std::vector<T> all(each.size());
    for (std::size_t n = 0; n < all.size(); ++n)
        unpack(each[n], all[n]);
    return all;
}

void Process::prepare(Options options) {
    options.trace = options.trace.empty() ? variable("CELLAR_TRACE") : options.trace;
    options.device = options.device.empty() ? variable("CELLAR_DEVICE") : options.device;
    const Machine mine{.host = host_name(), .tracing = !options.trace.empty()};
    const std::vector<Machine> machines = exchange(mine);
    int neighbours = 0, sharers = 0, place = 0;
    for (int other = 0; const Machine& machine : machines) {
        const bool shares = machine.host == mine.host && machine.cpus == mine.cpus;
        neighbours += machine.host == mine.host;
        sharers += shares;
        place += shares && other < rank();
        alike_ &= machine.layout == mine.layout;
        ++other;
    }

    // Nothing may throw before the exchange.
    if (options.threads == 0)
        options.threads = count_in("CELLAR_THREADS");
    if (options.queue_limit == 0)
        options.queue_limit = static_cast<std::uint64_t>(count_in("CELLAR_QUEUE_LIMIT")) << 20;
    if (options.threads < 0 || options.threads > most_threads)
        throw Error(
            text("cannot run ", options.threads, " threads; ask for 1 to ", most_threads, ", or 0 for all cores"));
    const bool one_thread = transport_ && !transport_->allows_threads();
    if (one_thread && options.threads > 1)
        throw Error("MPI was started for one thread; use MPI_Init_thread with MPI_THREAD_SERIALIZED, or one worker");
    seats_ = place_workers(cores_of(mine.cpus), place, sharers, one_thread ? 1 : options.threads, cpu_quota());
    queue_limit = std::min<std::uint64_t>(
        options.queue_limit ? options.queue_limit : memory_size() / std::max(neighbours, 1) / 4, INT64_MAX);
    device = open_device(options.device, [this](std::unique_ptr<Launch> launch) {
        Worker* owner = local(launch->origin);
        owner->mailbox.push(std::move(launch));
    });
    tracing = machines.front().tracing;
    if (tracing && rank() == 0)
        timeline_.emplace(options.trace);
}

/// Gives all ranks one outcome, and throws it if it is a failure.
void Process::agree() {
    const std::vector<Outcome> all = exchange(outcome_);
    for (int other = 0; const Outcome& outcome : all) {
        if (!outcome.cause.empty()) {
            const std::string cause = all.size() > 1 ? text("rank ", other, ": ", outcome.cause) : outcome.cause;
            if (other == rank())
                throw Error(cause, outcome.status);
            throw Echo(cause, outcome.status);
        }
        ++other;
    }
    if (const auto first = std::ranges::find_if(all, &Outcome::decided); first != all.end())
        outcome_ = *first;
}

int Process::run(const std::function<Task<>()>& start) {
    if (rank() != 0)
        share_readonlies();
    const Cpus original = allowed_cpus();
    std::vector<std::thread> threads;
    try {
        for (std::size_t index = 1; index < workers_.size(); ++index)
            threads.emplace_back(&Process::work, this, index, nullptr);
    } catch (...) {
        fail("starting threads");
    }
    work(0, rank() == 0 ? &start : nullptr);
    for (std::thread& thread : threads)
        thread.join();
    if (!seats_[0].empty())
        bind_thread(original);

    if (network)
        network->close();
    network.reset();
    device.reset();
    for (const auto& worker : workers_)
        worker->clear();
    current_worker = nullptr;
    if (tracing)
        write_timeline();
    agree();
    return outcome_.status;
}

void Process::work(std::size_t index, const std::function<Task<>()>* start) {
    bind_thread(seats_[index]);
    workers_[index]->work(start);
}

void Process::write_timeline() {
    Bytes mine;
    const auto append = [&](std::string_view piece) {
        const auto bytes = std::as_bytes(std::span(piece));
        mine.insert(mine.end(), bytes.begin(), bytes.end());
    };
    for (const auto& worker : workers_)
        worker->track->write(append);
    std::vector<Bytes> all;
    if (transport_)
        all = transport_->gather(std::move(mine));
    else
        all.push_back(std::move(mine));
    if (!timeline_)
        return;
    try {
        const trace::Sink sink = [&](std::string_view piece) { timeline_->write(piece); };
        trace::open_file(sink);
        for (const Bytes& bytes : all)
            sink({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        trace::close_file(sink);
        timeline_->commit();
    } catch (...) {
        fail({});
    }
}

void Process::stop(int status, const std::string& cause) {
    if (const std::lock_guard lock(mutex_); !outcome_.decided || (outcome_.cause.empty() && !cause.empty()))
        outcome_ = {status, cause, true};
    rank_stopped();
}

void Process::rank_stopped() {
    stopping = true;
    for (const auto& worker : workers_)
        worker->mailbox.rouse();
}

void Process::fail(const std::string& place) noexcept {
    const std::string lead = place.empty() ? "" : place + ": ";
    try {
        throw;
    } catch (const Error& error) {
        stop(error.exit_status(), lead + error.what());
    } catch (const std::bad_alloc&) {
        stop(refused_status, lead + "out of memory; make the problem smaller, or spread it over more machines");
    } catch (const std::exception& error) {
        stop(refused_status, lead + error.what());
    } catch (...) {
        stop(refused_status, lead + "something other than a std::exception was thrown");
    }
}

int Process::rank_of(int worker) const {
    return static_cast<int>(std::ranges::upper_bound(first_workers_, worker) - first_workers_.begin()) - 1;
}

void Process::rouse_one() const {
    for (const auto& worker : workers_)
        if (worker->mailbox.rouse())
            return;
}

void Process::share_readonlies() {
    Bytes bytes;
    const auto guarded = [&](const auto& action) {
        try {
            action();
        } catch (...) {
            fail({});
        }
    };
    if (rank() == 0 && network)
        guarded([&] { bytes = pack(first_names, pack_readonlies()); });
    if (network)
        network->broadcast(bytes);
    if (rank() != 0 && !bytes.empty())
        guarded([&] {
            ReadonlyValues values;
            unpack(bytes, first_names, values);
            unpack_readonlies(values);
        });
}

void Process::received(int worker, std::unique_ptr<Message> message) {
    if (worker == Network::all_workers) {
        worker = first_local_;
        for (std::size_t index = 1; index < workers_.size(); ++index)
            workers_[index]->mailbox.push(message->clone());
    }
    local(worker)->mailbox.push(std::move(message));
}

int run_job(const std::function<Task<>()>& start, const Options& options) {
    if (current_worker)
        throw Error("offload::run was called inside a job; create actors in the job that is running");
    return Process(options).run(start);
}

int report_failures(const std::function<int()>& job) {
    try {
        return job();
    } catch (const Echo& echo) {
        return echo.exit_status();
    } catch (const Error& error) {
        std::fflush(stdout);
        std::fprintf(stderr, "%s: %s\n", program_invocation_short_name, error.what());
        return error.exit_status();
    }
}

} // namespace cellar::offload::detail
