// An SPU that a program drives through its registers, and whose interrupts wake a thread of the program's.
#pragma once

#include "machine/spu/controlled.h"
#include "system/lv2/images.h"

namespace cellar::lv2 {

/// One class of an SPU's interrupts. Any thread may raise one.
struct Interrupts {
    std::atomic<u64> status = 0;
    std::atomic<u64> mask = 0;
    os::Waiters waiters;
    /// The id of its tag. The kernel's mutex guards this.
    u32 tag = 0;

    void raise(u64 bits) {
        status |= bits;
        if (is_pending())
            waiters.wake();
    }
    bool is_pending() const { return status & mask; }
};

class RawSpu final : public spu::Controlled {
public:
    static constexpr u32 first_window = 0xe0000000, window_size = 0x100000;

    RawSpu(os::Process& process, unsigned ordinal);

    /// Classes 0 and 2.
    Interrupts errors, events;
    u32 signal_modes = 0;

    /// Throws Failure.
    void load_image(const Image& image);
    /// A cause that still holds raises its bit again.
    void acknowledge(Interrupts& interrupts, u64 bits);

private:
    void has_stopped() override;
    void being_polled() override;
    void has_changed() override;
    void has_answered_query() override;
    void mailbox_used() override;
    const char* how_to_send() const override { return "Something must write one to SPU_In_MBox"; }

    os::Process& process_;
    std::atomic<bool> polled_ = false;
};

} // namespace cellar::lv2
