#include "machine/ppu/unit.h"

#include "machine/fault.h"
#include "machine/guarded.h"

namespace cellar::ppu {

using machine::longest_idle_loop;
using machine::Turn;
using machine::turn_length;

namespace {

/// The engine interprets a run of this length, so that turns on the virtual clock end in the same places every time.
constexpr u64 interpreted_length = 4095;

/// Failed polls before a probe. A running core answers sooner, and stepping would only delay seeing that.
constexpr u32 patience = 256;
/// A poll that ends a turn costs as much as this many that do not.
constexpr u32 cost_of_giving_way = 32;
/// Compiled code sees a yield only when its budget ends, so for a while after polling a device it runs in short slices.
constexpr u64 polling_length = 4096, polling_slice = 16;

bool same_registers(const State& a, const State& b) {
    return a.gpr == b.gpr && a.fpr == b.fpr && a.lr == b.lr && a.ctr == b.ctr && a.condition == b.condition &&
           a.xer() == b.xer() && std::ranges::equal(a.vr, b.vr, [](Quad x, Quad y) { return !any(x ^ y); });
}

} // namespace

Unit::Unit(machine::Chip& chip, Space& space)
    : core{.space = &space, .outside = this}, chip_(chip), executor_(make_executor(core, chip.options, chip.library)) {
    // The engine installs its signal handler when it is first run.
    executor_->run(0, 0);
    machine::guard_accesses();
}

Turn Unit::take_turn(bool others_ready) {
    const bool timed = chip_.options.cycles;
    const u64 end = core.instructions + (timed && others_ready ? machine::virtual_turn_length : turn_length);
    const u64 start = core.instructions;
    u64 polling_until = failed_polls_ ? start + polling_length : 0;
    for (gives_way_ = false;;) {
        if (take_failed_poll())
            polling_until = core.instructions + polling_length;
        if (std::optional<Turn> turn = attend()) {
            turn->progressed |= core.instructions != start;
            return *turn;
        }
        if (gives_way_ || core.instructions >= end)
            return {};
        const u64 allowed = chip_.options.limit - std::min(core.instructions, chip_.options.limit);
        if (allowed == 0)
            machine::refuse("{}\n  reached the limit of {} instructions. Raise --limit if it should run longer.",
                            where(), chip_.options.limit);
        if (probes_.is_due(core.instructions) && allowed > longest_idle_loop) {
            const bool ran_before = core.instructions != start;
            if (std::optional<Turn> turn = probe()) {
                turn->progressed |= ran_before;
                return *turn;
            }
            continue;
        }
        const u64 slice = std::min({end - core.instructions, probes_.distance(core.instructions), allowed,
                                    core.instructions < polling_until ? polling_slice : turn_length});
        executor_->run(static_cast<i64>(slice), timed ? std::min(slice, interpreted_length) : allowed);
    }
}

std::optional<Turn> Unit::probe() {
    core.changed_memory = false;
    const u64 effects = effects_, start_pc = core.pc;
    State start = core.state;
    probing_ = true;
    std::optional<Turn> turn;
    bool idle = false;
    for (u64 step = 0, passes = 0; step < longest_idle_loop && passes < machine::passes_in_a_probe && !turn && !idle;
         ++step) {
        executor_->run(1, 1);
        turn = attend();
        if (core.changed_memory || effects_ != effects)
            break;
        if (!turn && core.pc == start_pc) {
            idle = same_registers(core.state, start);
            start = core.state;
            ++passes;
        }
    }
    probing_ = false;
    failed_polls_ = 0;
    probes_.note_probe(core.instructions, idle);
    if (idle)
        return Turn{.end = Turn::End::waiting, .progressed = false, .recheck = true};
    if (turn)
        turn->progressed = true;
    return turn;
}

void Unit::note_failed_poll() {
    poll_failed_ = true;
    if (probing_)
        return;
    gives_way_ = chip_.scheduler->others_ready();
    failed_polls_ += gives_way_ || chip_.options.cycles ? cost_of_giving_way : 1;
    if (failed_polls_ >= patience)
        probes_.hurry();
}

} // namespace cellar::ppu
