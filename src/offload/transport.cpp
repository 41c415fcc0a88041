#include "offload/transport.h"

#include "offload/text.h"

#include <cellar/error.h>

#if CELLAR_WITH_MPI
#include <mpi.h>
#endif

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace cellar::offload::detail {

int launched_ranks() {
    for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"})
        if (const char* size = std::getenv(name))
            return std::atoi(size);
    if (const char* size = std::getenv("SLURM_STEP_NUM_TASKS"); size && std::atoi(size) > 1)
        return std::atoi(size);
    return std::getenv("PMIX_RANK") ? 1 : 0;
}

#if !CELLAR_WITH_MPI

std::unique_ptr<Transport> open_transport(const std::any& communicator) {
    if (communicator.has_value() || launched_ranks() > 1)
        throw Error("this Cellar was built without MPI; install MPI and rebuild it, or run one process");
    return nullptr;
}

#else

namespace {

enum Tag { head_tag, bulk_tag, gather_tag };

std::atomic<int> open_transports = 0;

/// MPI starts once in a process, so it ends with the process. Finalising in mid-job would wait for ever.
void end_mpi(int status, void* /*unused*/) {
    int finalised = 0;
    MPI_Finalized(&finalised);
    if (open_transports != 0) {
        std::fprintf(stderr, "error: a rank called exit(%d) in mid-job; use offload::end_job instead\n", status);
        MPI_Abort(MPI_COMM_WORLD, status != 0 ? status : refused_status);
    }
    if (!finalised)
        MPI_Finalize();
}

class Mpi final : public Transport {
public:
    explicit Mpi(MPI_Comm given) {
        MPI_Comm_dup(given, &world_);
        MPI_Comm_set_errhandler(world_, MPI_ERRORS_ARE_FATAL);
        MPI_Comm_rank(world_, &rank_);
        MPI_Comm_size(world_, &ranks_);
        MPI_Recv_init(head_.data(), largest_head, MPI_BYTE, MPI_ANY_SOURCE, head_tag, world_, &listener_);
        ++open_transports;
    }
    ~Mpi() override {
        --open_transports;
        if (listening_) {
            MPI_Cancel(&listener_);
            MPI_Wait(&listener_, MPI_STATUS_IGNORE);
        }
        MPI_Request_free(&listener_);
        MPI_Comm_free(&world_);
    }

    int rank() const override { return rank_; }
    int ranks() const override { return ranks_; }
    bool allows_threads() const override {
        int level = 0;
        MPI_Query_thread(&level);
        return level >= MPI_THREAD_SERIALIZED;
    }

    Request send_head(int rank, std::span<const std::byte> bytes) override {
        return started(MPI_Isend, bytes.data(), bytes.size(), MPI_BYTE, rank, head_tag, world_);
    }
    std::optional<Head> next_head() override {
        if (!listening_)
            MPI_Start(&listener_);
        int arrived = 0;
        MPI_Status status;
        MPI_Test(&listener_, &arrived, &status);
        listening_ = !arrived;
        if (!arrived)
            return std::nullopt;
        return Head{status.MPI_SOURCE, {head_.data(), size_of(status)}};
    }

    Request send_bulk(int rank, std::span<const std::byte> bytes) override {
        return started(MPI_Issend, bytes.data(), bytes.size(), MPI_BYTE, rank, bulk_tag, world_);
    }
    Request receive_bulk(int rank, std::span<std::byte> bytes) override {
        return started(MPI_Irecv, bytes.data(), bytes.size(), MPI_BYTE, rank, bulk_tag, world_);
    }
    void discard_bulk() override {
        int arrived = 0;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, bulk_tag, world_, &arrived, &status);
        if (Bytes unwanted; arrived)
            append(status, unwanted);
    }

    Request start_barrier() override { return started(MPI_Ibarrier, world_); }
    bool finished(Request request) override {
        int done = 0;
        auto own = MPI_Request(request); // NOLINT: a pointer in one MPI, and an int in another
        MPI_Test(&own, &done, MPI_STATUS_IGNORE);
        return done;
    }

    std::vector<Bytes> gather(Bytes bytes) override {
        // A piece that is not full is the last.
        if (rank_ != 0) {
            for (std::size_t at = 0; at <= bytes.size(); at += largest_bulk)
                MPI_Send(bytes.data() + at, std::min(bytes.size() - at, largest_bulk), MPI_BYTE, 0, gather_tag, world_);
            return {};
        }
        std::vector<Bytes> all(ranks_);
        all[0] = std::move(bytes);
        for (int rank = 1; rank < ranks_; ++rank) {
            MPI_Status status;
            do
                MPI_Probe(rank, gather_tag, world_, &status);
            while (append(status, all[rank]) == largest_bulk);
        }
        return all;
    }
    void broadcast(Bytes& bytes) override {
        std::uint64_t size = bytes.size();
        MPI_Bcast(&size, 1, MPI_UINT64_T, 0, world_);
        bytes.resize(size);
        for (std::size_t at = 0; at < size; at += largest_bulk)
            MPI_Bcast(bytes.data() + at, std::min(bytes.size() - at, largest_bulk), MPI_BYTE, 0, world_);
    }

private:
    template <class Function, class... Arguments>
    static Request started(Function function, Arguments... arguments) {
        MPI_Request request;
        function(arguments..., &request);
        return Request(request); // NOLINT: as in `finished`
    }
    static std::size_t size_of(const MPI_Status& status) {
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        return size;
    }
    /// Receives what a probe found, and returns its size.
    std::size_t append(const MPI_Status& status, Bytes& bytes) {
        const std::size_t had = bytes.size(), size = size_of(status);
        bytes.resize(had + size);
        MPI_Recv(bytes.data() + had, size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, world_, MPI_STATUS_IGNORE);
        return size;
    }

    MPI_Comm world_ = MPI_COMM_NULL;
    int rank_ = 0, ranks_ = 0;
    Bytes head_ = Bytes(largest_head);
    MPI_Request listener_ = MPI_REQUEST_NULL;
    bool listening_ = false;
};

} // namespace

std::unique_ptr<Transport> open_transport(const std::any& communicator) {
    int running = 0, finalised = 0;
    MPI_Initialized(&running);
    MPI_Finalized(&finalised);
    const auto* given = std::any_cast<MPI_Comm>(&communicator);
    if (communicator.has_value() && (!given || !running || *given == MPI_COMM_NULL))
        throw Error("Options::communicator must hold a valid MPI_Comm, of the MPI that Cellar was built with");
    if (finalised)
        throw Error("MPI has been finalised; call offload::run before MPI_Finalize");
    if (!running) {
        if (launched_ranks() == 0)
            return nullptr;
        int level = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
        on_exit(end_mpi, nullptr);
    }
    auto transport = std::make_unique<Mpi>(given ? *given : MPI_COMM_WORLD);
    if (!given && transport->ranks() < launched_ranks())
        throw Error(text("the launcher started ", launched_ranks(), " processes, but MPI sees ", transport->ranks(),
                         "; use this MPI's own mpirun, or srun --mpi=pmix"));
    return transport->ranks() > 1 ? std::move(transport) : nullptr;
}

#endif

} // namespace cellar::offload::detail
