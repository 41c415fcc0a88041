// Linear-scan register allocation.
//
// Instruction n reads at time 2n and writes at 2n + 1. Each register is given one interval, from the first time it is
// live to the last, and either one real register or one slot of memory for all of it. When a bank overflows, its top
// few registers are set aside to carry the spilled ones through each instruction, and the scan starts again.
#include "synth/passes.h"

#include <algorithm>
#include <cmath>
#include <deque>

namespace cellar::synth {
namespace {

/// The most registers that an instruction reads.
constexpr u32 carriers = 3;

struct Interval {
    u32 first = UINT32_MAX;
    u32 last = 0;
    /// What spilling would cost.
    double uses = 0;
    std::optional<u32> number, slot;

    void include(u32 time) {
        first = std::min(first, time);
        last = std::max(last, time);
    }
    double density() const { return uses / (last - first + 1); }
};

struct Block {
    u32 first = 0;
    u32 end = 0;
    std::vector<u32> predecessors;
};

class Allocator {
public:
    Allocator(const Scope& scope, std::vector<Item>& items, std::size_t label_count)
        : scope_(scope), backend_(scope.backend), items_(items), intervals_(scope.registers.size()),
          depths_(items.size() + 1), named_(backend_.banks.size()), carriers_(backend_.banks.size()) {
        find_blocks(label_count);
    }

    u32 run() {
        find_intervals();
        for (std::size_t bank = 0; bank < backend_.banks.size(); ++bank)
            assign(bank);
        rewrite();
        return slot_ends_.size();
    }

private:
    /// The id of the unassigned register in a field, or 0.
    u32 pending(const Item& item, const Field& field) const {
        const u32 id = field.bank && (item.registers >> field.slot & 1) ? item.ids[field.slot] : 0;
        return id && scope_.registers[id].number == Register::unassigned ? id : 0;
    }

    std::span<const Field> fields_of(const Item& item) const {
        return item.is_instruction() ? backend_.forms[item.form].fields : std::span<const Field>();
    }

    bool is_call(const Item& item) const {
        return is_branch(effect_of(backend_, item)) && ((item.word & backend_.forms[item.form].link_bit) ||
                                                        std::ranges::any_of(fields_of(item), &Field::writes));
    }

    /// One more block, which is empty, follows each branch to an unknown place. It leads to wherever a call returns to,
    /// to the labels whose addresses are taken, and to whatever nothing else reaches.
    void find_blocks(std::size_t label_count) {
        std::vector<std::optional<u32>> block_at(label_count);
        block_at[entry_label] = 0;
        blocks_.emplace_back();
        for (u32 n = 0; n < items_.size(); ++n) {
            const Effect before = n ? effect_of(backend_, items_[n - 1]) : Effect::none;
            if (items_[n].form == Item::label || is_branch(before)) {
                blocks_.push_back({n, n});
                if (before != Effect::jump)
                    blocks_.back().predecessors.push_back(blocks_.size() - 2);
            }
            if (items_[n].form == Item::label)
                block_at[items_[n].word] = blocks_.size() - 1;
            blocks_.back().end = n + 1;
        }
        Block anywhere;
        for (u32 n = 0; n < blocks_.size(); ++n) {
            const Block& block = blocks_[n];
            if (block.first == block.end || !is_branch(effect_of(backend_, items_[block.end - 1])))
                continue;
            if (const u32 label = target_of(items_[block.end - 1]); !label) {
                anywhere.predecessors.push_back(n);
            } else if (block_at[label]) {
                blocks_[*block_at[label]].predecessors.push_back(n);
                if (*block_at[label] <= n)
                    ++depths_[blocks_[*block_at[label]].first], --depths_[block.end];
            }
        }
        for (Block& block : blocks_)
            if (block.first && (block.predecessors.empty() || is_call(items_[block.first - 1])))
                block.predecessors.push_back(blocks_.size());
        for (const Item& item : items_)
            if (const Effect effect = effect_of(backend_, item); effect != Effect::hint && !is_branch(effect))
                if (const std::optional<u32> block = block_at[target_of(item)])
                    blocks_[*block].predecessors.push_back(blocks_.size());
        blocks_.push_back(anywhere);
        for (std::size_t n = 1; n < depths_.size(); ++n)
            depths_[n] += depths_[n - 1];
    }

    void find_intervals() {
        // For each register, the blocks that read it before they write it, and those that write it.
        std::vector<std::vector<u32>> exposed(intervals_.size()), written(intervals_.size());
        for (u32 block = 0; block < blocks_.size(); ++block) {
            for (u32 n = blocks_[block].first; n < blocks_[block].end; ++n) {
                const Item& item = items_[n];
                const Effect effect = effect_of(backend_, item);
                if (effect == Effect::hidden_registers)
                    refuse("{} uses registers that it does not name, so they cannot be allocated. Use an instruction "
                           "for each, or leave `allocate` off",
                           backend_.forms[item.form].name);
                for (const bool writing : {false, true}) {
                    for (const Field& field : fields_of(item)) {
                        const u32 id = pending(item, field);
                        if (field.bank && !id)
                            named_[scope_.index_of(field.bank)].set(field.extract(item.word));
                        if (!id || !(writing ? field.writes : field.reads))
                            continue;
                        intervals_[id].include(2 * n + writing);
                        // Nothing can follow a branch to store its link.
                        intervals_[id].uses +=
                            writing && is_branch(effect) ? HUGE_VAL : std::pow(8, std::min(depths_[n], 8));
                        if (written[id].empty() || written[id].back() != block)
                            (writing ? written : exposed)[id].push_back(block);
                    }
                }
            }
        }
        std::vector<u32> live_in(blocks_.size()), writer(blocks_.size());
        for (u32 id = 1; id < intervals_.size(); ++id) {
            for (const u32 block : written[id])
                writer[block] = id;
            for (std::vector<u32>& work = exposed[id]; !work.empty();) {
                const u32 block = work.back();
                work.pop_back();
                if (std::exchange(live_in[block], id) == id)
                    continue;
                if (block + 1 != blocks_.size())
                    intervals_[id].include(2 * blocks_[block].first);
                for (const u32 before : blocks_[block].predecessors) {
                    if (blocks_[before].end)
                        intervals_[id].include(2 * blocks_[before].end - 1);
                    if (writer[before] != id)
                        work.push_back(before);
                }
            }
        }
    }

