// Scalars that share a line share its load, and a run of stores to one line is one store.
#include "compiler/back/memory.h"

namespace cellar::compiler {
namespace {

/// How far back to look, in accesses.
constexpr std::size_t reach = 48;
/// LLVM compares no more descriptions than 16, pair by pair.
constexpr std::size_t most_descriptions = 16;

class Forwarder {
public:
    explicit Forwarder(const Work& work) : work_(work), registers_(work.function.getRegInfo()), memory_(work) {}

    void run() {
        for (MachineBasicBlock& block : work_.function)
            for (MachineInstr& instruction : make_early_inc_range(block))
                skip_copy(instruction);
        DenseMap<const MachineBasicBlock*, History> at_end;
        for (MachineBasicBlock* block : ReversePostOrderTraversal<MachineFunction*>(&work_.function)) {
            History history = block->pred_size() == 1 ? at_end.lookup(*block->pred_begin()) : History();
            for (MachineInstr& instruction : make_early_inc_range(*block))
                if (Memory::is_ordered(instruction) && !merge(instruction, history)) {
                    if (history.size() == reach)
                        history.erase(history.begin());
                    history.push_back(&instruction);
                }
            at_end[block] = std::move(history);
        }
    }

private:
    using History = std::vector<MachineInstr*>;

    void replace(MachineInstr& instruction, Register value) {
        const Register result = instruction.getOperand(0).getReg();
        instruction.eraseFromParent();
        registers_.replaceRegWith(result, value);
        registers_.clearKillFlags(value);
    }

    /// Copies would hide sums and take places in schedules.
    void skip_copy(MachineInstr& copy) {
        if (!copy.isFullCopy())
            return;
        const Register to = copy.getOperand(0).getReg(), from = copy.getOperand(1).getReg();
        if (to.isVirtual() && from.isVirtual() && registers_.getRegClass(to) == registers_.getRegClass(from))
            replace(copy, from);
    }

    void take_descriptions(MachineInstr& kept, const MachineInstr& gone) const {
        for (MachineMemOperand* access : gone.memoperands())
            kept.addMemOperand(work_.function, access);
    }

    /// Returns whether the instruction is gone.
    bool merge(MachineInstr& access, History& history) {
        const std::optional<Address> address = access.hasOrderedMemoryRef() ? std::nullopt : memory_.address_of(access);
        if (!address)
            return false;
        for (MachineInstr*& earlier : reverse(history)) {
            const bool same = !earlier->hasOrderedMemoryRef() && memory_.address_of(*earlier) == address &&
                              earlier->getNumMemOperands() + access.getNumMemOperands() <= most_descriptions;
            if (same && access.mayLoad()) {
                if (earlier->mayLoad())
                    take_descriptions(*earlier, access);
                replace(access, earlier->getOperand(0).getReg());
                return true;
            }
            if (same && earlier->mayStore() && earlier->getParent() == access.getParent()) {
                const auto after = history.begin() + (&earlier - history.data()) + 1;
                if (std::any_of(after, history.end(),
                                [&](MachineInstr* other) { return memory_.conflict(*earlier, *other); }))
                    return false;
                take_descriptions(access, *earlier);
                earlier->eraseFromParent();
                history.erase(after - 1);
                return false;
            }
            if (memory_.conflict(*earlier, access))
                return false;
        }
        return false;
    }

    const Work& work_;
    MachineRegisterInfo& registers_;
    Memory memory_;
};

} // namespace

void forward_lines(const Work& work) { Forwarder(work).run(); }

} // namespace cellar::compiler
