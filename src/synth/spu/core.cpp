#include "synth/spu/core.h"

#include "machine/chip.h"
#include "synth/spu/backend.h"

#include <cellar/machine.h>

namespace cellar::synth::spu {
namespace {

constexpr u32 window_spacing = std::bit_ceil(spe_window::size);
/// For a call: where the `stop` that it returns to lies, and the least stack that it is left.
constexpr u32 return_address = local_store_size - 16, least_stack = 1024;
constexpr u32 line_size = 128;
/// In instructions.
constexpr u64 little_profile = 1000;

std::size_t index_of(Mailbox box) { return static_cast<std::size_t>(box); }

} // namespace

void SpeCore::take_job(const Job& job) {
    console_.reset();
    locals_.clear();
    function_ = job.function;
    awaited_ = 0;
    set_hooks({});
    for (const unsigned number : {1, 2})
        set_signal_or_mode(number, false);
    for (std::deque<u32>& queue : queues_)
        queue.clear();
    // The profile of another program would mislead the JIT, but clearing one that holds little is not worth its cost.
    const Program& program = job.image ? job.image->program() : *job.program;
    profiled_ += instructions();
    const bool keep = profiled_ < little_profile || program.image().data() == latest_->image().data();
    profiled_ *= keep;
    reload(latest_.emplace(program), keep);

    if (job.image) {
        const Backend& backend = job.image->backend;
        set_register(backend.rank.number, bits_of(i64{job.rank}, Type::f32));
        set_register(backend.others.number, bits_of(i64{job.ranks - 1}, Type::f32));
        for (u32 n = 0; n < job.arguments.size(); ++n)
            set_register(r.first_parameter + n, bits_of(job.arguments[n], Type::f32));
    } else {
        console_.emplace(*this, ConsoleOptions{.mailboxes = false});
        if (job.overlays) {
            std::array<u8, sizeof(u64)> address{};
            store_big32(&address[sizeof(u32)], job.overlays->address());
            write_local_store(*job.program->symbol("_EAR_"), address);
        }
        if (!job.function.empty())
            call(job);
        for (u32 n = 0; n < job.arguments.size() && job.function.empty(); ++n) {
            const Argument& argument = job.arguments[n];
            Quadword bits{};
            if (const i64* number = std::get_if<i64>(&argument))
                bits = {static_cast<u32>(*number >> 32), static_cast<u32>(*number)};
            else if (bits = bits_of(argument, Type::f64); std::holds_alternative<std::shared_ptr<Buffer>>(argument))
                bits = {0, bits[0]};
            set_register(r.first_parameter + n, bits);
        }
    }
    for (const u32 word : job.mailbox)
        send(word);
}

/// From the top of local store down: the `stop`, the buffers, and the stack.
void SpeCore::call(const Job& job) {
    const std::optional<u32> entry = job.program->symbol(job.function);
    if (!entry)
        refuse("{} has no function '{}'. Check the name, and that it is not static or C++", job.program->name(),
               job.function);
    u32 end = 0;
    for (const Program::Segment& segment : job.program->segments())
        end = std::max(end, segment.address + segment.size);
    u32 top = return_address;
    for (u32 n = 0; n < job.arguments.size(); ++n) {
        const auto* buffer = std::get_if<std::shared_ptr<Buffer>>(&job.arguments[n]);
        if (!buffer) {
            set_register(r.first_parameter + n, bits_of(job.arguments[n], Type::f32));
            continue;
        }
        auto local = std::ranges::find(locals_, buffer->get(), &decltype(locals_)::value_type::first);
        if (local == locals_.end()) {
            const std::span<const u8> bytes = (*buffer)->bytes();
            if (bytes.size() + end + least_stack + line_size > top)
                refuse("argument {} of {}, of {} bytes, does not fit in local store. Pass its address, and use DMA",
                       n + 1, job.function, bytes.size());
            top = (top - bytes.size()) & -line_size;
            write_local_store(top, bytes);
            local = locals_.emplace(local, buffer->get(), top);
        }
        set_register(r.first_parameter + n, {local->second});
    }
    std::array<u8, instruction_size> word{};
    store_big32(word.data(), stop(exit_code).item.word);
    write_local_store(return_address, word);
    // The second word of the stack pointer is the room below it.
    const u32 stack = top - 48;
    set_register(0, {return_address});
    set_register(1, {stack, stack - end});
    set_pc(*entry);
}

machine::Turn SpeCore::advance(bool others_ready) {
    const machine::Turn turn = run_turn(others_ready);
    if (turn.end == machine::Turn::End::finished)
        conclude();
    return turn;
}

void SpeCore::conclude() {
    if (console_)
        console_->flush();
    const Stop& ending = last_stop();
    if (ending.reason == Stop::Reason::faulted ||
        (ending.reason == Stop::Reason::signalled && ending.exit_status != refused_status))
        throw Error(ending.message, ending.exit_status);
    if (!function_.empty() && (ending.code != exit_code || pc() != return_address + instruction_size)) {
        if (ending.reason == Stop::Reason::exited)
            machine::fault(SIGABRT, "{} did not return: it ended the program with status {}, by exit, abort or assert",
                           function_, ending.exit_status);
        machine::fault(SIGTRAP, "{} did not return. It may have overrun an array or the stack.\n{}", function_,
                       ending.message);
    }
    for (const auto& [buffer, address] : locals_)
        read_local_store(address, buffer->bytes());
}

void SpeCore::tend_mailboxes() {
    for (std::deque<u32>& words = queues_[index_of(Mailbox::inbound)];
         !words.empty() && write_inbound_mailbox(words.front());)
        words.pop_front();
    if (!awaited_)
        return;
    if (const std::optional<u32> word = read_outbound_mailbox())
        queues_[index_of(Mailbox::outbound)].push_back(*word);
    if (const std::optional<u32> word = read_interrupt_mailbox())
        queues_[index_of(Mailbox::interrupt)].push_back(*word);
}

void SpeCore::mailbox_used() {
    {
        const std::lock_guard lock(mutex_);
        tend_mailboxes();
    }
    if (supervisor)
        supervisor->notify();
}

void SpeCore::set_awaited(bool awaited) {
    const std::lock_guard lock(mutex_);
    awaited_ += awaited ? 1 : -1;
    tend_mailboxes();
}

void SpeCore::send(u32 word) {
    const std::lock_guard lock(mutex_);
    queues_[index_of(Mailbox::inbound)].push_back(word);
    tend_mailboxes();
}

std::optional<u32> SpeCore::receive(Mailbox box) {
    const std::lock_guard lock(mutex_);
    std::deque<u32>& kept = queues_[index_of(box)];
    if (kept.empty())
        return box == Mailbox::outbound ? read_outbound_mailbox() : read_interrupt_mailbox();
    const u32 word = kept.front();
    kept.pop_front();
    return word;
}

unsigned SpeCore::available(Mailbox box) {
    const std::lock_guard lock(mutex_);
    if (box == Mailbox::inbound)
        return mailboxes().inbound.space();
    return queues_[index_of(box)].size() +
           (box == Mailbox::outbound ? mailboxes().outbound : mailboxes().interrupt).count();
}

u32 SpeCore::address() {
    const u64 address = cellar::ppu::device_base + u64{number()} * window_spacing;
    if (address >= cellar::ppu::window_size)
        refuse("main memory has no room for the window of SPE {}. Let go of runs that have ended", number());
    std::call_once(mapped_, [&] { memory_.map(address, {.size = spe_window::size, .device = this}); });
    return address;
}

std::unique_ptr<Core> SpuBackend::make_core(machine::Chip& chip, Memory& /*memory*/, unsigned number) const {
    return std::make_unique<SpeCore>(number, chip);
}

} // namespace cellar::synth::spu
