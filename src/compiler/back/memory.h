// Which machine instructions must keep their order because of memory or other effects.
#pragma once

#include "compiler/back/passes.h"

namespace cellar::compiler {

/// Marks the load and the store that change part of a line of memory by rewriting all of it.
inline constexpr MachineMemOperand::Flags rewrites_neighbours = MachineMemOperand::MOTargetFlag1;

/// Marks an access that has been copied, and so may lie beside those of another round of its loop.
inline constexpr MachineMemOperand::Flags from_any_round = MachineMemOperand::MOTargetFlag2;
void mark_from_any_round(MachineFunction& function, MachineInstr& access);

/// A sum of registers, symbols and stack slots, and a constant.
struct Address {
    SmallVector<std::uintptr_t, 2> roots; ///< sorted; a register is its number
    std::int64_t offset = 0;

    bool operator==(const Address&) const = default;
};

class Memory {
public:
    explicit Memory(const Work& work) : work_(work) {}

    /// Whether an instruction has any order to keep, besides that of its registers.
    static bool is_ordered(const MachineInstr& instruction);
    /// Whether it may run where the program would not have run it.
    static bool is_harmless(const MachineInstr& instruction);

    /// For two ordered instructions in one round of any loop.
    bool conflict(const MachineInstr& a, const MachineInstr& b);
    /// The least number of rounds after which `later` conflicts with `earlier`, if it ever does.
    std::optional<int> rounds_until_conflict(const MachineInstr& earlier, const MachineInstr& later,
                                             const MachineLoop& loop);

    /// Only before register allocation.
    std::optional<Address> address_of(const MachineInstr& access);

private:
    std::optional<bool> conflict_by_kind(const MachineInstr& a, const MachineInstr& b) const;
    bool may_share_line(const MachineInstr& a, const MachineInstr& b) const;
    bool may_overlap_ever(const MachineMemOperand& a, const MachineMemOperand& b, bool trust_scopes) const;
    bool add(Address& sum, const MachineOperand& addend, int depth) const;
    std::optional<std::int64_t> stride(const Address& address, const MachineLoop& loop) const;

    const Work& work_;
    DenseMap<const MachineInstr*, std::optional<Address>> addresses_;
};

} // namespace cellar::compiler
