// One worker's part of a collection.
//
// Every actor has a home, which any worker can work out from its key. The home always learns where the actor has
// gone, passes broadcasts on to it, and counts its contributions. So each happens exactly once however the actor
// moves, and nothing has to be kept for latecomers.
//
// Other workers keep hints. A hint carries the number of moves that it knows of, and only a later one replaces it. A
// worker that an actor leaves hints at the next, so a message that follows hints cannot go in a circle.
#pragma once

#include <cellar/offload/array.h>

#include <map>
#include <unordered_map>

namespace cellar::offload::detail {

class Worker;

/// A single actor's key, a future's, and a ticket of `reduce` have a worker's number above a serial number.
inline constexpr int serial_bits = 44;
inline constexpr int most_workers = 1 << 19;
constexpr std::uint64_t key_on(int worker, std::uint64_t serial = 0) {
    return static_cast<std::uint64_t>(worker) << serial_bits | serial % (std::uint64_t{1} << serial_bits);
}
constexpr int worker_in(std::uint64_t key) { return static_cast<int>(key >> serial_bits) % most_workers; }

/// Sets a ticket of `reduce` apart from the rounds of `contribute`, which count from 0 and end at worker 0.
inline constexpr std::uint64_t reduce_ticket = std::uint64_t{1} << 63;
/// The collection of all single actors.
inline constexpr std::uint32_t singles = 0;

/// An actor between workers, or in a checkpoint: itself within a process, and otherwise its packed state.
struct Traveller {
    std::uint64_t key = 0;
    std::uint32_t contributions = 0, moves = 0;
    float load = 0;
    std::unique_ptr<ActorBase> actor;
    const Kind* kind = nullptr;
    Bytes state;

    static Traveller packed(ActorBase& actor);
    void pup(Pup& p) {
        p(key, contributions, moves, load, state);
        Kind::pass(p, kind);
    }
};

/// The runtime's own receivers, whose methods are called by message as an actor's are.
class Service : public ActorBase {
protected:
    Service() : ActorBase(Nothing()) {}

private:
    const Kind& portable_kind() const override { return label_of<Service>; }
    void portable_state(Pup& /*p*/) override {}
};

class Shard final : public Service {
public:
    explicit Shard(Worker& worker) : worker_(worker) {}
    ~Shard() override { clear(); }
    /// Destroys the actors that are here.
    void clear();

    /// A worker knows a collection's shape before it builds its part only if it created the collection.
    bool defined() const { return shape_.collection != Address::nowhere; }
    bool built() const { return built_; }
    bool destroyed() const { return destroyed_; }
    const Shape& shape() const { return shape_; }
    void define(const Shape& shape);
    /// Constructs the elements whose home this is, from `maker` or from a checkpoint.
    void build(Maker* maker, std::vector<Traveller> saved);

    /// A quick test, true for most elements whose home this is.
    bool in_run(std::uint64_t key) const { return key - first_key_ < run_length_; }
    ActorBase* find(std::uint64_t key) {
        return in_run(key) && slots_[key - first_key_] ? slots_[key - first_key_] : find_slowly(key);
    }
    /// Where to send for an actor that is not here.
    int locate(std::uint64_t key) const;
    int home(std::uint64_t key) const;
    std::vector<ActorBase*> residents() const;
    /// Such as "Block[3, 4]".
    std::string describe(const std::string& type, std::uint64_t key) const;

    /// For a message that has come here and found no receiver.
    void redirect(std::unique_ptr<Message> message);
    /// Tells a worker that the actor is here.
    void advertise(const ActorBase& actor, int worker);
    void insert(std::uint64_t key, Maker& maker);
    void send_away(ActorBase& actor);
    void remove(ActorBase& actor);

    Tally* open_tally(std::uint64_t key, std::uint64_t ticket, const Kind& kind);
    void contribute(std::uint64_t key, std::uint64_t ticket, Boxed<Partial> partial);
    void close_tally(std::uint64_t ticket);
    void await_total(std::uint64_t ticket, Boxed<Partial> partial);
    bool reducing() const { return !totals_.empty() || !tallies_.empty(); }
    /// Has every worker open the rounds that are unfinished, so that each can tell who is late.
    void prod();
    /// Adds a line for each thing that still waits.
    void audit(std::vector<std::string>& lines) const;

    // Called by message.
    void spread(const Boxed<Broadcast>& call);
    void dissolve();
    void arrive(Traveller traveller);
    void learn(std::uint64_t key, int worker, std::uint32_t moves);
    void forget(std::uint64_t key, std::uint32_t moves, std::uint32_t contributions);
    /// One member's contribution, or null for one that has gone.
    void add(std::uint64_t ticket, Boxed<Partial> partial);
    void open_rounds(std::uint64_t count);
    void add_report(std::uint64_t ticket, Boxed<Partial> partial);

    /// What this worker sent before it knew the shape, and what came before its part was built.
    MessageList unsent, early;

private:
    struct Hint {
        static constexpr int gone = -1;
        int worker = gone;
        std::uint32_t moves = 0;
    };

    bool has_slots() const { return shape_.form == Shape::Form::dense || shape_.form == Shape::Form::group; }
    std::uint64_t members() const { return has_slots() ? member_count_ : homed_.size(); }
    /// Where an actor whose home this is stays when it is here. Null for any other.
    ActorBase** slot_of(std::uint64_t key);
    ActorBase* find_slowly(std::uint64_t key);
    template <class Make>
    ActorBase* construct(std::uint64_t key, const Kind& kind, const Make& make);
    ActorBase* revive(Traveller& traveller);
    /// Takes null for one whose constructor failed.
    void seat(ActorBase* actor);
    void unseat(std::uint64_t key);
    template <auto Method, class... Arguments>
    void tell(int worker, Arguments&&... arguments);
    void report(std::uint64_t ticket);
    Tally& total(std::uint64_t ticket);

    Worker& worker_;
    Shape shape_;
    bool built_ = false, destroyed_ = false;

    /// A dense array's elements at home, whose keys are `first_key_` and on in steps of `stride_`.
    std::vector<ActorBase*> slots_;
    std::uint64_t first_key_ = 0, stride_ = 1;
    /// How many slots have consecutive keys.
    std::uint64_t run_length_ = 0;
    std::uint64_t member_count_ = 0;
    /// Other actors whose home this is, here or not; and those that are here from other homes.
    std::unordered_map<std::uint64_t, ActorBase*> homed_, visitors_;
    std::unordered_map<std::uint64_t, Hint> hints_;
    /// Messages to actors that have not been inserted.
    std::unordered_map<std::uint64_t, MessageList> parked_;

    /// Reductions that lack some of this home's members; and, where they end, some workers' reports.
    std::map<std::uint64_t, Tally> tallies_, totals_;
    std::pair<std::uint64_t, Tally*> latest_tally_{0, nullptr};
    std::uint64_t rounds_opened_ = 0, rounds_reported_ = 0;
};

} // namespace cellar::offload::detail
