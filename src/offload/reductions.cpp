// A reduction is tallied at each element's home, and then every home reports to the worker where it ends.
#include "offload/worker.h"

namespace cellar::offload::detail {
namespace {

void merge(Tally& tally, Boxed<Partial> partial) {
    if (!partial.object)
        return;
    if (!tally.kind) {
        tally.kind = &partial->portable_kind();
        tally.partial = std::move(partial);
    } else if (tally.kind->id == partial->portable_kind().id) {
        tally.partial->absorb(*partial.object);
    } else {
        throw Error("elements gave one reduction different types or operations; have all contribute in one order");
    }
}

} // namespace

Tally* Shard::open_tally(std::uint64_t key, std::uint64_t ticket, const Kind& kind) {
    auto& [latest, tally] = latest_tally_;
    if (!tally || latest != ticket) {
        const auto found = tallies_.find(ticket);
        latest = ticket;
        tally = found != tallies_.end() ? &found->second : nullptr;
    }
    return tally && tally->kind == &kind && (visitors_.empty() || !visitors_.contains(key)) ? tally : nullptr;
}

void Shard::contribute(std::uint64_t key, std::uint64_t ticket, Boxed<Partial> partial) {
    if (home(key) == worker_.id)
        add(ticket, std::move(partial));
    else
        tell<&Shard::add>(home(key), ticket, std::move(partial));
}

void Shard::add(std::uint64_t ticket, Boxed<Partial> partial) {
    if (ticket < reduce_ticket)
        open_rounds(ticket + 1);
    Tally& tally = tallies_.at(ticket);
    merge(tally, std::move(partial));
    if (--tally.missing == 0)
        close_tally(ticket);
}

void Shard::open_rounds(std::uint64_t count) {
    for (; rounds_opened_ < count; ++rounds_opened_)
        tallies_[rounds_opened_].missing = members();
    close_tally(0);
}

void Shard::close_tally(std::uint64_t ticket) {
    if (ticket >= reduce_ticket)
        return report(ticket);
    // Rounds are reported in order, so their callbacks come in order.
    while (rounds_reported_ < rounds_opened_ && tallies_[rounds_reported_].missing == 0)
        report(rounds_reported_++);
}

void Shard::report(std::uint64_t ticket) {
    latest_tally_.second = nullptr;
    tell<&Shard::add_report>(worker_in(ticket), ticket, std::move(tallies_.extract(ticket).mapped().partial));
}

Tally& Shard::total(std::uint64_t ticket) {
    const auto [entry, is_new] = totals_.try_emplace(ticket);
    if (is_new) {
        const std::uint64_t workers = worker_.process.workers();
        entry->second.missing = workers;
        // A home without members would never hear of the round.
        if (ticket < reduce_ticket && (!has_slots() || shape_.count() < workers))
            prod();
    }
    return entry->second;
}

void Shard::await_total(std::uint64_t ticket, Boxed<Partial> partial) { merge(total(ticket), std::move(partial)); }

void Shard::add_report(std::uint64_t ticket, Boxed<Partial> partial) {
    Tally& tally = total(ticket);
    merge(tally, std::move(partial));
    if (--tally.missing == 0)
        if (const Boxed<Partial> whole = totals_.extract(ticket).mapped().partial; whole.object)
            whole->finish();
}

void Shard::prod() {
    std::uint64_t rounds = rounds_opened_;
    for (const auto& [ticket, tally] : totals_)
        if (ticket < reduce_ticket)
            rounds = std::max(rounds, ticket + 1);
    worker_.circulate<Shard, &Shard::open_rounds>({0, shape_.collection, Route::shard}, 0, rounds);
}

void Shard::audit(std::vector<std::string>& lines) const {
    for (const MessageList* list : {&unsent, &early})
        if (!list->empty())
            lines.push_back(text(list->front().label().name, " waits for an array that this job does not have"));
    for (const auto& [key, list] : parked_)
        lines.push_back(text(list.front().label().name, " waits for ",
                             describe(shape_.form == Shape::Form::singles ? "an actor" : "element ", key),
                             ", which was never inserted, or was destroyed"));
    if (rounds_reported_ == rounds_opened_)
        return;
    const std::uint64_t missing = tallies_.at(rounds_reported_).missing;
    std::string late;
    for (const ActorBase* element : residents())
        if (late.empty() && life_of(*element).contributions <= rounds_reported_)
            late = text(", such as ", worker_.describe(*element));
    lines.push_back(text("reduction number ", rounds_reported_ + 1, " waits for `contribute` from ", missing,
                         missing == 1 ? " element" : " elements", " of worker ", worker_.id, late));
}

std::uint64_t next_round(ActorBase& element) { return life_of(element).contributions++; }

Tally* open_tally(ActorBase& element, std::uint64_t ticket, const Kind& kind) {
    return life_of(element).shard->open_tally(life_of(element).key, ticket, kind);
}

void close_tally(ActorBase& element, std::uint64_t ticket) { life_of(element).shard->close_tally(ticket); }

void contribute_partial(ActorBase& element, std::uint64_t ticket, Boxed<Partial> partial) {
    life_of(element).shard->contribute(life_of(element).key, ticket, std::move(partial));
}

} // namespace cellar::offload::detail
