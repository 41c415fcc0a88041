// Driving an SPE's engine: interrupts, stops, faults, and noticing that it is only waiting.
#include "isa/spu/disassemble.h"
#include "machine/fault.h"
#include "machine/spu/element.h"

#include <algorithm>

namespace cellar::spu {

using machine::longest_idle_loop;
using machine::never;
using machine::Turn;

namespace {

/// In instructions.
constexpr u64 interrupt_latency = 2048;
constexpr u64 virtual_interrupt_latency = 4;

constexpr u32 least_patience = 4;
constexpr u32 most_patience = 1024;

u64 saturating_add(u64 a, u64 b) { return a + std::min(b, UINT64_MAX - a); }

bool same_registers(const State& a, const State& b) {
    return std::ranges::equal(a.registers, b.registers, [](Quad x, Quad y) { return !any(x ^ y); }) &&
           std::ranges::equal(a.latches, b.latches) && !any(a.fpscr ^ b.fpscr) &&
           a.interrupts_enabled == b.interrupts_enabled;
}

} // namespace

void Element::start_afresh(bool keep_compiled) {
    keep_compiled ? executor_->overwritten(0, store_size) : executor_->reset();
    core_.compiled_instructions = 0;
    forget_waits();
}

void Element::forget_waits() {
    last_stop_ = {};
    idle_ = false;
    failed_polls_ = 0;
    poll_patience_ = least_patience;
    probes_ = machine::ProbeSchedule(core_.instructions);
}

Stop Element::run(u64 instructions) {
    refuse_if_started();
    const u64 end = saturating_add(core_.instructions, instructions);
    for (;;) {
        const Ending ending = execute(end, end, false);
        if (ending == Ending::stopped)
            return last_stop_;
        if (ending == Ending::budget)
            return last_stop_ = {};
        if (!chip_.options.cycles || deadline() == never)
            return last_stop_ = {
                       .reason = Stop::Reason::waiting, .exit_status = refused_status, .message = describe_wait()};
        advance_clock(deadline());
    }
}

Turn Element::take_turn(bool others_ready) {
    const Turn turn = run_turn(others_ready);
    if (last_stop_.reason == Stop::Reason::faulted)
        throw Error(last_stop_.message, last_stop_.exit_status);
    return turn;
}

Turn Element::run_turn(bool others_ready, u64 longest) {
    const u64 length = chip_.options.cycles && others_ready ? machine::virtual_turn_length : longest;
    last_stop_ = {};
    const Ending ending = execute(core_.instructions + length, UINT64_MAX, others_ready);
    if (ending == Ending::stopped)
        return {Turn::End::finished};
    if (ending == Ending::budget || ending == Ending::polling)
        return {Turn::End::ready};
    last_stop_.reason = Stop::Reason::waiting;
    const bool watches_line = reservation_.held && (events_.mask() & event::reservation_lost);
    return {Turn::End::waiting, progressed_, deadline(), idle_ || blocked_by_hook_ || watches_line};
}

i64 Element::deadline() {
    // A loop that polls memory always has a transfer of its own in flight, which will tell it nothing new.
    i64 time = idle_ && polls_memory_ ? never : mfc_.next_completion();
    if (idle_ && !polls_memory_ && atomic_status_ && atomic_done_at_ > core_.clock)
        time = std::min(time, atomic_done_at_);
    const bool heeds_events = (idle_ ? polls_events_ : blocked_channel_ == 0) || core_.state.interrupts_enabled;
    if (heeds_events && (events_.mask() & event::decrementer))
        time = std::min(time, decrementer_.expiry());
    return time;
}

/// Runs until about `budget` on the instruction count, and never past `limit`.
Element::Ending Element::execute(u64 budget, u64 limit, bool give_way) {
    const host::FloatScope scope(core_.float_mode);
    outer_float_mode_ = scope.outer();
    const bool timed = chip_.options.cycles;
    const u64 allowed = chip_.options.limit;
    limit = std::min(limit, allowed);
    progressed_ = probing_ = false;
    idle_ = false;
    try {
        while (core_.instructions < budget) {
            core_.pause = Pause::none;
            if (core_.instructions >= allowed && decode(load_big32(core_.memory + pc())) != Op::stop)
                machine::refuse("reached the limit of {} instructions. Raise --limit if it should run longer", allowed);
            if (probes_.is_due(core_.instructions) && limit > core_.instructions + longest_idle_loop) {
                if (const std::optional<Ending> ending = probe())
                    return *ending;
                continue;
            }
            u64 slice = std::min(budget, limit) - std::min(core_.instructions, limit);
            slice = std::min(slice, probes_.distance(core_.instructions));
            if (const i64 due = mfc_.next_completion(); due != never) {
                mfc_.advance(core_.clock);
                slice = std::min<u64>(slice, std::max<i64>(due - core_.clock, 1));
            }
            if (core_.state.interrupts_enabled) {
                take_interrupt();
                slice = std::min(slice, timed ? virtual_interrupt_latency : interrupt_latency);
            }
            const u64 before = core_.instructions;
            executor_->run(std::max<i64>(static_cast<i64>(slice), 1),
                           std::max<u64>(limit - std::min(before, limit), 1));
            progressed_ |= core_.instructions != before;
            if (core_.pause == Pause::polling) {
                failed_polls_ = 0;
                poll_patience_ = std::min(poll_patience_ * 2, most_patience);
                probes_.hurry();
                // If the wait is always over by the next turn, only a probe now can bring the patience down again.
                if (give_way && poll_patience_ > 2 * least_patience && limit > core_.instructions + longest_idle_loop)
                    return probe().value_or(Ending::polling);
                if (give_way)
                    return Ending::polling;
            } else if (const std::optional<Ending> ending = handle_pause()) {
                return *ending;
            }
        }
        return Ending::budget;
    } catch (const Error& error) {
        end_with_fault(error);
        return Ending::stopped;
    }
}

void Element::take_interrupt() {
    if (!event_waits())
        return;
    core_.state.srr0 = std::exchange(core_.state.pc, 0);
    core_.state.interrupts_enabled = false;
    note_effect();
}

std::optional<Element::Ending> Element::handle_pause() {
    switch (core_.pause) {
    case Pause::blocked:
        if (core_.state.interrupts_enabled && event_waits())
            return std::nullopt;
        return Ending::blocked;
    case Pause::fault:
        throw Error(fault_.value());
    case Pause::illegal:
        machine::fault(SIGILL, "this is not an SPU instruction. Look for a bad branch address, or for data or DMA "
                               "written over code");
    case Pause::halt:
        end_with_fault(Error("halted, as its condition holds. This is usually a failed assertion or a stack overflow",
                             128 + SIGTRAP));
        return Ending::stopped;
    case Pause::stop:
        return handle_stop() ? std::nullopt : std::optional(Ending::stopped);
    default:
        return std::nullopt;
    }
}

std::optional<Element::Ending> Element::probe() {
    probing_ = true;
    core_.changed_memory = false;
    const u64 effects = effects_;
    polls_memory_ = polls_events_ = false;
    const i64 earlier_transfers_end = std::max(link_free_at_[0], link_free_at_[1]) + dma::memory_latency;
    i64 start_time = core_.clock;
    State start = core_.state;
    std::optional<Ending> ending;
    for (u64 step = 0, passes = 0; step < longest_idle_loop && passes < machine::passes_in_a_probe && !ending; ++step) {
        if (core_.state.interrupts_enabled)
            take_interrupt();
        core_.pause = Pause::none;
        executor_->run(1, 1);
        if (core_.pause == Pause::blocked && mfc_.next_completion() != never && blocked_channel_ == 24)
            advance_clock(mfc_.next_completion());
        else
            ending = handle_pause();
        if (core_.changed_memory || effects_ != effects)
            break;
        if (!ending && core_.pause == Pause::none && core_.state.pc == start.pc) {
            const bool settled = !polls_memory_ || !mfc_.timed || start_time >= earlier_transfers_end;
            if (settled && same_registers(core_.state, start))
                ending = Ending::idle;
            start = core_.state;
            start_time = core_.clock;
            ++passes;
        }
    }
    probing_ = false;
    idle_ = ending == Ending::idle;
    progressed_ |= !idle_;
    if (idle_)
        poll_patience_ = least_patience;
    probes_.note_probe(core_.instructions, idle_);
    return ending;
}

/// Returns true to keep running.
bool Element::handle_stop() {
    --core_.instructions;
    note_effect();
    const u32 code = core_.stop_code, address = (pc() - 4) & pc_mask;
    Stop stop{.reason = Stop::Reason::signalled, .code = code, .exit_status = refused_status};
    const char* cause = "stopped with a signal that nothing handles. To exit, use stop 0x2000 plus the status";
    if (code >> 8 == 0x20) {
        stop = {.reason = Stop::Reason::exited, .code = code, .exit_status = static_cast<int>(code & 0xff)};
    } else if (code == 0x3fff) {
        stop.exit_status = 128 + SIGTRAP;
        cause = "reached a breakpoint. This is usually a failed assertion";
    } else if (code == 0) {
        stop.exit_status = 128 + SIGILL;
        cause = "ran into zeroes. Look for a bad branch address, or a missing stop at the end";
    }
    if (hooks_.stop && call_outside(hooks_.stop, stop))
        return true;
    if (stop.reason == Stop::Reason::signalled && stop.message.empty())
        stop.message = fmt::format("{}\n  {}.", where(address), cause);
    // The controller finishes its work even though the SPU has stopped.
    while (mfc_.next_completion() != never) {
        advance_clock(mfc_.next_completion());
        mfc_.advance(core_.clock);
    }
    last_stop_ = std::move(stop);
    return false;
}

void Element::end_with_fault(const Error& error) {
    const bool passed = core_.pause == Pause::halt || core_.pause == Pause::stop;
    last_stop_ = {.reason = Stop::Reason::faulted,
                  .exit_status = error.exit_status(),
                  .message = fmt::format("{}\n  {}.", where((pc() - (passed ? 4 : 0)) & pc_mask), error.what())};
}

std::string Element::where(u32 address) const {
    const u32 word = load_big32(core_.memory + address);
    std::string instruction = disassemble(word, address);
    instruction = instruction.substr(0, instruction.find("\t#"));
    if (decode(word) == Op::stop)
        instruction += fmt::format(" {:#x}", immediate(Format::signal14, word, address));
    std::ranges::replace(instruction, '\t', ' ');
    const std::string place = program_ ? program_->locate(address) : "";
    return fmt::format("SPE {} at {:#x}{}{}: {}", number_, address, place.empty() ? "" : " in ", place, instruction);
}

/// Each frame starts with the address of the one before, in which the function has saved its return address. The
/// innermost function may have done neither, and then the link register names its caller.
std::string Element::callers() const {
    constexpr int most_frames = 8;
    const auto word_at = [this](u32 address) { return load_big32(core_.memory + (address & quad_mask)); };
    const auto function_of = [](const std::string& place) { return place.substr(0, place.find_first_of("+ ")); };
    std::string text, function = program_ ? function_of(program_->locate(pc())) : "main";
    const auto add = [&](u32 link) {
        const std::string place = program_->locate((link - 4) & pc_mask);
        if (place.empty() || function_of(place) == function)
            return;
        function = function_of(place);
        text += "\n    called from " + place;
    };
    u32 frame = get_register(1)[0], link = get_register(0)[0];
    for (int depth = 0; depth < most_frames && frame && function != "main"; ++depth) {
        add(link);
        frame = word_at(frame);
        link = word_at(frame + 16);
    }
    return text;
}

std::string Element::describe_wait() const {
    return fmt::format("{}\n  {}.", where(pc()),
                       idle_ ? "spins in a loop in which nothing changes. Something must write the mailbox, signal or "
                               "memory that it polls"
                             : explain_block());
}

} // namespace cellar::spu
