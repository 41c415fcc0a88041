// The SPU's instructions, and helpers for its channels and DMA.
#pragma once

#include <cellar/synth/loops.h>

#pragma GCC visibility push(default)
namespace cellar::synth::spu {

const Target& target();

/// r0 starts as zero, r1 is the result, r3 to r10 are parameters, and `rank` and `ranks` read r2 and r11.
extern const Bank r;

// Each mnemonic, with an underscore after one that is a C++ keyword. Operands have the assembler's order and units.
#include <cellar/synth/spu_mnemonics.inc>

/// Disable and enable interrupts, prefetch, and synchronise channels.
inline constexpr Flag D{"D"}, E{"E"}, P{"P"}, C{"C"};

namespace channel {
inline constexpr unsigned signal1 = 3, signal2 = 4, write_decrementer = 7, read_decrementer = 8, local_address = 16,
                          address_high = 17, address = 18, size = 19, tag = 20, command = 21, tag_mask = 22,
                          tag_update = 23, tag_status = 24, outbound_mailbox = 28, inbound_mailbox = 29,
                          interrupt_mailbox = 30;
} // namespace channel

namespace command {
inline constexpr unsigned put = 0x20, get = 0x40;
/// To be added to those.
inline constexpr unsigned barrier = 1, fence = 2, list = 4;
} // namespace command

void write_channel(Stream& code, unsigned channel, const Value& value);
/// Starts one transfer. What is given as numbers is checked at once.
void dma(Stream& code, unsigned command, const Value& local, const Value& address, const Value& bytes,
         const Value& tag);
/// Waits for all transfers whose tags have a bit in the mask.
void wait_for_tags(Stream& code, const Value& mask);
/// Moves any number of bytes, rounded up to a multiple of 16, and waits for them.
void transfer(Stream& code, unsigned command, const Value& local, const Value& address, const Value& bytes,
              unsigned tag = 0);

/// Brings main memory through local store a block at a time, and gives the block's local address. The counter is its
/// address in main memory. Each such loop takes two tags, from 31 down.
class Blocks : public Loop {
public:
    /// `block` is a multiple of 16 bytes, up to 16384. `bytes` is rounded up to a multiple of 16.
    Blocks(Stream code, const Value& address, const Value& bytes, unsigned block);

    /// With two, the next block arrives while the body works.
    unsigned buffers = 2;
    /// Where they are. If empty, the loop reserves them.
    std::vector<std::uint32_t> places;
    bool loads = true;
    bool stores = false;

    /// While it is open: the bytes in this block, which are fewer in the last.
    const Variable& size() const;

private:
    void prepare() override;
    std::vector<Variable> fetch() override;
    void put_back() override;
    void finish() override;
    Value size_at(const Value& address) const;

    std::optional<Variable> local_, tag_, size_;
    Value end_ = 0, last_ = 0;
    /// Turns one buffer's address into the other's.
    std::uint32_t toggle_ = 0;
    unsigned first_tag_ = 0;
};

} // namespace cellar::synth::spu
#pragma GCC visibility pop
