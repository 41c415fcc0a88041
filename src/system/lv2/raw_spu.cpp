#include "system/lv2/raw_spu.h"

#include "system/linux/kernel.h"

namespace cellar::lv2 {
namespace {

enum ErrorBit : u8 { misaligned_dma = 1, invalid_dma = 2, spu_error = 4 };
enum EventBit : u8 { mailbox_written = 1, stopped = 2, halted = 4, tags_complete = 8, inbound_empty = 0x10 };

} // namespace

RawSpu::RawSpu(os::Process& process, unsigned ordinal) : Controlled(ordinal, process.chip), process_(process) {
    events.raise(inbound_empty);
}

void RawSpu::load_image(const Image& image) {
    require(!running() && (!image.program || replace_program(*image.program)), EBUSY);
    image.deploy(process_.memory, *this);
    set_next_pc(image.entry);
}

void RawSpu::acknowledge(Interrupts& interrupts, u64 bits) {
    interrupts.status &= ~bits;
    if (available(Box::interrupt))
        events.raise(mailbox_written);
}

/// A fault that no handler will hear of would leave the program waiting, with nothing to say why.
void RawSpu::has_stopped() {
    using DmaFault = Outcome::DmaFault;
    const Outcome why = outcome();
    if (why.only_paused())
        return;
    const bool is_stop = why.status & spu::status::stopped, is_halt = why.status & spu::status::halted;
    const u64 error = is_stop || is_halt                     ? 0
                      : why.dma_fault == DmaFault::none      ? spu_error
                      : why.dma_fault == DmaFault::alignment ? misaligned_dma
                                                             : invalid_dma;
    if (why.dma_fault == DmaFault::storage)
        throw Error(why.explanation, 128 + SIGSEGV);
    if (error && !(errors.mask & error))
        throw Error(why.explanation, 128 + (error == spu_error ? SIGILL : SIGBUS));
    if (!why.explanation.empty())
        process_.warn(why.explanation);
    error ? errors.raise(error) : events.raise(is_stop ? stopped : halted);
}

void RawSpu::being_polled() {
    if (!polled_)
        polled_ = true;
}

/// A register does not say who has read it, and a program has few threads.
void RawSpu::has_changed() {
    if (polled_ && polled_.exchange(false))
        for (const auto& thread : process_.kernel->threads.living())
            thread->wake();
}

void RawSpu::has_answered_query() { events.raise(tags_complete); }

void RawSpu::mailbox_used() {
    events.raise((available(Box::interrupt) ? mailbox_written : 0) | (mailboxes().inbound.count() ? 0 : inbound_empty));
    has_changed();
}

} // namespace cellar::lv2
