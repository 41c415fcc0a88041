// A thread that runs its actors' messages, one at a time. Only its mailbox is touched by other threads.
#pragma once

#include "offload/clock.h"
#include "offload/mailbox.h"
#include "offload/pool.h"
#include "offload/process.h"
#include "offload/quiescence.h"
#include "offload/shard.h"
#include "offload/text.h"
#include "trace/timeline.h"

namespace cellar::offload::detail {

[[gnu::tls_model("initial-exec")]] extern constinit thread_local Worker* current_worker;

[[noreturn]] void refuse_outsider();
inline Worker& this_worker() {
    if (!current_worker) [[unlikely]]
        refuse_outsider();
    return *current_worker;
}

struct Birth {
    Shard* shard = nullptr;
    std::uint64_t key = 0;
    std::uint32_t contributions = 0, moves = 0;
};

/// For `balance`.
struct Load {
    Address element;
    float seconds = 0;
    bool movable = true;

    void pup(Pup& p) { p(element, seconds, movable); }
};
struct Move {
    Address element;
    int worker = 0;

    void pup(Pup& p) { p(element, worker); }
};
/// From each worker's loads, the moves that each should make.
std::vector<std::vector<Move>> plan_moves(const std::vector<std::vector<Load>>& loads);

/// A call of the runtime's own that goes to every worker.
template <class T, auto Method>
struct Circular final : Message {
    const Kind& portable_kind() const override { return kind_of<Circular, Named<Method>>; }
    void portable_state(Pup& p) override { p(arguments); }
    void run(ActorBase& receiver) override { apply_method<Method>(static_cast<T&>(receiver), arguments); }
    std::unique_ptr<Message> clone() const override {
        auto copy = std::make_unique<Circular>();
        copy->to = to, copy->origin = origin, copy->arguments = arguments;
        return copy;
    }

    Arguments<Method> arguments;
};

class Worker final : public Service {
public:
    Worker(Process& process, int id);

    /// Runs until the job stops. `start` is for worker 0.
    void work(const std::function<Task<>()>* start);
    /// Destroys the actors, once all workers have stopped.
    void clear();

    static Address address(int worker) { return {key_on(worker), singles, Route::worker}; }
    static Ref<Worker> at(int worker) { return Ref<Worker>(address(worker)); }
    Shard& shard(std::uint32_t collection) {
        const auto& [cached, shard] = shard_cache_[collection % shard_cache_.size()];
        return cached == collection ? *shard : find_shard(collection);
    }

    /// Makes a new message this worker's.
    void stamp(Message& message, const Address& to, std::size_t bytes) {
        message.to = to;
        message.origin = id;
        if (gate_ != Gate::open || track) [[unlikely]]
            stamp_slowly(message);
        charge(message, bytes);
    }
    /// Sends to an actor, to a worker, or to this worker's shard.
    void route(std::unique_ptr<Message> message);
    void send(int worker, std::unique_ptr<Message> message) {
        if (worker == id)
            ready.push(std::move(message));
        else
            send_out(worker, std::move(message));
    }
    template <class T, auto Method, class... Given>
    void circulate(const Address& to, std::size_t bytes, Given&&... given) {
        auto message = std::make_unique<Circular<T, Method>>();
        message->arguments = {std::forward<Given>(given)...};
        stamp(*message, to, sizeof(*message) + bytes);
        if (to.route == Route::shard && !shard(to.collection).defined())
            shard(to.collection).unsent.push(std::move(message));
        else
            send_to_all(std::move(message));
    }
    void send_to_all(std::unique_ptr<Message> message);

    /// Counts memory against the limit on waiting messages, until the message is destroyed.
    void charge(Message& message, std::size_t bytes) {
        const auto units = static_cast<std::uint32_t>(std::min<std::size_t>(bytes / 16 + 1, 1 << 30));
        message.weight += units;
        backlog_ += units;
        if (backlog_ > backlog_step && publish_backlog()) [[unlikely]]
            refuse_flood(message);
    }
    void discharge(const Message& message) {
        backlog_ -= message.weight;
        if (backlog_ < -backlog_step) [[unlikely]]
            publish_backlog();
    }

    /// In units of 16 bytes. A negative number gives some back, and never throws.
    void charge_inbox(std::int64_t units);

