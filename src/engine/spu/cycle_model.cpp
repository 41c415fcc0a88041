// The SPU's pipeline, as an observer of the interpreter.
//
// Instructions issue in order. One may share its cycle with the one before if that is an even-pipe instruction at an
// even word address and this is an odd-pipe one. Each waits for its sources. There is no branch prediction: a branch is
// assumed not taken unless the latest hint names it.
//
// Local store has one port, and instruction fetch gets only the cycles that loads and stores leave. The core fetches
// two 128-byte lines ahead, so an unbroken run of loads and stores starves it.
#include "engine/spu/step.h"

#include <algorithm>

namespace cellar::spu {
namespace {

constexpr i64 mispredict_cycles = 18;
constexpr i64 fetch_cycles = 15;
constexpr i64 double_issue_cycles = 7;
constexpr u32 line_size = 128;
/// A hint takes effect only after four pairs of instructions have followed it.
constexpr u64 hint_lead = 8;

class Pipeline final : public Executor, public Unobserved {
public:
    Pipeline(Core& core, bool fetch_costs) : core_(core), fetch_costs_(fetch_costs) {}

    void run(i64 budget, u64 /*limit*/) override { interpret(core_, *this, budget); }
    void reset() override { now_ = {}; }

    template <Op op>
    void issuing(u32 pc, u32 word) {
        constexpr Row info = row(op);
        i64 cycle = std::max(core_.clock + !(info.odd_pipe() && now_.pairable), now_.blocked_until);
        if (op != Op::hbr || !(word & prefetch_bit)) {
            wait_for<op, 't'>(cycle, word);
            wait_for<op, 'a'>(cycle, word);
            wait_for<op, 'b'>(cycle, word);
            wait_for<op, 'c'>(cycle, word);
        }
        core_.clock = cycle;
        now_.pairable = !info.odd_pipe() && info.unit != Unit::double_ && !(pc & 4);
    }

    template <Op op>
    bool retired(u32 pc, u32 word, bool taken, u32 next_pc) {
        constexpr Row info = row(op);
        const i64 cycle = core_.clock;
        ++now_.retired;
        if constexpr (info.writes())
            now_.ready[register_number(info.format, 't', word)] = cycle + info.latency();
        if constexpr (info.unit == Unit::double_)
            block_until(cycle + double_issue_cycles);
        if constexpr (info.unit == Unit::memory)
            for (i64& slot : now_.fetch_slots)
                slot += slot == cycle;
        if constexpr (op == Op::sync || op == Op::dsync)
            block_until(cycle + mispredict_cycles);
        else if constexpr (info.unit == Unit::branch)
            resolve(pc, taken, next_pc);
        if (!taken && next_pc % line_size == 0 && fetch_costs_) [[unlikely]]
            enter_next_line();
        return false;
    }

    void hinted(u32 branch, u32 target) {
        if (branch != now_.hint.branch || target != now_.hint.target)
            now_.hint = {branch, target, core_.clock + fetch_cycles, fetch_costs_ ? now_.retired + hint_lead : 0};
    }

private:
    template <Op op, char operand>
    void wait_for(i64& cycle, u32 word) const {
        if constexpr (row(op).reads(operand))
            cycle = std::max(cycle, now_.ready[register_number(row(op).format, operand, word)]);
    }

    void block_until(i64 cycle) { now_.blocked_until = std::max(now_.blocked_until, cycle); }

    void resolve(u32 pc, bool taken, u32 next_pc) {
        const bool hinted = pc == now_.hint.branch && now_.retired > now_.hint.effective_after;
        if (taken ? !hinted || next_pc != now_.hint.target : hinted)
            block_until(core_.clock + mispredict_cycles);
        else if (hinted)
            block_until(now_.hint.fetched);
        // A hint or a flush fetches the first two lines at the target.
        if (taken)
            now_.fetch_slots = {-fetch_cycles, std::max(now_.blocked_until, core_.clock + 1)};
    }

    void enter_next_line() {
        block_until(now_.fetch_slots[0] + fetch_cycles);
        now_.fetch_slots = {now_.fetch_slots[1], std::max(core_.clock, now_.fetch_slots[1]) + 1};
    }

    struct Hint {
        u32 branch = 1;
        u32 target = 0;
        i64 fetched = 0;
        u64 effective_after = 0;
    };
    struct {
        i64 blocked_until = 0;
        bool pairable = false;
        u64 retired = 0;
        Hint hint;
        /// The cycles in which the next two lines get the port.
        std::array<i64, 2> fetch_slots{-fetch_cycles, 1};
        std::array<i64, register_count> ready{};
    } now_;
    Core& core_;
    bool fetch_costs_;
};

} // namespace

std::unique_ptr<Executor> make_cycle_model(Core& core, bool fetch_costs) {
    return std::make_unique<Pipeline>(core, fetch_costs);
}

} // namespace cellar::spu
