// Schedules the blocks of a function, each from the state in which its likeliest predecessor leaves the pipes.
#include "compiler/back/pressure.h"
#include "compiler/back/region.h"

namespace cellar::compiler {
namespace {

/// Comparing accesses takes time that grows with the square of this.
constexpr std::size_t largest_region = 800;

struct Stretch {
    std::vector<MachineInstr*> instructions; ///< without those for debuggers
    MachineBasicBlock::iterator end;
};

Stretch stretch_from(MachineBasicBlock& block, MachineBasicBlock::iterator at) {
    Stretch stretch;
    for (; at != block.end() &&
           (at->isDebugInstr() || (!ends_region(*at) && stretch.instructions.size() < largest_region));
         ++at)
        if (!at->isDebugInstr())
            stretch.instructions.push_back(&*at);
    stretch.end = at;
    return stretch;
}

/// Notes for debuggers move with the instruction that they follow.
void put_in_order(MachineBasicBlock& block, const Stretch& stretch, ArrayRef<MachineInstr*> order) {
    DenseMap<const MachineInstr*, SmallVector<MachineInstr*, 1>> notes;
    for (MachineInstr* instruction : stretch.instructions)
        for (auto note = std::next(instruction->getIterator()); note != block.instr_end() && note->isDebugInstr();
             ++note)
            notes[instruction].push_back(&*note);
    for (MachineInstr* instruction : order) {
        block.splice(stretch.end, instruction->getParent(), instruction);
        for (MachineInstr* note : notes.lookup(instruction))
            block.splice(stretch.end, &block, note);
        for (MachineOperand& operand : instruction->all_uses())
            if (operand.getReg().isVirtual())
                block.getParent()->getRegInfo().clearKillFlags(operand.getReg());
            else
                operand.setIsKill(false);
    }
}

/// Fills the idle slots at the end of a block with the start of the blocks that only it leads to.
class Speculator {
public:
    Speculator(const Work& work, Memory& memory, MachineBasicBlock& block, Clock clock, ArrayRef<MachineInstr*> order)
        : work_(work), memory_(memory), block_(block), start_(clock.now()) {
        for (MachineInstr* instruction : order) {
            const int cycle = clock.issue(*instruction);
            place(*instruction, cycle);
        }
        const auto branch = block.getFirstTerminator();
        last_ =
            branch == block.end() || branch->isUnconditionalBranch() ? clock.now() - 1 : Clock(clock).issue(*branch);
        taken_.insert({last_, 1});
        clock_ = clock;
    }

    std::vector<MachineInstr*> fill(int room) {
        room_ = room;
        borrow_below(block_, {}, 0);
        stable_sort(placed_, less_first());
        std::vector<MachineInstr*> order;
        append_range(order, make_second_range(placed_));
        return order;
    }

private:
    void place(MachineInstr& instruction, int cycle) {
        const std::optional<Timing> timing = work_.core.timing(instruction);
        // What takes no time keeps its place after the instruction before it.
        placed_.push_back({timing            ? std::pair(cycle, timing->pipe)
                           : placed_.empty() ? std::pair(INT_MIN, 0)
                                             : placed_.back().first,
                           &instruction});
        here_[&instruction] = placed_.back().first.first;
        if (!timing)
            return;
        taken_.insert({cycle, timing->pipe});
        for (int n = 0; n < timing->hold; ++n)
            taken_.insert({cycle + n, 0}), taken_.insert({cycle + n, 1});
    }

    /// `passed` holds the ordered instructions that stay between the block and the one to borrow from.
    void borrow_below(MachineBasicBlock& from, const SmallVector<const MachineInstr*>& passed, int depth) {
        SmallVector<MachineBasicBlock*> next(from.successors());
        stable_sort(next, [&](auto* a, auto* b) { return work_.frequency(*a) > work_.frequency(*b); });
        for (MachineBasicBlock* block : next) {
            if (block->pred_size() != 1 || block == &block_ || work_.frequency(*block) < 0.2 * work_.frequency(block_))
                continue;
            Stretch stretch = stretch_from(*block, block->begin());
            const bool whole =
                stretch.instructions.size() <= 96 && (stretch.end == block->end() || stretch.end->isBranch());
            stretch.instructions.resize(std::min<std::size_t>(stretch.instructions.size(), 96));
            SmallVector<const MachineInstr*> staying = passed;
            // A conflict makes the earlier instruction the more urgent, so it has been seen.
            for (MachineInstr* instruction : Region(work_, memory_, stretch.instructions,
                                                    whole && stretch.end != block->end() ? &*stretch.end : nullptr)
                                                 .by_urgency())
                if (!borrow(*instruction, staying) && Memory::is_ordered(*instruction))
                    staying.push_back(instruction);
            if (whole && depth < 3)
                borrow_below(*block, staying, depth + 1);
        }
    }