    void assign(std::size_t index) {
        const Bank& bank = *backend_.banks[index];
        std::vector<Interval*> waiting;
        for (u32 id = 1; id < intervals_.size(); ++id)
            if (scope_.registers[id].bank == &bank && intervals_[id].uses > 0)
                waiting.push_back(&intervals_[id]);
        std::ranges::sort(waiting, {}, [](Interval* interval) { return std::pair(interval->first, interval); });
        std::deque<u32> free;
        for (u32 number = bank.count; number-- > bank.first_free;)
            if (!named_[index][number])
                free.push_back(number);
        if (scan(waiting, free))
            return;
        if (free.size() <= carriers)
            refuse("the stream names so many {} registers outright that the rest cannot be allocated. Acquire them "
                   "without numbers",
                   bank.name);
        carriers_[index].assign(free.begin(), free.begin() + carriers);
        scan(waiting, {free.begin() + carriers, free.end()});
        for (Interval* interval : waiting) {
            if (!interval->number && interval->uses == HUGE_VAL)
                refuse("more return addresses are live at once than there are registers. Store some of them");
            if (!interval->number)
                interval->slot = take_slot(*interval);
        }
    }

    /// Says whether all have found a register. The one that has been free longest is taken, which helps scheduling.
    static bool scan(std::span<Interval* const> waiting, std::deque<u32> free) {
        std::vector<Interval*> active;
        bool fitted = true;
        for (Interval* next : waiting) {
            std::erase_if(active, [&](const Interval* old) {
                if (old->last < next->first)
                    free.push_back(*old->number);
                return old->last < next->first;
            });
            next->number.reset();
            if (!free.empty()) {
                next->number = free.front();
                free.pop_front();
                active.push_back(next);
                continue;
            }
            fitted = false;
            const auto cheapest = std::ranges::min_element(active, {}, &Interval::density);
            if (cheapest != active.end() && (*cheapest)->density() < next->density())
                std::swap(next->number, std::exchange(*cheapest, next)->number);
        }
        return fitted;
    }

    u32 take_slot(const Interval& interval) {
        auto slot = std::ranges::find_if(slot_ends_, [&](u32 end) { return end < interval.first; });
        if (slot == slot_ends_.end())
            slot = slot_ends_.emplace(slot);
        *slot = interval.last;
        return slot - slot_ends_.begin();
    }

    void rewrite() {
        Stream out(backend_);
        for (Item item : items_) {
            // The spilled registers of this instruction, each with its carrier.
            std::vector<std::pair<u32, Register>> carried, stored;
            for (const bool reading : {true, false}) {
                for (const Field& field : fields_of(item)) {
                    const u32 id = pending(item, field);
                    if (!id && field.writes && !slot_ends_.empty() &&
                        backend_.spill_base == Register{field.bank, field.extract(item.word)})
                        refuse("the stream changes {}, from which spilled registers are addressed. Leave it alone, or "
                               "keep fewer values at once",
                               backend_.spill_base.name());
                    if (!id || field.reads != reading)
                        continue;
                    const Interval& interval = intervals_[id];
                    Register reg{field.bank, interval.number.value_or(field.bank->first_free)};
                    if (interval.slot && (field.reads || field.writes)) {
                        auto found = std::ranges::find(carried, id, &decltype(carried)::value_type::first);
                        if (found == carried.end()) {
                            // Only a result can be the fourth, and it may replace a source.
                            reg.number = carriers_[scope_.index_of(field.bank)][carried.size() % carriers];
                            found = carried.emplace(found, id, reg);
                            if (reading)
                                backend_.add_spill(out, reg, *interval.slot, false);
                        }
                        reg = found->second;
                        if (field.writes)
                            stored.emplace_back(*interval.slot, reg);
                    }
                    item.word |= field.deposit(reg.number);
                }
            }
            out.body().items.push_back(item);
            for (const auto& [slot, reg] : stored)
                backend_.add_spill(out, reg, slot, true);
        }
        items_ = out.body().items.items();
    }

    const Scope& scope_;
    const Backend& backend_;
    std::vector<Item>& items_;
    std::vector<Block> blocks_;
    /// By register id.
    std::vector<Interval> intervals_;
    /// How many loops each item is in.
    std::vector<int> depths_;
    /// By bank: the registers that the stream names outright, and those set aside.
    std::vector<std::bitset<128>> named_;
    std::vector<std::vector<u32>> carriers_;
    std::vector<u32> slot_ends_;
};

} // namespace

u32 allocate_registers(const Scope& scope, std::vector<Item>& items, std::size_t label_count) {
    return Allocator(scope, items, label_count).run();
}

} // namespace cellar::synth
