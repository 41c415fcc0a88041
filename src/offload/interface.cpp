// What the public headers' templates call: each finds this thread's worker, checks its arguments, and passes them on.
#include "offload/worker.h"

#include <cellar/offload/inbox.h>
#include <cellar/offload/readonly.h>

namespace cellar::offload {
namespace detail {
namespace {

constexpr std::int64_t most_elements = std::int64_t{1} << 40;

struct Resumption final : Message {
    const Kind& portable_kind() const override { return *method; }
    void run(ActorBase& /*actor*/) override { task.resume(); }

    const Kind* method = nullptr;
    std::coroutine_handle<> task;
};

struct Insertion final : Message {
    const Kind& portable_kind() const override { return kind_of<Insertion>; }
    void portable_state(Pup& p) override { p(maker); }
    void run(ActorBase& /*actor*/) override { throw Error("the index is taken; destroy that element first"); }
    bool run_without_receiver(Shard& home) override {
        this_worker().run_on(home, *maker.object, [&] { home.insert(to.key, *maker.object); });
        return true;
    }

    Boxed<Maker> maker;
};

void check_worker(int worker) {
    if (worker < 0 || worker >= workers())
        throw Error(text("there is no worker ", worker, "; this job has 0 to ", workers() - 1));
}

Address shard_address(std::uint32_t collection) { return {0, collection, Route::shard}; }

} // namespace

void refuse_outsider() { throw Error("actors can be used only inside offload::run, on the job's own threads"); }

ActorBase::ActorBase() {
    Birth& birth = this_worker().birth;
    if (!birth.shard)
        throw Error("an actor cannot be constructed directly; use `create` or `insert`");
    life_.shard = std::exchange(birth.shard, nullptr);
    life_.key = birth.key, life_.contributions = birth.contributions, life_.moves = birth.moves;
    life_.flags = life_.shard->shape().balanced ? Life::measured : 0;
}

Address address_of(const ActorBase& actor) {
    const Life& life = life_of(actor);
    return life.shard ? Address{life.key, life.shard->shape().collection} : Worker::address(worker());
}

const Shape& shape_of(const ActorBase& element) { return life_of(element).shard->shape(); }

Address new_address(std::optional<int> worker) {
    if (worker)
        check_worker(*worker);
    return {key_on(worker ? *worker : this_worker().next_in_turn(), this_worker().new_actor_serial()), singles};
}

void insert(const Address& address, Boxed<Maker> maker) {
    auto message = std::make_unique<Insertion>();
    message->maker = std::move(maker);
    const std::size_t bytes = sizeof(Insertion) + message->maker->bytes();
    post(std::move(message), address, bytes);
}

void ask_to_migrate(ActorBase& actor, int worker) {
    check_worker(worker);
    if (shape_of(actor).form == Shape::Form::group)
        throw Error("a Group's elements stay on their workers; use an Array");
    life_of(actor).destination = worker;
    life_of(actor).flags |= Life::leaving;
}

void ask_to_destroy(ActorBase& actor) {
    if (shape_of(actor).form == Shape::Form::dense || shape_of(actor).form == Shape::Form::group)
        throw Error("one element of a dense array cannot be destroyed; destroy the array, or use a SparseArray");
    life_of(actor).flags |= Life::doomed;
}

Shape create_collection(Shape shape, Boxed<Maker> maker) {
    if (shape.form == Shape::Form::group)
        shape.size[0] = workers();
    std::int64_t count = 1;
    for (const std::int64_t size : shape.size)
        if (size < 0 || __builtin_mul_overflow(count, size, &count) || count > most_elements)
            throw Error(text("an array cannot have a size of ", size, "; give it from 0 to 2^40 elements in all"));
    Worker& worker = this_worker();
    shape.collection = worker.new_collection();
    worker.circulate<Worker, &Worker::create>({.route = Route::worker}, 0, shape, std::move(maker));
    worker.shard(shape.collection).define(shape);
    return shape;
}

void destroy_collection(std::uint32_t collection) {
    this_worker().circulate<Shard, &Shard::dissolve>(shard_address(collection), 0);
}

void broadcast(std::uint32_t collection, Boxed<Broadcast> call, Boxed<Partial> total) {
    Worker& worker = this_worker();
    if (total.object) {
        call->ticket = reduce_ticket | key_on(worker.id, worker.new_serial());
        worker.shard(collection).await_total(call->ticket, std::move(total));
    }
    const std::size_t bytes = call->bytes();
    worker.circulate<Shard, &Shard::spread>(shard_address(collection), bytes, std::move(call));
}

ActorBase& local_member(std::uint32_t group) {
    ActorBase* member = this_worker().shard(group).find(worker());
    if (!member)
        throw Error("this worker's element of the Group does not exist yet, or any more; await its `ready()` first");
    if (life_of(*member).flags & Life::locked)
        throw Error("this worker's element of the Group is running a kernel; send it a message instead");
    return *member;
}

void start(std::unique_ptr<Launch> launch, ActorBase& actor, std::size_t bytes) {
    this_worker().start(std::move(launch), actor, bytes);
}

void refuse_output(const Kind& kernel, std::size_t position) {
    throw Error(text("argument ", position + 1, " of the kernel ", kernel.name, " is written, but is not a member of ",
                     "the actor; pass a member, a std::span of memory that outlives the kernel, or use co_await"));
}

Strand::Strand(ActorBase& actor, const Kind& method) : actor(actor), method(method), earlier(this_worker().strands) {
    if (earlier)
        earlier->later = this;
    this_worker().strands = this;
    ++life_of(actor).pins;
}

Strand::~Strand() {
    (later ? later->earlier : current_worker->strands) = earlier;
    if (earlier)
        earlier->later = later;
    --life_of(actor).pins;
}

void Strand::wake() {
    auto message = std::make_unique<Resumption>();
    message->method = &method;
    message->task = innermost;
    post(std::move(message), address_of(actor), sizeof(Resumption));
}

void Strand::fail() const noexcept { current_worker->fail(actor, method); }

Charge::Charge(std::size_t bytes) : units_(static_cast<std::int64_t>(bytes / 16 + 1)) {
    if (current_worker)
        current_worker->charge_inbox(units_);
}

Charge::~Charge() { // NOLINT(bugprone-exception-escape): giving back never throws
    if (current_worker && units_ != 0)
        current_worker->charge_inbox(-units_);
}

void expect(std::shared_ptr<Expectation> expectation) {
    Worker& worker = this_worker();
    const std::uint64_t key = key_on(worker.id, worker.new_serial());
    expectation->address = {key, singles, Route::worker};
    worker.expectations.emplace(key, std::move(expectation));
}

std::shared_ptr<Expectation> fulfil(const Address& address) {
    auto entry = this_worker().expectations.extract(address.key);
    if (!entry)
        throw Error("a Future's callback was called twice, or in another job; make a new Future for each value");
    if (Strand* waiter = entry.mapped()->waiter)
        waiter->wake();
    return std::move(entry.mapped());
}

void claim(Expectation& expectation) {
    if (worker_in(expectation.address.key) != worker())
        throw Error("a Future was awaited on another worker than made it; await it before migrating");
    if (std::exchange(expectation.awaited, true))
        throw Error("a Future was awaited twice; keep its result instead");
}

void ReadonlyBase::check_open() const {
    if (current_worker && !current_worker->unsealed())
        throw Error(text("the Readonly \"", name_, "\" was set too late; set it in the start function, ",
                         "before anything is sent, created, restored or awaited"));
}

} // namespace detail

using detail::this_worker;

void end_job(int status) { this_worker().process.stop(status); }
int worker() { return this_worker().id; }
int workers() { return this_worker().process.workers(); }
int rank() { return this_worker().process.rank(); }
int ranks() { return this_worker().process.ranks(); }
std::string device_name() { return this_worker().process.device ? this_worker().process.device->name() : ""; }

void on_quiescence(const Callback<>& done) { detail::Worker::at(0).send<&detail::Worker::when_quiescent>(done); }

Future<> quiescence() {
    Future<> quiet;
    on_quiescence(quiet.callback());
    return quiet;
}

void mark(std::string_view text) {
    if (detail::Worker& worker = this_worker(); worker.track)
        worker.track->instant(text, detail::now() - worker.process.start_time);
}

} // namespace cellar::offload
