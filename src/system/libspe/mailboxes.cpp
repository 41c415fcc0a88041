// Mailboxes and signals, from the PPE's end.
#include "system/libspe/calls.h"

namespace cellar::libspe {
namespace {

using Box = Context::Box;

/// Moves one word if it can.
bool move_word(const Thread& thread, Context& context, Box box, u64 address) {
    if (context.available(box) == 0)
        return false;
    if (box == Box::inbound)
        return context.write_inbound_mailbox(thread.memory.load<u32>(address));
    const std::optional<u32> word =
        box == Box::outbound ? context.read_outbound_mailbox() : context.read_interrupt_mailbox();
    if (word)
        thread.memory.store(address, *word);
    return word.has_value();
}

/// A thread that goes on polling will be parked, and must then hear of a change.
void note_failed_poll(Thread& thread, Context& context) {
    context.add_watcher(thread);
    context.being_polled();
    thread.note_failed_poll();
}

} // namespace

i64 move_words(const Call& call, Box box, u32 behaviour) {
    Thread& thread = call.thread;
    const std::shared_ptr<Context> context = call.context();
    const u64 words = call.required(1);
    if (call.integer(2) < 0 || behaviour < SPE_MBOX_ALL_BLOCKING || behaviour > SPE_MBOX_ANY_NONBLOCKING)
        throw Failure{EINVAL};
    const u32 count = call.word(2);
    const u32 needed =
        behaviour == SPE_MBOX_ALL_BLOCKING ? count : std::min<u32>(count, behaviour == SPE_MBOX_ANY_BLOCKING);
    u64& moved = thread.progress;
    const auto move = [&] {
        for (; moved < count && move_word(thread, *context, box, words + 4 * moved); ++moved)
            context->last_status[static_cast<unsigned>(box)].store(-1, std::memory_order_relaxed);
        return moved >= needed;
    };

    if (!move()) {
        context->changes.add(thread);
        if (!move())
            return call.wait_for(
                *context,
                box == Box::inbound ? "to read its full inbound mailbox" : "to write its outbound interrupt mailbox",
                // Words that have moved must not move again, so a signal ends the call with their count.
                {.interrupted = [&moved] { return moved ? std::optional<i64>(moved) : std::nullopt; }});
    }
    if (moved == 0)
        note_failed_poll(thread, *context);
    return static_cast<i64>(moved);
}

i64 mailbox_status(const Call& call, Box box) {
    const std::shared_ptr<Context> context = call.context();
    const auto status = static_cast<i32>(context->available(box));
    std::atomic<i32>& last = context->last_status[static_cast<unsigned>(box)];
    if (last.load(std::memory_order_relaxed) == status)
        note_failed_poll(call.thread, *context);
    else
        last.store(status, std::memory_order_relaxed);
    return status;
}

i64 write_signal(const Call& call) {
    const std::shared_ptr<Context> context = call.context();
    if (call.word(1) != SPE_SIG_NOTIFY_REG_1 && call.word(1) != SPE_SIG_NOTIFY_REG_2)
        throw Failure{EINVAL};
    context->write_signal(call.word(1), call.word(2));
    return 0;
}

} // namespace cellar::libspe
