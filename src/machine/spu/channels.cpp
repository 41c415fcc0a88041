// What each of an SPU's channels does.
#include "machine/fault.h"
#include "machine/spu/element.h"

namespace cellar::spu {
namespace {

enum Channel : u8 {
    event_status = 0,
    write_event_mask = 1,
    event_acknowledge = 2,
    signal1 = 3,
    signal2 = 4,
    write_decrementer = 7,
    read_decrementer = 8,
    multisource_sync = 9,
    read_event_mask = 11,
    read_tag_mask = 12,
    machine_status = 13,
    write_srr0 = 14,
    read_srr0 = 15,
    dma_command = 21,
    write_tag_mask = 22,
    tag_update = 23,
    tag_status = 24,
    stall_status = 25,
    stall_acknowledge = 26,
    atomic_status = 27,
    outbound_mailbox = 28,
    inbound_mailbox = 29,
    interrupt_mailbox = 30,
    bookmark = 69,
    performance_event = 70,
};

/// One bit for each of the first 32 channels.
constexpr u32 readable_channels = 0x2b00b919;
constexpr u32 writable_channels = 0x54ff4286;

/// The others only answer what the SPU has done itself, so a loop that reads them may still be idle.
constexpr u32 outside_news =
    1 << event_status | 1 << signal1 | 1 << signal2 | 1 << read_decrementer | 1 << stall_status | 1 << inbound_mailbox;

bool among(u32 channels, u32 channel) { return channel < 32 && (channels >> channel & 1); }

[[noreturn]] void invalid_access(u32 channel, const char* access) {
    if (among(readable_channels | writable_channels, channel))
        machine::fault(SIGILL, "channel {} cannot be {}. Check the number, and whether rdch or wrch was meant", channel,
                       access);
    machine::fault(SIGILL, "there is no channel {}. Check the number", channel);
}

} // namespace

/// Offers an access to the hook, then to `own`, which returns whether the channel was ready.
template <class Hook, class Own>
void Element::access(u32 channel, const Hook& hook, u32& value, Own own) {
    try {
        const Hooked answer = hook && hooks_.channels[channel] ? call_outside(hook, channel, value) : Hooked::pass;
        if (mfc_.timed)
            mfc_.advance(core_.clock);
        if (answer == Hooked::wait || !own(answer == Hooked::done)) {
            core_.pause = Pause::blocked;
            blocked_channel_ = channel;
            blocked_by_hook_ = answer == Hooked::wait;
        }
    } catch (const Error& error) {
        fault_ = error;
        core_.pause = Pause::fault;
    }
}

u32 Element::read_channel(u32 channel) {
    u32 value = 0;
    access(channel, hooks_.read_channel, value, [&](bool hooked) {
        const std::optional<u32> word = hooked ? value : read_own(channel);
        if (word && (hooked || among(outside_news, channel)))
            note_effect();
        value = word.value_or(0);
        return word.has_value();
    });
    return value;
}

void Element::write_channel(u32 channel, u32 value) {
    access(channel, hooks_.write_channel, value, [&](bool hooked) {
        if (!hooked && !write_own(channel, value))
            return false;
        if (hooked || channel < first_latch || channel > tag_update)
            note_effect();
        return true;
    });
}

u32 Element::count_channel(u32 channel) {
    u32 count = 0;
    access(channel, hooks_.count_channel, count, [&](bool hooked) {
        if (!hooked)
            count = count_own(channel);
        if (count == 0)
            note_failed_poll();
        return true;
    });
    return count;
}

void Element::note_failed_poll() {
    if (++failed_polls_ >= poll_patience_ && !probing_)
        core_.pause = Pause::polling;
}

bool Element::note_mailbox(bool used) {
    if (used)
        mailbox_used();
    return used;
}

bool Element::event_waits() {
    polls_events_ = true;
    if (decrementer_.expiry() != machine::never && decrementer_.expiry() <= now()) {
        decrementer_.expire();
        events_.raise(event::decrementer);
    }
    if (events_.mask() & event::reservation_lost)
        chip_.bus.verify(reservation_);
    return events_.waiting();
}

std::optional<u32> Element::read_own(u32 channel) {
    switch (channel) {
    case event_status:
        return event_waits() ? std::optional(events_.read_status()) : std::nullopt;
    case signal1:
    case signal2:
        return mailboxes_.signals[channel - signal1].pop();
    case read_decrementer:
        return decrementer_.read(now());
    case read_event_mask:
        return events_.mask();
    case read_tag_mask:
        return core_.state.latches[write_tag_mask - first_latch];
    case machine_status:
        return core_.state.interrupts_enabled;
    case read_srr0:
        return core_.state.srr0;
    case tag_status:
        return std::exchange(mfc_.tag_status, std::nullopt);
    case stall_status:
        return mfc_.stall_status ? std::optional(std::exchange(mfc_.stall_status, 0)) : std::nullopt;
    case atomic_status:
        if (atomic_status_)
            advance_clock(atomic_done_at_);
        return std::exchange(atomic_status_, std::nullopt);
    case inbound_mailbox: {
        const std::optional<u32> word = mailboxes_.inbound.pop();
        note_mailbox(word.has_value());
        return word;
    }
    default:
        invalid_access(channel, "read");
    }
}

bool Element::write_own(u32 channel, u32 value) {
    switch (channel) {
    case write_event_mask:
        event_waits();
        events_.set_mask(value);
        break;
    case event_acknowledge:
        event_waits();
        events_.acknowledge(value);
        // Acknowledging the decrementer's event while it is disabled is how a program stops the count.
        if (value & event::decrementer & ~events_.mask())
            decrementer_.stop(now());
        break;
    case write_decrementer:
        event_waits();
        decrementer_.write(value, now());
        break;
    case multisource_sync:
        // Data reaches local store as soon as it is sent, so nothing is ever outstanding.
        events_.raise(event::multisource_sync);
        break;
    case write_srr0:
        core_.state.srr0 = value & pc_mask;
        break;
    case dma_command:
        if (mfc_.space() == 0)
            return false;
        issue(value & 0xffff);
        break;
    case tag_update:
        mfc_.request_tag_status(value);
        break;
    case stall_acknowledge:
        mfc_.acknowledge_stall(value % 32, core_.clock);
        break;
    case outbound_mailbox:
        return note_mailbox(mailboxes_.outbound.push(value));
    case interrupt_mailbox:
        return note_mailbox(mailboxes_.interrupt.push(value));
    case bookmark:
    case performance_event:
        break;
    default:
        if (!is_latch(channel))
            invalid_access(channel, "written");
        core_.state.latches[channel - first_latch] = value;
    }
    return true;
}

u32 Element::count_own(u32 channel) {
    switch (channel) {
    case event_status:
        return event_waits();
    case signal1:
    case signal2:
        return mailboxes_.signals[channel - signal1].count();
    case dma_command:
        return mfc_.space();
    case tag_status:
        return mfc_.tag_status.has_value();
    case stall_status:
        return mfc_.stall_status != 0;
    case atomic_status:
        return atomic_status_ && atomic_done_at_ <= core_.clock;
    case outbound_mailbox:
        return mailboxes_.outbound.space();
    case inbound_mailbox:
        return mailboxes_.inbound.count();
    case interrupt_mailbox:
        return mailboxes_.interrupt.space();
    default:
        return among(readable_channels | writable_channels, channel);
    }
}

std::string Element::explain_block() const {
    if (blocked_by_hook_)
        return fmt::format("waits for the hook on channel {}", blocked_channel_);
    const u32 stalled = mfc_.stalled_tags();
    switch (blocked_channel_) {
    case event_status:
        return fmt::format("waits for an event, with the mask {:#x}. Enable an event that will happen", events_.mask());
    case signal1:
    case signal2:
        return fmt::format("waits for signal {}. Something must send one", blocked_channel_ - signal1 + 1);
    case tag_status:
        if (!mfc_.tag_status_requested())
            return "waits for a tag status that it has not asked for. Write to channel 23 (MFC_WrTagUpdate) first";
        if (!stalled)
            return fmt::format("waits for any DMA tag in the mask {:#x}. Write a mask to channel 22 (MFC_WrTagMask)",
                               core_.state.latches[write_tag_mask - first_latch]);
        [[fallthrough]];
    case dma_command:
        return fmt::format("waits behind a stalled DMA list, with the tag mask {:#x}. Acknowledge the stall first",
                           stalled);
    case stall_status:
        return "waits for a DMA list to stall. Set the stall bit of an element other than the last";
    case atomic_status:
        return "waits for the status of an atomic command. Issue getllar, putllc or putlluc first";
    case inbound_mailbox:
        return fmt::format("waits for a word in its empty inbound mailbox. {}", how_to_send());
    default:
        return "waits for room in its full outbound mailbox. Something must read it";
    }
}

} // namespace cellar::spu