    bool borrow(MachineInstr& instruction, ArrayRef<const MachineInstr*> passed) {
        const std::optional<Timing> timing = work_.core.timing(instruction);
        if (room_ <= 0 || !timing || timing->hold || !Memory::is_harmless(instruction))
            return false;
        int cycle = std::max(start_, clock_->operands_ready(instruction));
        for (const MachineOperand& operand : instruction.all_uses()) {
            const MachineInstr* maker = work_.function.getRegInfo().getVRegDef(operand.getReg());
            if (here_.contains(maker))
                cycle = std::max(cycle, here_[maker] + 1);
            else if (!maker || lies_below(*maker->getParent(), *instruction.getParent()))
                return false;
        }
        if (Memory::is_ordered(instruction)) {
            if (any_of(passed, [&](const MachineInstr* other) { return memory_.conflict(*other, instruction); }))
                return false;
            for (const auto& [slot, other] : placed_)
                if (Memory::is_ordered(*other) && memory_.conflict(*other, instruction))
                    cycle = std::max(cycle, slot.first + 1);
        }
        while (cycle <= last_ && taken_.contains({cycle, timing->pipe}))
            ++cycle;
        if (cycle > last_)
            return false;
        place(instruction, cycle);
        for (const MachineOperand& result : instruction.defs())
            clock_->set_ready(result.getReg(), cycle + timing->latency);
        --room_;
        return true;
    }

    bool lies_below(const MachineBasicBlock& maker, const MachineBasicBlock& user) const {
        for (const MachineBasicBlock* block = &user; block != &block_; block = *block->pred_begin())
            if (block == &maker)
                return true;
        return false;
    }

    const Work& work_;
    Memory& memory_;
    MachineBasicBlock& block_;
    int start_;
    int last_ = 0;
    int room_ = 0;
    std::optional<Clock> clock_;
    std::vector<std::pair<std::pair<int, int>, MachineInstr*>> placed_;
    DenseMap<const MachineInstr*, int> here_;
    DenseSet<std::pair<int, int>> taken_;
};

class Scheduler {
public:
    explicit Scheduler(const Work& work) : work_(work), memory_(work), allocated_(!work.function.getRegInfo().isSSA()) {
        if (!allocated_)
            live_ = count_live_on_entry(work.function);
    }

    void run() {
        for (MachineBasicBlock* block : ReversePostOrderTraversal<MachineFunction*>(&work_.function)) {
            Clock clock = clock_on_entry(*block);
            for (auto at = block->getFirstNonPHI();; ++at) {
                const Stretch stretch = stretch_from(*block, at);
                schedule(*block, stretch, clock);
                at = stretch.end;
                if (at == block->end())
                    break;
                clock.issue(*at);
            }
            clock.restart();
            on_exit_.try_emplace(block, std::move(clock));
        }
    }

private:
    Clock clock_on_entry(const MachineBasicBlock& block) const {
        const MachineBasicBlock* likeliest = nullptr;
        for (const MachineBasicBlock* before : block.predecessors())
            if (on_exit_.contains(before) &&
                (!likeliest || work_.frequency(*before, block) > work_.frequency(*likeliest, block)))
                likeliest = before;
        if (!likeliest || work_.loops.isLoopHeader(&block))
            return Clock(work_.core);
        Clock clock = on_exit_.at(likeliest);
        for (const MachineInstr& phi : block.phis())
            for (unsigned n = 1; n < phi.getNumOperands(); n += 2)
                if (phi.getOperand(n + 1).getMBB() == likeliest)
                    clock.set_ready(phi.getOperand(0).getReg(), clock.ready(phi.getOperand(n).getReg()));
        return clock;
    }

    int finish(Clock clock, ArrayRef<MachineInstr*> order, const MachineInstr* end) const {
        for (const MachineInstr* instruction : order)
            clock.issue(*instruction);
        const int lead = end ? work_.core.timing(*end).value_or(Timing()).lead : 0;
        return end ? std::max(clock.operands_ready(*end) + lead, Clock(clock).issue(*end)) : clock.now();
    }

    void schedule(MachineBasicBlock& block, const Stretch& stretch, Clock& clock) {
        const MachineInstr* end = stretch.end == block.end() ? nullptr : &*stretch.end;
        std::vector<MachineInstr*> order = stretch.instructions;
        if (order.size() > 1) {
            std::vector<MachineInstr*> fresh = Region(work_, memory_, order, end).schedule(clock, live_.lookup(&block));
            if (!allocated_ || finish(clock, fresh, end) < finish(clock, order, end))
                order = std::move(fresh);
        }
        if (!allocated_ && work_.options.level >= 2 && stretch.end == block.getFirstTerminator() &&
            !block.succ_empty() && !(end && end->getFlag(planned))) {
            int most_live = 0;
            for (const MachineBasicBlock* next : block.successors())
                most_live = std::max(most_live, live_.lookup(next));
            order = Speculator(work_, memory_, block, clock, order)
                        .fill(std::min(32, Core::register_budget - 24 - most_live));
        }
        put_in_order(block, stretch, order);
        for (const MachineInstr* instruction : order)
            clock.issue(*instruction);
    }

    const Work& work_;
    Memory memory_;
    bool allocated_;
    DenseMap<const MachineBasicBlock*, int> live_;
    DenseMap<const MachineBasicBlock*, Clock> on_exit_;
};

} // namespace

void schedule_blocks(const Work& work) { Scheduler(work).run(); }

} // namespace cellar::compiler
