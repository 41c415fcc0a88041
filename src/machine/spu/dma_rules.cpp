#include "machine/spu/dma_rules.h"

#include "machine/fault.h"

namespace cellar::spu::dma {

using machine::fault;

namespace {

constexpr Family classify(u32 opcode) {
    switch (opcode) {
    case putlluc:
    case putllc:
    case getllar:
        return Family::atomic;
    case putqlluc:
        return Family::queued_atomic;
    case barrier:
    case eieio:
    case sync:
        return Family::ordering;
    case 0x80: // touch
    case 0x81: // touch for store
    case zero_range:
    case 0x8d: // store
    case 0x8f: // flush
        return Family::cache;
    default:
        break;
    }
    constexpr u32 put_with_result_hint = 0x30;
    const u32 base = opcode & ~(barrier_bit | fence_bit | list_bit);
    if ((opcode & barrier_bit) && (opcode & fence_bit))
        return Family::invalid;
    if (base == put || base == put_with_result_hint || base == get)
        return opcode & list_bit ? Family::list : Family::single;
    return base == send_signal && !(opcode & list_bit) ? Family::single : Family::invalid;
}

} // namespace

constinit const std::array<Family, 256> families = [] {
    std::array<Family, 256> table{};
    for (u32 opcode = 0; opcode < table.size(); ++opcode)
        table[opcode] = classify(opcode);
    return table;
}();

bool holds_back_tag(u32 opcode) {
    return family(opcode) == Family::ordering || (family(opcode) != Family::cache && (opcode & barrier_bit));
}

bool waits_for_tag(u32 opcode) {
    return holds_back_tag(opcode) || opcode == putqlluc || (family(opcode) != Family::cache && (opcode & fence_bit));
}

std::string describe(const Dma& dma) {
    if (family(dma.command) == Family::cache)
        return fmt::format("cache command {:#x} for {} bytes at {:#x}", dma.command, dma.size, dma.address);
    if (is_get(dma.command))
        return fmt::format("DMA get of {} bytes from {:#x} to local store {:#x}", dma.size, dma.address,
                           dma.local_address);
    return fmt::format("DMA put of {} bytes from local store {:#x} to {:#x}", dma.size, dma.local_address, dma.address);
}

void check_transfer(const Dma& dma) {
    if (dma.size > largest)
        fault(SIGBUS, "{}: a transfer holds at most 16384 bytes. Split it, or use a DMA list", describe(dma));
    if (dma.size % 16 && (dma.size > 8 || !std::has_single_bit(dma.size)))
        fault(SIGBUS, "{}: the size must be 1, 2, 4, 8 or a multiple of 16. Pad the data", describe(dma));
    if (dma.size == 0)
        return;
    if (const u32 alignment = std::min(dma.size, 16U); (dma.local_address | dma.address) % alignment)
        fault(SIGBUS,
              "{}: both addresses must be aligned to {} bytes. Declare both buffers __attribute__((aligned(16)))",
              describe(dma), alignment);
    if ((dma.local_address ^ dma.address) % 16)
        fault(SIGBUS, "{}: the low four bits of both addresses must match. Align both variables to 16 bytes",
              describe(dma));
}

void check_command(const Dma& dma) {
    switch (family(dma.command)) {
    case Family::invalid:
        fault(SIGBUS, "{:#x} is not a DMA command. Write an opcode such as 0x40 (get) or 0x20 (put) to the channel",
              dma.command);
    case Family::single:
        if (dma.command >= send_signal && dma.size != 4)
            fault(SIGBUS, "{}: a signal is 4 bytes. Set the size to 4", describe(dma));
        check_transfer(dma);
        break;
    case Family::list:
        if (dma.size > largest || (dma.size | dma.address) % list_element_size)
            fault(
                SIGBUS,
                "DMA list of {} bytes at local store {:#x}: a list is at most 2048 elements of 8 bytes, aligned to 8. "
                "Give its size in bytes, and split a longer one",
                dma.size, static_cast<u32>(dma.address));
        break;
    case Family::cache:
        if (dma.size > largest)
            fault(SIGBUS, "cache command for {} bytes: it covers at most 16384. Split it", dma.size);
        break;
    default:
        break;
    }
}

} // namespace cellar::spu::dma
