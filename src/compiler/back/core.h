// What the passes in this folder need to know of a core. It issues in order, to two pipes, and its loads never fault.
#pragma once

#include "compiler/back/llvm.h"

namespace cellar::compiler {

struct Timing {
    /// An instruction for pipe 1 can share its cycle with one for pipe 0 just before it.
    int pipe = 0;
    int latency = 0;
    /// The cycles for which it has both pipes to itself.
    int hold = 0;
    /// How many cycles early a jump wants its address.
    int lead = 0;
};

class Core {
public:
    /// Nothing for what takes no time.
    virtual std::optional<Timing> timing(const MachineInstr& instruction) const = 0;
    /// The operands whose sum is the address of a load or store, or the result of anything else. None if it is no sum.
    virtual SmallVector<MachineOperand, 2> addends(const MachineInstr& instruction) const = 0;
    /// Whether an instruction may stop the core but has no other effect.
    virtual bool only_halts(const MachineInstr& instruction) const = 0;
    /// A copy that runs in the given pipe, and that register allocation leaves in place.
    virtual MachineInstr* make_move(MachineFunction& function, int pipe, Register to, Register from) const = 0;

    /// Memory is read and written in lines of this size.
    static constexpr int line_size = 16;
    /// How many values may be live at once, with some registers to spare.
    static constexpr int register_budget = 114;

protected:
    ~Core() = default;
};

/// Follows a run of instructions through the pipes, as if each pair were aligned.
class Clock {
public:
    explicit Clock(const Core& core) : core_(&core) {}

    /// Returns the cycle in which it issues.
    int issue(const MachineInstr& instruction);
    int ready(Register value) const { return ready_.lookup(value); }
    void set_ready(Register value, int cycle) { ready_[value] = cycle; }
    int operands_ready(const MachineInstr& instruction) const;
    /// The first cycle in which nothing has issued.
    int now() const { return next_; }
    /// Starts a block, forgetting what is long done.
    void restart();

private:
    const Core* core_;
    SmallDenseMap<Register, int, 16> ready_;
    int next_ = 0;
    bool pairable_ = false;
};

} // namespace cellar::compiler
