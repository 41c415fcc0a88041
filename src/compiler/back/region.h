// A stretch of one block whose instructions may be reordered, and the list scheduler for it.
#pragma once

#include "compiler/back/memory.h"

namespace cellar::compiler {

class Region {
public:
    /// `end` is the instruction that must follow the others, if there is one.
    Region(const Work& work, Memory& memory, ArrayRef<MachineInstr*> instructions, const MachineInstr* end);

    /// The instructions in the order in which to issue them, given the clock and the number of live values at the
    /// start.
    std::vector<MachineInstr*> schedule(const Clock& clock, int live);
    /// The instructions, the most urgent first.
    std::vector<MachineInstr*> by_urgency() const;

private:
    struct Node {
        MachineInstr* instruction;
        std::optional<Timing> timing;
        SmallVector<std::pair<unsigned, int>, 4> followers; ///< with the cycles that each must wait
        int height = 0;                                     ///< the longest path from here to the end
        int waiting_for = 0;
        int earliest = 0;
    };

    void link(unsigned from, unsigned to, int cycles);
    void link_registers();
    void link_effects(Memory& memory);
    void measure(const MachineInstr* end);
    int added_pressure(const MachineInstr& instruction) const;

    const Work& work_;
    std::vector<Node> nodes_;
    /// For each value that dies here, the uses still to come.
    DenseMap<Register, int> uses_left_;
};

/// Whether nothing may be moved past an instruction.
bool ends_region(const MachineInstr& instruction);

} // namespace cellar::compiler
