// The six SPUs of a console, and who has them. The kernel's mutex guards this.
#pragma once

#include "system/lv2/group.h"
#include "system/lv2/raw_spu.h"

namespace cellar::lv2 {

class Spus {
public:
    static constexpr unsigned count = 6, most_raw = 5;

    explicit Spus(Kernel& kernel) : kernel_(kernel) {}

    /// How many are set aside as raw SPUs. Thread groups share the rest.
    unsigned raw_limit = 0;
    std::array<std::shared_ptr<RawSpu>, most_raw> raw;
    /// The files of images that are imported in place, by the addresses of their lists of segments.
    std::map<u32, Program> imported;
    /// Whether a Linux program has initialised spu_printf.
    bool printf_ready = false;

    /// Whether all groups and raw SPUs would have room, with that limit and perhaps one more group.
    bool fit(unsigned new_raw_limit, const Group* more = nullptr) const;
    /// These throw Failure.
    void add(const std::shared_ptr<Group>& group);
    SpuThread& find_thread(u32 id) const;
    void remove(Group& group);
    void remove_raw(unsigned number);

    /// Decides which groups run. One waits only for groups of higher priority, since a console lets equals take turns.
    void share_out();
    /// The lowest number that no SPU has in messages.
    unsigned free_ordinal() const;
    u64 instructions() const;

private:
    void sweep();

    Kernel& kernel_;
    /// A group's id holds its place here, and the count of those that have had that place before.
    struct Slot {
        std::shared_ptr<Group> group;
        u8 uses = 0;
    };
    std::vector<Slot> slots_;
    /// Destroyed, but perhaps still known to the scheduler.
    std::vector<std::shared_ptr<Group>> retired_groups_;
    std::vector<std::shared_ptr<RawSpu>> retired_raw_;
    u64 past_instructions_ = 0;
};

/// A bit for each signal register says whether it gathers what is written.
inline void set_signal_modes(Spe& spe, u32 modes) {
    spe.set_signal_or_mode(1, modes & 1);
    spe.set_signal_or_mode(2, modes & 2);
}

} // namespace cellar::lv2