    /// Runs a method of an actor that is not locked, and then whatever that has made due. `what` names the method.
    template <class Body>
    [[gnu::always_inline]] void run_on(ActorBase& actor, const auto& what, const Body& body) {
        if (life_of(actor).flags & Life::measured || track) [[unlikely]] {
            const std::int64_t begin = now();
            guarded(actor, what, body);
            record(actor, what.label(), begin);
        } else {
            guarded(actor, what, body);
        }
        if (life_of(actor).flags & (Life::leaving | Life::doomed) || !starting_.empty()) [[unlikely]]
            settle(actor);
    }
    /// Submits new launches, and moves or destroys the actor if that is due and nothing keeps it.
    void settle(ActorBase& actor);
    void start(std::unique_ptr<Launch> launch, ActorBase& actor, std::size_t bytes);
    /// Ends the job with the exception that is being handled.
    void fail(const ActorBase& actor, const Kind& method) const noexcept;
    std::string describe(const ActorBase& actor) const;
    std::string describe(const ActorBase& actor, const Kind& method) const;

    /// Whether read-only globals may still change.
    bool unsealed() const { return gate_ == Gate::unsealed; }
    /// Runs the constructor of an actor that has arrived, which must not send what it sent when the actor was new.
    Portable* reconstruct(const Kind& kind);

    std::uint32_t new_collection();
    std::uint64_t new_actor_serial() { return process.first_names.serial + actors_named_++ * process.workers() + id; }
    std::uint64_t new_serial() { return process.first_names.serial + serials_++; }
    int next_in_turn() { return static_cast<int>((id + turns_++) % process.workers()); }
    /// A line for each thing that still waits.
    std::vector<std::string> audit(bool with_start) const;
    void prod_reductions();

    // Called by message.
    void create(const Shape& shape, const Boxed<Maker>& maker);
    void restore(const Shape& shape, std::vector<Traveller> actors);
    std::pair<Names, Bytes> save();
    std::vector<Load> take_loads();
    std::size_t shed(const std::vector<Move>& moves);
    void probe() { quiescence.probe(); }
    void answer(const Quiescence::Counts& counts) { quiescence.answer(counts); }
    void when_quiescent(const Callback<>& done) { quiescence.enlist(done); }
    void list_waiters() { at(0).send<&Worker::add_waiters>(audit(true)); }
    void add_waiters(const std::vector<std::string>& lines) { quiescence.add_waiters(lines); }

    Process& process;
    const int id;
    Pool pool;
    MessageList ready;
    std::optional<trace::Track> track;
    Quiescence quiescence{*this};
    /// The identity of the actor that is about to be constructed.
    Birth birth;
    Strand* strands = nullptr;
    std::unordered_map<std::uint64_t, std::shared_ptr<Expectation>> expectations;
    /// For packing.
    Bytes spare_bytes;
    Mailbox mailbox;

private:
    enum class Gate : std::uint8_t { open, unsealed, reconstructing };
    /// How far `backlog_` strays before the process hears of it: 1 MiB.
    static constexpr std::int64_t backlog_step = 1 << 16;

    template <class Body>
    [[gnu::always_inline]] void guarded(ActorBase& actor, const auto& what, const Body& body) {
        try {
            body();
        } catch (...) {
            fail(actor, what.label());
        }
    }

    void run_batch();
    void dispatch(std::unique_ptr<Message> message);
    void deliver(ActorBase& actor, std::unique_ptr<Message> message);
    void land(Launch& launch);
    void collect();
    bool run_kernel();
    void idle();
    void record(ActorBase& actor, const Kind& method, std::int64_t begin);

    Shard& find_shard(std::uint32_t collection);
    void seal();
    void stamp_slowly(Message& message);
    void send_out(int worker, std::unique_ptr<Message> message);
    /// Says whether the process is over its limit.
    bool publish_backlog() { return process.add_backlog(std::exchange(backlog_, 0) * 16); }
    [[noreturn]] void refuse_flood(const Message& latest) const;

    alignas(128) Gate gate_;
    /// In units of 16 bytes.
    std::int64_t backlog_ = 0;
    MessageList starting_;
    std::uint64_t kernels_running_ = 0;
    std::array<std::pair<std::uint32_t, Shard*>, 256> shard_cache_{};
    std::map<std::uint32_t, Shard> shards_;
    std::uint64_t collections_named_ = 0, actors_named_ = 0, serials_ = 0, turns_ = 0;
    std::uint32_t messages_traced_ = 0;
};

/// Calls a method of this collection's shard on a worker.
template <auto Method, class... Arguments>
void Shard::tell(int worker, Arguments&&... arguments) {
    auto message = std::make_unique<Invocation<Shard, Method>>(Ignore(), std::forward<Arguments>(arguments)...);
    worker_.stamp(*message, {0, shape_.collection, Route::shard}, sizeof(*message));
    worker_.send(worker, std::move(message));
}

} // namespace cellar::offload::detail
