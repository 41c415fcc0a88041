// Messages between processes, in order between any two.
//
// A message is packed into a head. Its large runs of numbers follow as bulk, straight from the sender's arguments into
// the receiver's. A head that is too long for the transport goes as bulk too, after a stub that gives its size.
#pragma once

#include "offload/transport.h"

#include <cellar/offload/message.h>

#include <deque>
#include <mutex>

namespace cellar::offload::detail {

class Network {
public:
    /// In place of a worker's number.
    static constexpr int all_workers = -1;

    class Listener {
    public:
        virtual void received(int worker, std::unique_ptr<Message> message) = 0;
        virtual void rank_stopped() = 0;

    protected:
        ~Listener() = default;
    };

    /// `alike` says whether all ranks have the same byte order and word size.
    Network(Transport& transport, Listener& listener, bool alike);

    /// Any worker may call these.
    void send(int rank, int worker, std::unique_ptr<Message> message);
    /// Takes at most that many heads, and says whether transfers are still under way.
    bool poll(int most);
    void broadcast(Bytes& bytes);

    /// Tells the other ranks to stop, drops what is in flight, and returns when they have done the same.
    void close();

private:
    enum class Sort : std::uint8_t { message, stub, last };
    using Requests = std::vector<Transport::Request>;

    struct Outgoing {
        Bytes head, long_head;
        Pup::Attachments bulk;
        /// Owns the bulk, and counts against the limit on waiting messages.
        std::unique_ptr<Message> message;
        Requests requests;
    };
    struct Peer {
        std::deque<Outgoing> outgoing;
        /// How many of those the transport has.
        std::size_t issued = 0;

        /// While bulk is arriving, for `long_head` or else for `message`, later heads wait.
        Requests receiving;
        Bytes long_head;
        std::unique_ptr<Message> message;
        int worker = 0;
        std::deque<Bytes> heads;

        bool busy = false;
        bool stopped = false;
    };

    void enqueue(int rank, Outgoing&& outgoing);
    void send_queued(int rank);
    void take_head(int rank, std::span<const std::byte> bytes);
    void receive_queued(int rank);
    void mark_busy(int rank);
    bool finished(Requests& requests);
    bool advance(int most);

    Transport& transport_;
    Listener& listener_;
    const bool alike_;
    bool closing_ = false;
    std::mutex mutex_;
    std::deque<Peer> peers_;
    std::vector<int> busy_ranks_;
    /// The latest message that went with bulk. What answers it often has the same size, and can reuse its memory.
    Outgoing spent_;
};

} // namespace cellar::offload::detail
