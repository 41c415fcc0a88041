#include "offload/worker.h"

namespace cellar::offload::detail {
namespace {

struct Doom final : Broadcast {
    const Kind& portable_kind() const override { return kind_of<Doom>; }
    void portable_state(Pup& /*p*/) override {}
    void apply(ActorBase& element) const override { life_of(element).flags |= Life::doomed; }
};

/// A broadcast's call, for an element that is away from home or locked.
struct Relay final : Message {
    const Kind& portable_kind() const override { return kind_of<Relay>; }
    const Kind& label() const override { return call->portable_kind(); }
    void portable_state(Pup& p) override { p(call); }
    void run(ActorBase& element) override { call->apply(element); }
    bool run_without_receiver(Shard& home) override {
        // The array's end may have overtaken this on the way to an element that was migrating.
        if (home.destroyed() && !dynamic_cast<const Doom*>(call.object.get()))
            return false;
        if (call->ticket != 0)
            home.add(call->ticket, {});
        return true;
    }

    Boxed<Broadcast> call;
};

/// Spreads neighbouring keys over the workers.
std::uint64_t scatter(std::uint64_t key) {
    key = (key ^ key >> 32) * 0x9e3779b97f4a7c15;
    return (key ^ key >> 29) * 0x9e3779b97f4a7c15 >> 32;
}

std::string list(const Coordinates& numbers, int count, const char* between) {
    std::string joined = text(numbers[0]);
    for (int n = 1; n < count; ++n)
        joined += text(between, numbers[n]);
    return joined;
}

} // namespace

std::uint64_t Shape::key(const Coordinates& index) const {
    if (collection == Address::nowhere)
        throw Error("this Array is empty; give it the result of `create` before using it");
    const int bits = 64 / dimensions;
    std::uint64_t key = 0;
    for (int n = 0; n < dimensions; ++n) {
        if (form != Form::sparse) {
            if (index[n] < 0 || index[n] >= size[n])
                throw Error(text("the index [", list(index, dimensions, ", "), "] is outside an array of ",
                                 list(size, dimensions, " x "), " elements"));
            key = key * size[n] + index[n];
        } else {
            const std::uint64_t top = static_cast<std::uint64_t>(index[n]) << (64 - bits);
            if (static_cast<std::int64_t>(top) >> (64 - bits) != index[n])
                throw Error(text("the index [", list(index, dimensions, ", "), "] is too large: in ", dimensions,
                                 " dimensions, each part of a sparse index has ", bits, " bits"));
            key |= top >> n * bits;
        }
    }
    return key;
}

Coordinates Shape::index(std::uint64_t key) const {
    Coordinates index{};
    const int bits = 64 / dimensions;
    for (int n = dimensions; n-- > 0;) {
        if (form == Form::sparse) {
            index[n] = static_cast<std::int64_t>(key << n * bits) >> (64 - bits);
        } else {
            index[n] = static_cast<std::int64_t>(key % size[n]);
            key /= size[n];
        }
    }
    return index;
}

Traveller Traveller::packed(ActorBase& actor) {
    const Life& life = life_of(actor);
    Pup p{Bytes()};
    actor.portable_state(p);
    return {life.key, life.contributions, life.moves, life.load, nullptr, &actor.portable_kind(), p.take()};
}

void Shard::clear() {
    for (ActorBase* actor : residents()) {
        unseat(life_of(*actor).key);
        delete actor;
    }
}

void Shard::define(const Shape& shape) {
    shape_ = shape;
    while (std::unique_ptr<Message> message = unsent.pop())
        message->to.route == Route::shard ? worker_.send_to_all(std::move(message)) : worker_.route(std::move(message));
}

void Shard::build(Maker* maker, std::vector<Traveller> saved) {
    if (has_slots()) {
        const std::uint64_t workers = worker_.process.workers(), id = worker_.id, count = shape_.count();
        if (shape_.placement == Placement::blocks) {
            first_key_ = (count * id + workers - 1) / workers;
            member_count_ = (count * (id + 1) + workers - 1) / workers - first_key_;
        } else {
            first_key_ = id, stride_ = workers;
            member_count_ = (count + workers - 1 - id) / workers;
        }
        slots_.resize(member_count_);
        run_length_ = stride_ == 1 ? member_count_ : 0;
    }
    built_ = true;
    worker_.ready.prepend(early);

    for (Traveller& traveller : saved) {
        if (!has_slots())
            homed_.emplace(traveller.key, nullptr);
        seat(revive(traveller));
    }
    for (std::size_t slot = 0; maker && slot < slots_.size() && !worker_.process.stopping; ++slot)
        seat(construct(first_key_ + slot * stride_, maker->portable_kind(), [&] { return maker->make(); }));
}

int Shard::home(std::uint64_t key) const {
    const std::uint64_t workers = worker_.process.workers();
    if (workers == 1)
        return 0;
    if (has_slots())
        return static_cast<int>(shape_.placement == Placement::blocks ? key * workers / shape_.count() : key % workers);
    return static_cast<int>((shape_.form == Shape::Form::sparse ? scatter(key) : worker_in(key)) % workers);
}

int Shard::locate(std::uint64_t key) const {
    if (const auto hint = hints_.empty() ? hints_.end() : hints_.find(key);
        hint != hints_.end() && hint->second.worker != Hint::gone)
        return hint->second.worker;
    return home(key);
}

ActorBase** Shard::slot_of(std::uint64_t key) {
    if (!has_slots()) {
        const auto found = homed_.find(key);
        return found != homed_.end() ? &found->second : nullptr;
    }
    const std::uint64_t offset = key - first_key_, slot = stride_ == 1 ? offset : offset / stride_;
    return slot < slots_.size() && slot * stride_ == offset ? &slots_[slot] : nullptr;
}

ActorBase* Shard::find_slowly(std::uint64_t key) {
    if (ActorBase** slot = slot_of(key))
        return *slot;
    const auto found = visitors_.empty() ? visitors_.end() : visitors_.find(key);
    return found != visitors_.end() ? found->second : nullptr;
}

std::vector<ActorBase*> Shard::residents() const {
    std::vector<ActorBase*> all = slots_;
    for (const auto* map : {&homed_, &visitors_})
        for (const auto& [key, actor] : *map)
            all.push_back(actor);
    std::erase(all, nullptr);
    return all;
}

std::string Shard::describe(const std::string& type, std::uint64_t key) const {
    if (shape_.form == Shape::Form::singles)
        return type;
    return text(type, "[", list(shape_.index(key), shape_.dimensions, ", "), "]");
}

template <class Make>
ActorBase* Shard::construct(std::uint64_t key, const Kind& kind, const Make& make) {
    Birth& birth = worker_.birth = {this, key};
    if (!has_slots()) {
        birth.contributions = static_cast<std::uint32_t>(rounds_reported_);
        if (const auto hint = hints_.find(key); hint != hints_.end())
            birth.moves = hint->second.moves + 1;
    }
    try {
        return make();
    } catch (...) {
        worker_.process.fail("constructing " + describe(kind.name, key));
        return nullptr;
    }
}

ActorBase* Shard::revive(Traveller& traveller) {
    ActorBase* actor = traveller.actor.release();
    if (!actor) {
        actor = construct(traveller.key, *traveller.kind, [&] {
            auto blank = checked<ActorBase>(worker_.reconstruct(*traveller.kind));
            Pup p(traveller.state);
            blank->portable_state(p);
            p.finish();
            return blank.release();
        });
    }
    if (actor) {
        Life& life = life_of(*actor);
        life.shard = this;
        life.contributions = traveller.contributions, life.moves = traveller.moves, life.load = traveller.load;
    }
    return actor;
}

void Shard::seat(ActorBase* actor) {
    if (!actor)
        return;
    const Life& life = life_of(*actor);
    ActorBase** slot = slot_of(life.key);
    (slot ? *slot : visitors_[life.key]) = actor;
    if (auto waiting = parked_.empty() ? decltype(parked_)::node_type() : parked_.extract(life.key))
        worker_.ready.prepend(waiting.mapped());
    if (life.flags & ~Life::measured)
        worker_.settle(*actor);
}

void Shard::unseat(std::uint64_t key) {
    if (ActorBase** slot = slot_of(key))
        *slot = nullptr;
    else
        visitors_.erase(key);
}

void Shard::insert(std::uint64_t key, Maker& maker) {
    if (destroyed_)
        throw Error(text(describe(maker.portable_kind().name, key), " was inserted in an array that was destroyed"));
    homed_.emplace(key, nullptr);
    for (std::uint64_t round = rounds_reported_; round < rounds_opened_; ++round)
        ++tallies_[round].missing;
    seat(construct(key, maker.portable_kind(), [&] { return maker.make(); }));
}

void Shard::redirect(std::unique_ptr<Message> message) {
    if (!built_)
        return early.push(std::move(message));
    const std::uint64_t key = message->to.key;
    if (const int worker = locate(key); worker != worker_.id) {
        message->to.forwarded = true;
        return worker_.send(worker, std::move(message));
    }
    if (message->run_without_receiver(*this))
        return;
    if (destroyed_)
        throw Error(text(message->label().name, " was sent to ", describe("element ", key),
                         " of an array that was destroyed; await the elements' work before `destroy`"));
    parked_[key].push(std::move(message));
}

void Shard::advertise(const ActorBase& actor, int worker) {
    tell<&Shard::learn>(worker, life_of(actor).key, worker_.id, life_of(actor).moves);
}

void Shard::learn(std::uint64_t key, int worker, std::uint32_t moves) {
    if (Hint& hint = hints_[key]; moves > hint.moves)
        hint = {worker, moves};
}

void Shard::send_away(ActorBase& actor) {
    Life& life = life_of(actor);
    const int destination = life.destination;
    life.flags &= ~Life::leaving;
    if (destination == worker_.id)
        return;
    unseat(life.key);
    learn(life.key, destination, ++life.moves);
    std::unique_ptr<ActorBase> owned(&actor);
    tell<&Shard::arrive>(destination,
                         worker_.process.local(destination)
                             ? Traveller{life.key, life.contributions, life.moves, life.load, std::move(owned)}
                             : Traveller::packed(actor));
}

void Shard::arrive(Traveller traveller) {
    if (home(traveller.key) != worker_.id)
        tell<&Shard::learn>(home(traveller.key), traveller.key, worker_.id, traveller.moves);
    seat(revive(traveller));
}

void Shard::remove(ActorBase& actor) {
    const std::unique_ptr<ActorBase> owned(&actor);
    const Life& life = life_of(actor);
    unseat(life.key);
    if (home(life.key) == worker_.id)
        return forget(life.key, life.moves, life.contributions);
    learn(life.key, Hint::gone, life.moves + 1);
    tell<&Shard::forget>(home(life.key), life.key, life.moves, life.contributions);
}

void Shard::forget(std::uint64_t key, std::uint32_t moves, std::uint32_t contributions) {
    // News of an earlier move may still be on its way.
    if (moves != 0)
        learn(key, Hint::gone, moves + 1);
    open_rounds(contributions);
    if (has_slots())
        --member_count_;
    else
        homed_.erase(key);
    for (std::uint64_t round = contributions; round < rounds_opened_; ++round)
        add(round, {});
}

void Shard::spread(const Boxed<Broadcast>& call) {
    if (destroyed_)
        throw Error(text(call->portable_kind().name, " was broadcast to an array that was destroyed"));
    if (call->ticket != 0) {
        tallies_[call->ticket].missing = members() + 1;
        add(call->ticket, {});
    }
    const auto reach = [&](std::uint64_t key, ActorBase* element) {
        if (element && !(life_of(*element).flags & Life::locked))
            return worker_.run_on(*element, *call.object, [&] { call->apply(*element); });
        auto relay = std::make_unique<Relay>();
        relay->call = call;
        worker_.stamp(*relay, {key, shape_.collection}, sizeof(Relay));
        // Not through the queue, where it would fall behind later messages.
        element ? life_of(*element).held.push(std::move(relay)) : redirect(std::move(relay));
    };
    const std::atomic<bool>& stopping = worker_.process.stopping;
    for (std::size_t slot = 0; slot < slots_.size() && !stopping.load(std::memory_order_relaxed); ++slot)
        reach(first_key_ + slot * stride_, slots_[slot]);
    for (auto next = homed_.begin(); next != homed_.end() && !stopping;) {
        // An element that destroys itself takes its own entry away.
        const auto [key, element] = *next++;
        reach(key, element);
    }
}

void Shard::dissolve() {
    spread({std::make_shared<Doom>()});
    destroyed_ = true;
    if (members() == 0) {
        run_length_ = 0;
        slots_ = std::vector<ActorBase*>();
    }
}

} // namespace cellar::offload::detail
