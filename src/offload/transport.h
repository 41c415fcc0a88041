// Bytes between processes. This is all that the runtime asks of MPI. One thread at a time may call it.
#pragma once

#include <cellar/offload/buffer.h>

#include <any>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace cellar::offload::detail {

class Transport {
public:
    /// Something under way, whose memory must stay in place until it has finished.
    using Request = std::uintptr_t;
    struct Head {
        int rank;
        std::span<const std::byte> bytes;
    };
    static constexpr std::size_t largest_head = 64 << 10;
    static constexpr std::size_t largest_bulk = 1 << 30;

    virtual ~Transport() = default;

    virtual int rank() const = 0;
    virtual int ranks() const = 0;
    /// Whether threads other than the one that opened it may call it.
    virtual bool allows_threads() const = 0;

    /// Heads come unannounced. Between two ranks, heads keep their order, and so does bulk.
    virtual Request send_head(int rank, std::span<const std::byte> bytes) = 0;
    /// The bytes last until the next call.
    virtual std::optional<Head> next_head() = 0;
    /// Finishes only once the other rank receives or discards it.
    virtual Request send_bulk(int rank, std::span<const std::byte> bytes) = 0;
    virtual Request receive_bulk(int rank, std::span<std::byte> bytes) = 0;
    /// Drops bulk that has come and that no `receive_bulk` takes.
    virtual void discard_bulk() = 0;
    virtual Request start_barrier() = 0;
    /// Once this says yes, the request is gone.
    virtual bool finished(Request request) = 0;

    /// All ranks call these together. Rank 0 gets everyone's bytes; everyone gets rank 0's.
    virtual std::vector<Bytes> gather(Bytes bytes) = 0;
    virtual void broadcast(Bytes& bytes) = 0;
};

/// How many processes a launcher such as mpirun or srun says it started, or 0.
int launched_ranks();

/// Null for a process that is on its own.
std::unique_ptr<Transport> open_transport(const std::any& communicator);

} // namespace cellar::offload::detail
