// An SPE from outside: its construction, the public interface, and its window in main memory.
#include "machine/spu/element.h"

#include "machine/fault.h"

#include <cellar/machine.h>

#include <algorithm>

namespace cellar::spu {

using machine::refuse;

namespace {

std::unique_ptr<Executor> make_executor(Core& core, machine::Chip& chip) {
    if (chip.options.cycles)
        return make_cycle_model(core, chip.options.fetch_costs);
    return chip.options.engine == Engine::jit ? make_jit(core, chip.library) : make_interpreter(core);
}

void check_register(unsigned number) {
    if (number >= register_count)
        refuse("there is no register {}: they are numbered 0 to 127", number);
}

void check_range(u32 address, std::size_t size) {
    if (address > store_size || size > store_size - address)
        refuse("{} bytes at {:#x} do not fit in local store, which ends at {:#x}", size, address, store_size);
}

[[noreturn]] void no_such_register(const char* access, u64 offset, std::size_t size) {
    machine::fault(
        SIGBUS,
        "an SPE's window has nothing to {} as {} bytes at offset {:#x}. Use its local store, or 4 bytes at a "
        "mailbox or signal register",
        access, size, offset);
}

} // namespace

Element::Element(unsigned number, machine::Chip& chip)
    : number_(number), chip_(chip), core_{.memory = store_.data(), .channels = this},
      executor_(make_executor(core_, chip_)),
      mfc_(*this, store_.data(), events_, core_.state.latches[22 - first_latch]) {
    mfc_.timed = chip_.options.cycles && chip_.options.dma_costs;
    reservation_.lost = [this] {
        events_.raise(event::reservation_lost);
        wake();
    };
    start_afresh();
}

Element::~Element() { chip_.bus.release(reservation_); }

void Element::refuse_if_started() const {
    if (started())
        refuse("SPE {} has been started: call Machine::wait before running, loading or restoring it", number_);
}

void Element::load(const Program& program, u64 id, u64 argp, u64 envp) {
    refuse_if_started();
    clear();
    place(program);
    unsigned number = 3;
    for (const u64 argument : {id, argp, envp})
        core_.state.registers[number++] = U64{0, argument};
}

void Element::place(const Program& program, bool keep_compiled) {
    core_.reads_flags = false;
    for (const Program::Segment& segment : program.segments()) {
        if (!segment.overlay) {
            u8* start = store_.data() + segment.address;
            std::fill(std::ranges::copy(segment.bytes, start).out, start + segment.size, 0);
        }
        core_.reads_flags |= segment.executable && reads_flags(segment.bytes.data(), segment.bytes.size());
    }
    core_.state.pc = program.entry() & pc_mask;
    program_ = program;
    start_afresh(keep_compiled);
}

Quadword Element::get_register(unsigned number) const {
    check_register(number);
    const Quad value = core_.state.registers[number];
    return {value[3], value[2], value[1], value[0]};
}

void Element::set_register(unsigned number, const Quadword& value) {
    check_register(number);
    core_.state.registers[number] = Quad{value[3], value[2], value[1], value[0]};
}

void Element::set_pc(u32 address) {
    if (address & ~pc_mask)
        refuse("{:#x} cannot hold an instruction: give a multiple of 4 below {:#x}", address, store_size);
    core_.state.pc = address;
}

void Element::set_hooks(Hooks hooks) {
    hooks_ = std::move(hooks);
    core_.latches_watched = false;
    for (u32 channel = 0; channel < hooks_.channels.size(); ++channel)
        core_.latches_watched |= hooks_.write_channel && hooks_.channels[channel] && is_latch(channel);
}

void Element::read_local_store(u32 address, std::span<u8> bytes) const {
    check_range(address, bytes.size());
    const std::shared_lock visit(core_.gate);
    if (!bytes.empty())
        std::memmove(bytes.data(), store_.data() + address, bytes.size());
}

void Element::fill_local_store(u32 address, std::span<const u8> bytes) {
    check_range(address, bytes.size());
    if (bytes.empty())
        return;
    const std::shared_lock visit(core_.gate);
    std::memmove(store_.data() + address, bytes.data(), bytes.size());
    full_fence();
    executor_->overwritten(address, static_cast<u32>(bytes.size()));
}

void Element::write_local_store(u32 address, std::span<const u8> bytes) {
    fill_local_store(address, bytes);
    wake();
}

bool Element::write_inbound_mailbox(u32 word) {
    const bool taken = mailboxes_.inbound.push(word);
    if (taken)
        wake();
    return taken;
}

std::optional<u32> Element::read_outbound_mailbox() {
    const std::optional<u32> word = mailboxes_.outbound.pop();
    if (word)
        wake();
    return word;
}

std::optional<u32> Element::read_interrupt_mailbox() {
    const std::optional<u32> word = mailboxes_.interrupt.pop();
    if (word)
        wake();
    return word;
}

SignalRegister& Element::signal(unsigned number) {
    if (number != 1 && number != 2)
        refuse("there is no signal register {}: use 1 or 2", number);
    return mailboxes_.signals[number - 1];
}

void Element::write_signal(unsigned number, u32 word) {
    signal(number).write(word);
    wake();
}

void Element::set_signal_or_mode(unsigned number, bool on) { signal(number).or_mode = on; }

void Element::read(u64 offset, std::span<u8> into) {
    if (offset + into.size() <= store_size) {
        read_local_store(static_cast<u32>(offset), into);
    } else if (into.size() == 4 && offset == spe_window::outbound_mailbox) {
        store_big32(into.data(), read_outbound_mailbox().value_or(0));
    } else if (into.size() == 4 && offset == spe_window::mailbox_status) {
        store_big32(into.data(),
                    mailboxes_.interrupt.count() << 16 | mailboxes_.inbound.space() << 8 | mailboxes_.outbound.count());
    } else {
        no_such_register("read", offset, into.size());
    }
}

void Element::write(u64 offset, std::span<const u8> from) {
    if (offset + from.size() <= store_size) {
        write_local_store(static_cast<u32>(offset), from);
    } else if (from.size() == 4 && offset == spe_window::inbound_mailbox) {
        mailboxes_.inbound.force(load_big32(from.data()));
        wake();
    } else if (from.size() == 4 && (offset == spe_window::signal1 || offset == spe_window::signal2)) {
        write_signal(offset == spe_window::signal1 ? 1 : 2, load_big32(from.data()));
    } else {
        no_such_register("write", offset, from.size());
    }
}

} // namespace cellar::spu
