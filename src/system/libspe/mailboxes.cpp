// Mailboxes and signals, from the PPE's end.
#include "system/libspe/calls.h"

namespace cellar::libspe {
namespace {

using Box = Context::Box;

constexpr i64 rest_in_crowd = ppu::clock_rate / 1000;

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

i64 wait_in_line(const Call& call, const std::shared_ptr<Context>& context, Box box, i64 deadline) {
    // Words that have moved must not move again, so a signal ends the call with their count. A poll cannot fail.
    const auto interrupted = [&thread = call.thread, context, box, deadline] {
        context->lines[static_cast<unsigned>(box)].leave(thread);
        return thread.progress || deadline != machine::never ? std::optional<i64>(thread.progress) : std::nullopt;
    };
    const char* what =
        box == Box::inbound ? "to read its full inbound mailbox" : "to write its outbound interrupt mailbox";
    return call.wait_for(*context, what, {.deadline = deadline, .interrupted = interrupted});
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

    Line& line = context->lines[static_cast<unsigned>(box)];
    i64 deadline = machine::never;
    bool joined = thread.retrying(), done = false;
    try {
        done = move();
        // A crowd that polls would leave the SPE hardly a turn, so its members rest as if the kernel had chosen others.
        if (done && count && !moved && (joined || context->add_watcher(thread))) {
            deadline = thread.deadline_after(rest_in_crowd);
            done = thread.now() >= deadline;
        }
        joined |= !done;
        if (!done && line.join(thread)) {
            context->changes.add(thread);
            done = move() && moved;
        }
    } catch (const Failure&) {
        line.leave(thread);
        throw;
    }
    if (!done)
        return wait_in_line(call, context, box, deadline);
    if (joined)
        line.leave(thread);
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
