#include "machine/spu/controlled.h"

#include "machine/fault.h"

namespace cellar::spu {

using machine::Turn;
using DmaFault = Controlled::Outcome::DmaFault;

namespace {

enum Register : u32 {
    run_control = area::control + 0x1c,
    status_register = area::control + 0x24,
    next_pc_register = area::control + 0x34,
    signal1 = area::signal1 + 12,
    signal2 = area::signal2 + 12
};

/// The modifier of a proxy put or get that starts the SPU afterwards.
constexpr u32 start_bit = 8;
/// A program that starts an SPU through its register often waits to see it running, and on hardware looks too soon to
/// miss that. So the SPU holds still until it is next accessed, or for so many cycles: a millisecond on the host's
/// clock.
constexpr i64 longest_hold = 3'200'000, virtual_hold = 1000;
constexpr u32 breakpoint = 0x3fff;

DmaFault classify(int exit_status, bool valid_command) {
    if (!valid_command)
        return DmaFault::command;
    return exit_status == 128 + SIGSEGV ? DmaFault::storage : DmaFault::alignment;
}

} // namespace

void Controlled::start(u32 address) {
    {
        const std::lock_guard lock(mutex_);
        should_run_ = true;
        if (!running()) {
            core().state.pc = address & pc_mask;
            status_ = status::running;
        }
    }
    wake();
}

void Controlled::set_next_pc(u32 word) {
    const std::lock_guard lock(mutex_);
    if (running())
        return;
    next_pc_ = word & pc_mask;
    core().state.interrupts_enabled = word & 1;
}

void Controlled::pause() {
    should_run_ = false;
    wake();
}

void Controlled::retire() {
    retired_ = true;
    wake();
}

Controlled::Outcome Controlled::outcome() const {
    const std::lock_guard lock(mutex_);
    return outcome_;
}

bool Controlled::replace_program(const Program& program) {
    const std::lock_guard lock(mutex_);
    if (running())
        return false;
    place(program);
    next_pc_ = pc();
    return true;
}

bool Controlled::pass_arguments(std::span<const Quadword> arguments) {
    const std::lock_guard lock(mutex_);
    if (running())
        return false;
    State& state = core().state;
    std::ranges::fill(state.registers, Quad{});
    state.interrupts_enabled = false;
    for (unsigned number = 3; const Quadword& argument : arguments)
        set_register(number++, argument);
    return true;
}

u32 Controlled::available(Box box) const {
    if (box == Box::inbound)
        return mailboxes().inbound.space();
    return box == Box::outbound ? mailboxes().outbound.count() : mailboxes().interrupt.count();
}

void Controlled::run_proxy(Dma dma) {
    if (dma::family(dma.command) == dma::Family::ordering)
        return;
    const bool starts = dma.command < dma::send_signal && (dma.command & start_bit);
    dma.command &= starts ? ~start_bit : ~0U;
    try {
        proxy_dma(dma);
        if (starts)
            start(next_pc_);
    } catch (const Error& error) {
        const std::lock_guard lock(mutex_);
        proxy_fault_ = {.dma_fault = classify(error.exit_status(), dma::family(dma.command) == dma::Family::single),
                        .explanation = fmt::format("SPE {}, in its proxy queue\n  {}.", number(), error.what())};
        proxy_faulted_ = true;
        wake();
    }
}

bool Controlled::drain_proxy_queue() {
    if (proxy_queue_.empty() || !proxy_queue_.drain([this](const Dma& dma) { run_proxy(dma); }))
        return false;
    if (proxy_queue_.take_query())
        has_answered_query();
    has_changed();
    return true;
}

bool Controlled::is_held() {
    if (held_ && hold_end_ == machine::never)
        hold_end_ = now() + (is_timed() ? virtual_hold : longest_hold);
    if (held_ && now() < hold_end_)
        return true;
    if (std::exchange(hold_end_, machine::never) != machine::never)
        held_ = false;
    return false;
}

void Controlled::release() {
    if (held_ && held_.exchange(false))
        wake();
}

Turn Controlled::take_turn(bool others_ready) {
    if (retired_)
        return {Turn::End::finished};
    const bool drained = drain_proxy_queue();
    if (!running())
        return {Turn::End::waiting, drained};
    if (proxy_faulted_.load() && proxy_faulted_.exchange(false)) {
        std::unique_lock lock(mutex_);
        Outcome fault = *proxy_fault_;
        lock.unlock();
        stop(std::move(fault));
    } else if (!should_run_) {
        stop({.status = core().pause == Pause::blocked ? status::waiting : 0});
    } else if (is_held()) {
        return {Turn::End::waiting, drained, hold_end_};
    } else if (Turn turn = run_turn(others_ready); turn.end != Turn::End::finished) {
        turn.progressed |= drained;
        return turn;
    } else {
        stop(explain_stop());
    }
    return {Turn::End::waiting};
}

Controlled::Outcome Controlled::explain_stop() {
    const Stop& last = last_stop();
    if (last.reason != Stop::Reason::faulted)
        return {.status = last.code << 16 | status::stopped,
                .explanation = last.code == 0 || last.code == breakpoint ? last.message : ""};
    Outcome outcome{.explanation = last.message};
    switch (last.exit_status - 128) {
    case SIGTRAP:
        outcome.status = status::halted;
        break;
    case SIGILL:
        outcome.status = core().pause == Pause::illegal ? status::invalid_instruction : status::invalid_channel;
        break;
    case SIGBUS:
    case SIGSEGV:
        outcome.dma_fault = classify(last.exit_status, dma::family(last_command()) != dma::Family::invalid);
        break;
    default:
        // The hardware has no such fault, so the program cannot be told.
        throw Error(last.message, last.exit_status);
    }
    return outcome;
}

void Controlled::stop(Outcome outcome) {
    {
        const std::lock_guard lock(mutex_);
        // A pause may be taken back until this moment.
        if (should_run_ && outcome.only_paused())
            return wake();
        should_run_ = false;
        hold_end_ = machine::never;
        next_pc_ = pc();
        outcome_ = std::move(outcome);
        status_ = outcome_.status;
    }
    has_stopped();
    has_changed();
}

std::string Controlled::describe_wait() const { return running() ? Element::describe_wait() : ""; }

std::optional<u32> Controlled::read_register(u32 offset) {
    switch (offset) {
    case area::multisource_sync:
        // Data reaches local store as soon as it is sent, so nothing is ever outstanding.
        return 0;
    case run_control:
        return should_run_;
    case status_register:
        return status_;
    case next_pc_register: {
        const std::lock_guard lock(mutex_);
        return running() ? 0 : next_pc_ | core().state.interrupts_enabled;
    }
    case signal1:
    case signal2:
        return mailboxes().signals[offset == signal2].peek();
    default:
        if (offset >= ProxyQueue::registers_end)
            return std::nullopt;
        const std::optional<u32> word = proxy_queue_.read(offset);
        if (!proxy_queue_.empty())
            wake();
        return word;
    }
}

bool Controlled::write_register(u32 offset, u32 word) {
    switch (offset) {
    case area::multisource_sync:
        return true;
    case run_control:
        held_ = (word & 1) && !running();
        word & 1 ? start(next_pc_) : pause();
        return true;
    case next_pc_register:
        set_next_pc(word);
        return true;
    default:
        if (offset >= ProxyQueue::registers_end || !proxy_queue_.write(offset, word))
            return false;
        if (proxy_queue_.take_query())
            has_answered_query();
        return true;
    }
}

void Controlled::read(u64 offset, std::span<u8> into) {
    if (offset >= store_size)
        being_polled();
    const bool is_word = offset >= store_size && into.size() == 4;
    if (const auto word = is_word ? read_register(static_cast<u32>(offset)) : std::nullopt)
        store_big32(into.data(), *word);
    else
        Element::read(offset, into);
    release();
}

void Controlled::write(u64 offset, std::span<const u8> from) {
    release();
    if (offset < store_size || from.size() % 4)
        return Element::write(offset, from);
    // Programs fill in the proxy command's parameters two at a time, and one DMA may carry several.
    for (u32 at = 0; at < from.size(); at += 4)
        if (!write_register(static_cast<u32>(offset) + at, load_big32(&from[at])))
            Element::write(offset + at, from.subspan(at, 4));
}

} // namespace cellar::spu
