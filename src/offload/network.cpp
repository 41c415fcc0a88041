#include "offload/network.h"

#include "offload/worker.h"

#include <thread>

namespace cellar::offload::detail {
namespace {

/// MPI slows down badly with thousands of sends under way.
constexpr std::size_t most_issued = 64;
constexpr std::size_t most_spent = 16 << 20;

template <class Action>
void for_each_piece(const Pup::Attachments& bulk, const Action& action) {
    for (const auto& [span, container, type] : bulk)
        for (std::size_t at = 0; at < span.size(); at += Transport::largest_bulk)
            action(span.subspan(at, std::min(span.size() - at, Transport::largest_bulk)));
}

std::size_t size_of(const Pup::Attachments& bulk) {
    std::size_t size = 0;
    for (const Pup::Attachment& attachment : bulk)
        size += attachment.bytes.size();
    return size;
}

} // namespace

Network::Network(Transport& transport, Listener& listener, bool alike)
    : transport_(transport), listener_(listener), alike_(alike), peers_(transport.ranks()) {}

void Network::send(int rank, int worker, std::unique_ptr<Message> message) {
    Bytes& spare = current_worker->spare_bytes;
    Outgoing outgoing;
    Pup p(std::move(spare));
    p.attach_to(alike_ && worker != all_workers ? &outgoing.bulk : nullptr);
    const Kind* kind = &message->portable_kind();
    p(Sort::message, worker, message->to, message->origin, message->serial);
    Kind::pass(p, kind);
    message->portable_state(p);
    outgoing.head = p.take();
    if (outgoing.head.size() > Transport::largest_head) {
        outgoing.long_head = std::exchange(outgoing.head, pack(Sort::stub, p.size()));
        outgoing.bulk.insert(outgoing.bulk.begin(), {outgoing.long_head});
    }
    current_worker->charge(*message, p.size() + 2 * sizeof outgoing);

    const std::lock_guard lock(mutex_);
    if (Peer& peer = peers_[rank]; peer.outgoing.empty() && outgoing.bulk.empty()) {
        const Transport::Request request = transport_.send_head(rank, outgoing.head);
        if (transport_.finished(request)) {
            spare = std::move(outgoing.head);
            return;
        }
        outgoing.requests = {request};
        ++peer.issued;
    }
    outgoing.message = std::move(message);
    enqueue(rank, std::move(outgoing));
}

void Network::enqueue(int rank, Outgoing&& outgoing) {
    Peer& peer = peers_[rank];
    peer.outgoing.push_back(std::move(outgoing));
    mark_busy(rank);
    send_queued(rank);
}

void Network::send_queued(int rank) {
    Peer& peer = peers_[rank];
    while (!peer.outgoing.empty()) {
        for (; peer.issued < std::min(peer.outgoing.size(), most_issued); ++peer.issued) {
            Outgoing& next = peer.outgoing[peer.issued];
            next.requests.push_back(transport_.send_head(rank, next.head));
            for_each_piece(next.bulk, [&](auto piece) { next.requests.push_back(transport_.send_bulk(rank, piece)); });
        }
        if (!finished(peer.outgoing.front().requests))
            return;
        if (Outgoing& sent = peer.outgoing.front(); !sent.bulk.empty() && sent.long_head.empty()) {
            current_worker->discharge(*sent.message);
            sent.message->weight = 0;
            spent_ = size_of(sent.bulk) <= most_spent ? std::move(sent) : Outgoing();
        }
        peer.outgoing.pop_front();
        --peer.issued;
    }
}

void Network::take_head(int rank, std::span<const std::byte> bytes) {
    Peer& peer = peers_[rank];
    Pup p(bytes);
    Sort sort{};
    p(sort);
    if (sort == Sort::last) {
        peer.stopped = true;
        return listener_.rank_stopped();
    }
    if (closing_)
        return;

    Pup::Attachments bulk;
    if (sort == Sort::stub) {
        std::size_t size = 0;
        p(size);
        peer.long_head.resize(size);
        bulk.push_back({peer.long_head});
    } else {
        Address to;
        std::int32_t origin = 0;
        std::uint32_t serial = 0;
        const Kind* kind = nullptr;
        p(peer.worker, to, origin, serial);
        Kind::pass(p, kind);
        std::unique_ptr<Message> message = checked<Message>(kind ? kind->make() : nullptr);
        message->to = to, message->origin = origin, message->serial = serial;
        send_queued(rank);
        p.attach_to(alike_ && peer.worker != all_workers ? &bulk : nullptr, spent_.bulk);
        message->portable_state(p);
        p.finish();

        current_worker->charge(*message, sizeof(Message) + bytes.size() + size_of(bulk));
        if (bulk.empty())
            return listener_.received(peer.worker, std::move(message));
        peer.message = std::move(message);
    }
    for_each_piece(bulk, [&](auto piece) { peer.receiving.push_back(transport_.receive_bulk(rank, piece)); });
    mark_busy(rank);
}

void Network::receive_queued(int rank) {
    Peer& peer = peers_[rank];
    while (finished(peer.receiving)) {
        if (peer.message) {
            listener_.received(peer.worker, std::move(peer.message));
        } else if (!peer.long_head.empty()) {
            take_head(rank, std::exchange(peer.long_head, {}));
        } else if (!peer.heads.empty()) {
            const Bytes head = std::move(peer.heads.front());
            peer.heads.pop_front();
            take_head(rank, head);
        } else {
            return;
        }
    }
}

void Network::mark_busy(int rank) {
    if (!std::exchange(peers_[rank].busy, true))
        busy_ranks_.push_back(rank);
}

bool Network::finished(Requests& requests) {
    while (!requests.empty() && transport_.finished(requests.back()))
        requests.pop_back();
    return requests.empty();
}

bool Network::poll(int most) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || closing_)
        return false;
    try {
        return advance(most);
    } catch (...) {
        // Bulk that belongs to the failed message would be taken for the next one's.
        closing_ = true;
        throw;
    }
}

bool Network::advance(int most) {
    for (; most > 0; --most) {
        const std::optional<Transport::Head> head = transport_.next_head();
        if (!head)
            break;
        if (Peer& peer = peers_[head->rank]; peer.receiving.empty() && peer.heads.empty())
            take_head(head->rank, head->bytes);
        else
            peer.heads.emplace_back(head->bytes.begin(), head->bytes.end());
    }
    for (const int rank : busy_ranks_) {
        send_queued(rank);
        receive_queued(rank);
    }
    std::erase_if(busy_ranks_, [&](int rank) {
        Peer& peer = peers_[rank];
        peer.busy = !peer.outgoing.empty() || !peer.receiving.empty();
        return !peer.busy;
    });
    return !busy_ranks_.empty();
}

void Network::broadcast(Bytes& bytes) {
    const std::lock_guard lock(mutex_);
    transport_.broadcast(bytes);
}

void Network::close() {
    closing_ = true;
    peers_[transport_.rank()].stopped = true;
    for (int rank = 0; rank < transport_.ranks(); ++rank) {
        if (rank == transport_.rank())
            continue;
        peers_[rank].outgoing.resize(peers_[rank].issued);
        enqueue(rank, {.head = pack(Sort::last)});
    }

    // A rank that has finished keeps discarding until all have, since another's bulk may still wait for it.
    std::optional<Transport::Request> barrier;
    while (!barrier || !transport_.finished(*barrier)) {
        if (!advance(most_issued) && !barrier && std::ranges::all_of(peers_, &Peer::stopped))
            barrier = transport_.start_barrier();
        transport_.discard_bulk();
        std::this_thread::yield();
    }
}

} // namespace cellar::offload::detail
