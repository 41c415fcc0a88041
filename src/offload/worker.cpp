#include "offload/worker.h"

#include <thread>

namespace cellar::offload::detail {

constinit thread_local Worker* current_worker = nullptr;

namespace {

using namespace std::chrono_literals;

/// Messages between looks at the mailbox, the network and the device.
constexpr int batch = 32;
/// An idle worker spins, then also yields and joins in the search for quiescence, then sleeps. In nanoseconds.
constexpr std::int64_t spin_time = 20'000, yield_time = 2'000'000;

void relax() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

std::uint64_t arrow_of(const Message& message) { return std::uint64_t(message.origin) << 32 | message.serial; }

struct Start final : Message {
    static Root run_start(ActorBase& /*worker*/, const Kind& /*label*/, const std::function<Task<>()>& start) {
        co_await start();
    }
    const Kind& portable_kind() const override { return label_of<Start>; }
    void run(ActorBase& worker) override { run_start(worker, portable_kind(), *function); }

    const std::function<Task<>()>* function = nullptr;
};

} // namespace

// These are here to be inlined into each other.

void* Message::operator new(std::size_t size) { // NOLINT(misc-new-delete-overloads)
    return Pool::take(current_worker ? &current_worker->pool : nullptr, size);
}
void Message::operator delete(void* block, std::size_t size) {
    Pool::give(current_worker ? &current_worker->pool : nullptr, block, size);
}
Message::~Message() {
    if (current_worker)
        current_worker->discharge(*this);
}

void post_owned(Message* owned, Address to, std::size_t bytes) {
    std::unique_ptr<Message> message(owned);
    Worker& worker = this_worker();
    // An array's callback broadcasts at once, so that the caller's later messages cannot overtake it.
    if (to.route == Route::shard) [[unlikely]] {
        message->to = to;
        return message->run(worker);
    }
    worker.stamp(*message, to, bytes);
    if (to.route == Route::actor && worker.shard(to.collection).in_run(to.key)) [[likely]]
        worker.ready.push(std::move(message));
    else
        worker.route(std::move(message));
}

Worker::Worker(Process& process, int id) : process(process), id(id), gate_(id == 0 ? Gate::unsealed : Gate::open) {
    if (process.tracing)
        track.emplace(process.rank(), text("rank ", process.rank()), id, text("worker ", id));
    shard_cache_.fill({singles, &find_shard(singles)});
    shard(singles).define({.collection = singles});
    shard(singles).build(nullptr, {});
}

void Worker::work(const std::function<Task<>()>* start) {
    current_worker = this;
    try {
        if (start) {
            auto message = std::make_unique<Start>();
            message->function = start;
            deliver(*this, std::move(message));
            seal();
        }
        while (!process.stopping.load(std::memory_order_relaxed)) {
            run_batch();
            const bool ran_kernel = run_kernel();
            if (process.network && (ran_kernel || !ready.empty() || !mailbox.empty()))
                process.network->poll(4 * batch);
            if (ready.empty() && mailbox.empty() && !ran_kernel)
                idle();
            collect();
        }
    } catch (...) {
        process.fail({});
    }
}

void Worker::clear() {
    current_worker = this;
    while (strands)
        strands->outermost.destroy();
    // Destructors may still send, which needs the shards.
    for (auto& [collection, shard] : shards_)
        shard.clear();
}

void Worker::run_batch() {
    for (int n = 0; n < batch && !ready.empty() && !process.stopping.load(std::memory_order_relaxed); ++n)
        dispatch(ready.pop());
}

[[gnu::always_inline]] inline void Worker::dispatch(std::unique_ptr<Message> message) {
    const Address& to = message->to;
    if (to.route == Route::worker)
        return deliver(*this, std::move(message));
    if (to.route == Route::landing)
        return land(static_cast<Launch&>(*message));

    Shard& part = shard(to.collection);
    ActorBase* actor = to.route == Route::actor ? part.find(to.key) : part.built() ? &part : nullptr;
    if (!actor) [[unlikely]]
        return part.redirect(std::move(message));
    if (to.forwarded && message->origin != id) [[unlikely]]
        part.advertise(*actor, message->origin);
    if (life_of(*actor).flags & Life::locked) [[unlikely]]
        return life_of(*actor).held.push(std::move(message));
    deliver(*actor, std::move(message));
}

[[gnu::always_inline]] inline void Worker::deliver(ActorBase& actor, std::unique_ptr<Message> message) {
    run_on(actor, *message, [&] {
        if (message->serial != 0) [[unlikely]]
            track->arrive(arrow_of(*message), now() - process.start_time);
        message->run(actor);
    });
}

void Worker::start(std::unique_ptr<Launch> launch, ActorBase& actor, std::size_t bytes) {
    Life& life = life_of(actor);
    if (life.flags & Life::locked)
        throw Error("an actor runs one kernel at a time; start the next from the callback, or use co_await");
    launch->actor = &actor;
    stamp(*launch, {.route = Route::landing}, bytes);
    life.flags |= Life::locked;
    starting_.push(std::move(launch));
}

void Worker::land(Launch& launch) {
    ActorBase& actor = *launch.actor;
    Life& life = life_of(actor);
    --kernels_running_;
    if (launch.failure) {
        try {
            std::rethrow_exception(launch.failure);
        } catch (...) {
            return fail(actor, *launch.kernel_name);
        }
    }
    life.flags &= ~Life::locked;
    life.load += static_cast<float>(launch.nanoseconds) * 1e-9F;
    // The pin keeps the actor here until what was held for it has run.
    ++life.pins;
    run_on(actor, launch, [&] { launch.run(actor); });
    while (!life.held.empty() && !(life.flags & Life::locked) && !process.stopping)
        deliver(actor, life.held.pop());
    --life.pins;
    settle(actor);
}

void Worker::settle(ActorBase& actor) {
    if (process.stopping)
        return;
    while (!starting_.empty()) {
        ++kernels_running_;
        std::unique_ptr<Launch> launch(static_cast<Launch*>(starting_.pop().release()));
        launch->locate_arguments();
        if (process.device->submit(std::move(launch)))
            process.rouse_one();
    }
    const Life& life = life_of(actor);
    if (life.pins != 0 || life.flags & Life::locked)
        return;
    if (life.flags & Life::doomed)
        life.shard->remove(actor);
    else if (life.flags & Life::leaving)
        life.shard->send_away(actor);
}

void Worker::collect() {
    if (mailbox.empty())
        return;
    for (MessageList taken = mailbox.take(); !taken.empty();) {
        quiescence.counts.received += taken.front().to.route != Route::landing;
        ready.push(taken.pop());
    }
}

bool Worker::run_kernel() {
    const std::int64_t begin = track ? now() : 0;
    const Kind* kernel = process.stopping.load(std::memory_order_relaxed) ? nullptr : process.device->progress();
    if (kernel && track)
        track->span(kernel->name, begin - process.start_time, now() - process.start_time, process.device->name());
    return kernel;
}

void Worker::idle() {
    std::int64_t begin = track ? now() : 0, end = 0;
    bool transferring = false;
    for (unsigned looks = 1; mailbox.empty() && ready.empty() && !process.stopping; ++looks) {
        end = track ? now() : 0;
        if (run_kernel())
            break;
        if (process.network)
            transferring = process.network->poll(1);
        else
            relax();
        const bool alone = process.workers() == 1;
        if (looks % 32 != 0 && !alone)
            continue;

        begin = begin != 0 ? begin : now();
        const std::int64_t waited = now() - begin;
        if (waited < spin_time && !alone)
            continue;
        if (kernels_running_ == 0 && mailbox.empty())
            quiescence.idle();
        if (waited < yield_time || transferring || !ready.empty()) {
            std::this_thread::yield();
        } else {
            // Neither the network nor a device that needs polling can wake a sleeper.
            const bool polls = process.network || kernels_running_ != 0;
            mailbox.sleep(polls ? 200us : 1s, process.stopping);
            --looks;
        }
    }
    if (track && end > begin)
        track->span("idle", begin - process.start_time, end - process.start_time);
}

void Worker::record(ActorBase& actor, const Kind& method, std::int64_t begin) {
    const std::int64_t end = now();
    life_of(actor).load += static_cast<float>(end - begin) * 1e-9F;
    if (track)
        track->span(method.name, begin - process.start_time, end - process.start_time, describe(actor));
}

void Worker::fail(const ActorBase& actor, const Kind& method) const noexcept {
    process.fail(&method == &label_of<Start> ? "" : describe(actor, method));
}

std::string Worker::describe(const ActorBase& actor) const {
    const Life& life = life_of(actor);
    return life.shard ? life.shard->describe(actor.portable_kind().name, life.key) : text("worker ", id);
}

std::string Worker::describe(const ActorBase& actor, const Kind& method) const {
    return &method == &label_of<Start> ? "the start function" : text(method.name, " on ", describe(actor));
}

void Worker::route(std::unique_ptr<Message> message) {
    const Address& to = message->to;
    if (to.route == Route::worker) {
        const int worker = worker_in(to.key) % process.workers();
        return send(worker, std::move(message));
    }
    Shard& part = shard(to.collection);
    if (part.find(to.key))
        return ready.push(std::move(message));
    if (!part.defined())
        return part.unsent.push(std::move(message));
    const int worker = part.locate(to.key);
    send(worker, std::move(message));
}

void Worker::send_out(int worker, std::unique_ptr<Message> message) {
    ++quiescence.counts.sent;
    if (Worker* neighbour = process.local(worker))
        neighbour->mailbox.push(std::move(message));
    else if (process.network)
        process.network->send(process.rank_of(worker), worker, std::move(message));
}

void Worker::send_to_all(std::unique_ptr<Message> message) {
    for (int rank = 0; rank < process.ranks(); ++rank) {
        const int first = process.first_worker(rank), end = process.first_worker(rank + 1);
        if (rank == process.rank()) {
            for (int worker = first; worker < end; ++worker) {
                if (worker == id)
                    continue;
                // The arguments are shared, but the slowest worker keeps them.
                std::unique_ptr<Message> copy = message->clone();
                charge(*copy, std::size_t{message->weight} * 16 / (end - first));
                send_out(worker, std::move(copy));
            }
        } else if (process.network) {
            quiescence.counts.sent += end - first;
            process.network->send(rank, Network::all_workers, message->clone());
        }
    }
    ready.push(std::move(message));
}

Shard& Worker::find_shard(std::uint32_t collection) {
    if (collection == Address::nowhere)
        throw Error("this Ref or Array is empty; give it the result of `create` before using it");
    Shard& found = shards_.try_emplace(collection, *this).first->second;
    shard_cache_[collection % shard_cache_.size()] = {collection, &found};
    return found;
}

void Worker::seal() {
    if (gate_ == Gate::unsealed) {
        gate_ = Gate::open;
        process.share_readonlies();
    }
}

void Worker::stamp_slowly(Message& message) {
    if (gate_ == Gate::reconstructing)
        throw Error("the constructor would send its messages again; add one that takes offload::Arriving");
    seal();
    if (track && message.to.route != Route::landing) {
        message.serial = ++messages_traced_;
        track->depart(arrow_of(message), now() - process.start_time);
    }
}

Portable* Worker::reconstruct(const Kind& kind) {
    struct Reopen {
        Gate& gate;
        ~Reopen() { gate = Gate::open; }
    } const reopen{gate_ = Gate::reconstructing};
    return kind.make();
}

void Worker::refuse_flood(const Message& latest) const {
    throw Error(text("waiting messages hold over ", process.queue_limit >> 20, " MiB, and the latest is for ",
                     latest.label().name, ". Have the sender await a reply now and then, ",
                     "or raise CELLAR_QUEUE_LIMIT"));
}

void Worker::charge_inbox(std::int64_t units) {
    backlog_ += units;
    if (std::abs(backlog_) > backlog_step && publish_backlog() && units > 0)
        throw Error(text("waiting messages and the values in Inboxes hold over ", process.queue_limit >> 20,
                         " MiB. Have the sender await the taker now and then, or raise CELLAR_QUEUE_LIMIT"));
}

std::uint32_t Worker::new_collection() {
    const std::uint64_t name = process.first_names.collection + collections_named_++ * process.workers() + id;
    if (name >= Address::nowhere)
        throw Error("this job has created too many arrays; reuse some");
    return static_cast<std::uint32_t>(name);
}

void Worker::create(const Shape& shape, const Boxed<Maker>& maker) {
    shard(shape.collection).define(shape);
    shard(shape.collection).build(maker.object.get(), {});
}

} // namespace cellar::offload::detail
