#include "system/lv2/spu_thread.h"

#include "machine/fault.h"
#include "system/lv2/group.h"
#include "system/lv2/requests.h"

#include <cellar/machine.h>

namespace cellar::lv2 {
namespace {

using machine::Turn;

/// In instructions.
constexpr u64 first_turn_length = 20'000;
constexpr u64 user_event_source = 0xffffffff53505501;

/// The top two bits of a word in the interrupt mailbox. Six bits of port and 24 of data follow.
enum Request : u8 { send_event, throw_event, set_flag, set_flag_quietly };

} // namespace

SpuThread::SpuThread(Kernel& kernel, Group& owner, u32 given_id, unsigned number, unsigned ordinal, Image image)
    : Element(ordinal, kernel.process.chip), group(owner), id(given_id), window_number(number), kernel_(kernel),
      image_(std::move(image)) {
    if (image_.program)
        place(*image_.program);
}

void SpuThread::prepare() {
    constexpr u32 first_stack_pointer = 0x3fff0;
    image_.deploy(kernel_.process.memory, *this);
    if (!image_.program)
        core().reads_flags = spu::reads_flags(local_store().data(), local_store_size);
    clear_context();
    set_pc(image_.entry & spu::pc_mask);
    core().state.interrupts_enabled = image_.entry & 1;
    set_register(1, {first_stack_pointer});
    for (unsigned number = 3; const u64 argument : arguments)
        set_register(number++, {static_cast<u32>(argument >> 32), static_cast<u32>(argument)});
    if (decrementer_runs)
        set_decrementer(~static_cast<u32>(static_cast<__int128>(now()) * ppu::time_base_rate / ppu::clock_rate));
    alive_ = true;
}

void SpuThread::conclude() {
    alive_ = false;
    if (awaited_)
        std::erase(std::exchange(awaited_, {})->receivers, static_cast<Receiver*>(this));
    while (mailboxes().inbound.pop()) {
    }
}

void SpuThread::send_word(u32 word) {
    mailboxes().inbound.force(word);
    wake();
}

void SpuThread::retire() {
    retired_ = true;
    wake();
}

/// Brings `working_` into line with what the group wants, and returns it.
bool SpuThread::take_up_work() {
    if (working_ && group.may_run())
        return true;
    const std::lock_guard lock(kernel_.mutex);
    if (const bool should = alive_ && group.may_run(); should != working_)
        group.count_worker(working_ = should);
    return working_;
}

Turn SpuThread::take_turn(bool others_ready) {
    if (retired_)
        return {Turn::End::finished};
    if (!take_up_work())
        return {Turn::End::waiting};
    const u32 unbegun = group.unbegun(), own_bit = 1U << (id >> 24);
    if (unbegun && !(unbegun & own_bit))
        return {Turn::End::waiting, false};
    const Turn turn = run_turn(others_ready, unbegun ? first_turn_length : machine::turn_length);
    if (!unbegun && turn.end != Turn::End::finished)
        return turn;

    const std::lock_guard lock(kernel_.mutex);
    group.note_begun(own_bit);
    if (turn.end != Turn::End::finished)
        return turn;
    if (const std::optional<Error> fault = serve_stop())
        group.note_fault(*this, *fault);
    if (alive_ && group.may_run())
        return {};
    group.count_worker(working_ = false);
    return {Turn::End::waiting};
}

void SpuThread::finish(u32 status) {
    exit_status = status;
    alive_ = false;
    group.note_exit();
}

std::optional<Error> SpuThread::serve_stop() {
    const Stop& stop = last_stop();
    if (stop.reason == Stop::Reason::faulted ||
        (stop.reason == Stop::Reason::signalled && stop.exit_status != refused_status))
        return Error(stop.message, stop.exit_status);
    try {
        serve_code(stop);
        return std::nullopt;
    } catch (const Error& error) {
        return Error(fmt::format("{}\n  {}.", where((pc() - 4) & spu::pc_mask), error.what()), error.exit_status());
    }
}

void SpuThread::serve_code(const Stop& stop) {
    if (stop.reason == Stop::Reason::exited) {
        kernel_.process.warn("an SPU thread has returned from main or called exit, which is an exception on a console. "
                             "End it with spu_thread_exit");
        return finish(stop.exit_status);
    }
    switch (stop.code) {
    case yield:
        return;
    case thread_exit:
        return finish(take_operand(*this, "stop 0x102 exits with the status"));
    case group_exit:
        return group.end(Group::group_exit, take_operand(*this, "stop 0x101 exits with the status"));
    case receive_event:
    case try_receive_event:
        return ask_for_event(stop.code == receive_event);
    default:
        machine::fault(SIGILL, "lv2 has no such stop code. {}",
                       stop.code >> 8 == 0x21 ? "An SPU thread cannot use the C library's input and output; print with "
                                                "spu_printf"
                                              : "End a thread with spu_thread_exit");
    }
}

void SpuThread::ask_for_event(bool waits) {
    const auto found = queues.find(take_operand(*this, "lv2 looks for the queue's number"));
    if (mailboxes().inbound.count())
        return answer({EBUSY});
    if (found == queues.end() || !found->second->id || (waits && !group.has_context()))
        return answer({EINVAL});
    if (const std::optional<Event> event = found->second->take())
        return receive(ok, *event);
    if (!waits)
        return answer({EBUSY});
    awaited_ = found->second;
    awaited_->receivers.push_back(this);
    group.count_receiver(true);
}

void SpuThread::receive(Status status, const Event& event) {
    answer(status);
    for (const u64 word : std::span(event.data).first(status.code ? 0 : event.data.size()))
        send_word(static_cast<u32>(word));
    if (std::exchange(awaited_, {}))
        group.count_receiver(false);
}

void SpuThread::mailbox_used() {
    if (const std::optional<u32> request = read_interrupt_mailbox()) {
        const std::lock_guard lock(kernel_.mutex);
        serve_request(*request);
    }
}

void SpuThread::serve_request(u32 request) {
    const u32 operand = take_operand(*this, "a word in the interrupt mailbox is a request to lv2, with an operand");
    const u32 kind = request >> 30, port = request >> 24 & 63, data = request & 0xffffff;
    const bool wants_answer = kind == send_event || kind == set_flag;
    if (wants_answer && mailboxes().inbound.count())
        return answer({EBUSY});
    Status status = ok;
    if (kind == set_flag || kind == set_flag_quietly) {
        try {
            kernel_.objects.find<EventFlag>(operand)->set(u64{1} << data % 64);
        } catch (const Failure& failure) {
            status = failure;
        }
    } else if (request == printf_request && prints) {
        return print(operand);
    } else {
        status = ports[port].send({user_event_source, {id, u64{port} << 32 | data, operand}});
    }
    if (request == printf_request && status.code == ENOTCONN)
        kernel_.process.warn("spu_printf prints nothing, as its thread is not attached. Call sysSpuPrintfInitialize "
                             "and sysSpuPrintfAttachGroup before the group starts");
    if (wants_answer)
        answer(status);
}

void SpuThread::print(u32 address) {
    system::OpenFile output(stdout, nullptr);
    for (const u32 word : serve_printf(*this, address, output))
        send_word(word);
    std::fflush(stdout);
}

u64 SpuThread::translate(const Dma& dma) const {
    if (dma.address - window_start >= ppu::window_size - window_start || dma.size == 0)
        return dma.address;
    const u32 number = (dma.address - window_start) / window_size, offset = dma.address % window_size;
    if (!group.has_number(number))
        machine::fault(SIGSEGV,
                       "this is the window of thread number {}, and the group has none. Check the number "
                       "that sysSpuThreadInitialize was given",
                       number);
    const bool is_signal = dma.size == 4 && (offset == spe_window::signal1 || offset == spe_window::signal2);
    if (offset + dma.size > local_store_size && !(is_signal && !spu::dma::is_get(dma.command)))
        machine::fault(SIGSEGV,
                       "a thread's window has nothing at offset {:#x} for that. Use its local store, or "
                       "write 4 bytes to a signal register at {:#x} or {:#x}",
                       offset, +spe_window::signal1, +spe_window::signal2);
    return group.window_of(number) + offset;
}

std::string SpuThread::describe_wait() const {
    if (awaited_)
        return fmt::format("{}\n  waits, with its whole group, for an event in the queue {:#x}{}.",
                           where((pc() - 4) & spu::pc_mask), awaited_->id, awaited_->name);
    return working_ ? Element::describe_wait() : "";
}

} // namespace cellar::lv2
