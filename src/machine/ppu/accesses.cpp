// What a PPU thread reaches other than by plain loads and stores, and what to say when it breaks a rule.
#include "machine/fault.h"
#include "machine/ppu/unit.h"
#include "machine/window.h"

namespace cellar::ppu {

bool Unit::attempt(auto access) noexcept {
    try {
        access();
        return true;
    } catch (const Error& error) {
        refusal_ = error;
        return false;
    }
}

bool Unit::read_device(u64 address, std::span<u8> into) noexcept {
    if (!attempt([&] { chip_.bus.memory.read(address, into); }))
        return false;
    std::pair<u64, u64> seen{address, 0};
    std::memcpy(&seen.second, into.data(), std::min(into.size(), sizeof seen.second));
    if (seen == std::exchange(polled_, seen)) {
        note_failed_poll();
        if (!probing_ && (gives_way_ || probes_.is_due(0)))
            core.pause = Pause::yield;
    }
    return true;
}

bool Unit::write_device(u64 address, std::span<const u8> from) noexcept {
    note_effect();
    return attempt([&] { chip_.bus.memory.write(address, from); });
}

bool Unit::reserve(u64 address, std::span<u8> into) noexcept {
    return attempt([&] { chip_.bus.reserve(reservation_, address, into); });
}

std::optional<bool> Unit::store_if_reserved(u64 address, std::span<const u8> from) noexcept {
    bool stored = false;
    if (!attempt([&] { stored = chip_.bus.write_if_reserved(reservation_, address, from); }))
        return std::nullopt;
    if (stored && !std::ranges::equal(from, std::span(reservation_.copy).first(from.size())))
        note_effect();
    return stored;
}

u64 Unit::time_base() noexcept {
    note_effect();
    return static_cast<u64>(static_cast<__int128>(now()) * time_base_rate / clock_rate);
}

Fault Unit::explain_pause() {
    switch (core.pause) {
    case Pause::privileged:
        return {SIGILL, ILL_PRVOPC, core.pc, "only the kernel may execute this instruction"};
    case Pause::trap:
        return {SIGTRAP, TRAP_BRKPT, core.pc,
                "trapped, as its condition holds. This is usually a failed check or a breakpoint"};
    case Pause::misaligned:
        return {SIGBUS, BUS_ADRALN, core.bad_address,
                fmt::format("address {:#x} is misaligned. An atomic variable must lie at a multiple of its size",
                            core.bad_address)};
    case Pause::bad_access:
        return explain_access();
    default:
        return {SIGILL, ILL_ILLOPC, core.pc,
                "the PPU has no such instruction. Look for a bad function pointer, or compile with -mcpu=cell"};
    }
}

Fault Unit::explain_access() {
    const machine::Window& window = chip_.bus.memory.open_window();
    const u64 address = core.bad_address;
    const u8 entry = window.entry(address);
    const std::optional<Error> refusal = std::exchange(refusal_, {});
    Fault fault{SIGSEGV, entry ? SEGV_ACCERR : SEGV_MAPERR, address,
                refusal ? refusal->what() : window.explain_failure(address, 1, core.bad_write)};
    const bool allowed = entry & (core.bad_write ? machine::page::writable : machine::page::readable);
    if (allowed || (refusal && refusal->exit_status() != 128 + SIGSEGV))
        fault.signal = SIGBUS, fault.code = BUS_ADRERR;
    const char* action = core.bad_write ? "write" : address == core.pc ? "fetch an instruction" : "read";
    fault.explanation = fmt::format("cannot {}: {}", action, fault.explanation);
    return fault;
}

} // namespace cellar::ppu
