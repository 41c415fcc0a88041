// A message passes to and fro between two ranks: in bare MPI, and then between actors on the same communicator.
//
//   mpirun -n 2 ranks
#include "common.h"

#include <cellar/offload.h>

#include <mpi.h>

using namespace cellar::offload;
using namespace bench;

namespace {

constexpr int small_hops = 100'000, large_hops = 1000;
constexpr std::size_t large = 1 << 20;

void bare(const char* name, int rank, std::size_t size, int hops) {
    std::vector<char> bytes(size, 1);
    Best best;
    for (int attempt = 0; attempt < tries; ++attempt) {
        MPI_Barrier(MPI_COMM_WORLD);
        best.start();
        for (int hop = 0; hop < hops; ++hop) {
            if (hop % 2 == rank)
                MPI_Send(bytes.data(), static_cast<int>(size), MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
            else
                MPI_Recv(bytes.data(), static_cast<int>(size), MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
        }
        best.stop();
    }
    if (rank == 0)
        best.print(name, hops);
}

template <class Payload>
struct Player : Element<Player<Payload>> {
    Task<Payload> serve(int hops, Payload payload) {
        Future<Payload> back;
        done = back.callback();
        hit(hops, std::move(payload));
        co_return co_await back;
    }
    void hit(int hops_left, Payload payload) {
        if (hops_left > 0)
            this->array()[1 - this->index()].template send<&Player::hit>(hops_left - 1, std::move(payload));
        else
            done(std::move(payload));
    }

    Callback<Payload> done;
};

template <class Payload>
Task<> actors(const char* name, Payload payload, int hops) {
    const auto players = Array<Player<Payload>>::create(2);
    Best best;
    for (int attempt = 0; attempt < tries; ++attempt) {
        best.start();
        const Payload back = co_await players[0].template call<&Player<Payload>::serve>(hops, payload);
        best.stop();
        require(back == payload);
    }
    best.print(name, hops);
}

int job(const std::function<Task<>()>& start) {
    return run_main(start, Options{.threads = 1, .communicator = MPI_COMM_WORLD});
}

} // namespace

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int rank = 0, size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    require(size == 2);

    bare("bare-small", rank, sizeof(double), small_hops);
    int status = job([] { return actors("small", 1.0, small_hops); });
    bare("bare-large", rank, large, large_hops);
    status |= job([] { return actors("large-buffer", Buffer<char>(large, 1), large_hops); });
    status |= job([] { return actors("large-vector", std::vector<char>(large, 1), large_hops); });
    MPI_Finalize();
    return status;
}
