#include "compiler/back/pressure.h"

namespace cellar::compiler {

DenseMap<const MachineBasicBlock*, int> count_live_on_entry(const MachineFunction& function) {
    const MachineRegisterInfo& registers = function.getRegInfo();
    DenseMap<const MachineBasicBlock*, int> counts;
    std::vector<Register> last_seen(function.getNumBlockIDs());
    SmallVector<const MachineBasicBlock*> work;
    for (unsigned n = 0; n < registers.getNumVirtRegs(); ++n) {
        const Register value = Register::index2VirtReg(n);
        const MachineInstr* maker = registers.getUniqueVRegDef(value);
        if (!maker)
            continue;
        counts[maker->getParent()] += maker->isPHI();
        for (const MachineOperand& use : registers.use_nodbg_operands(value)) {
            const MachineInstr& user = *use.getParent();
            work.push_back(user.isPHI() ? user.getOperand(use.getOperandNo() + 1).getMBB() : user.getParent());
        }
        while (!work.empty()) {
            const MachineBasicBlock* block = work.pop_back_val();
            if (block == maker->getParent() || std::exchange(last_seen[block->getNumber()], value) == value)
                continue;
            ++counts[block];
            work.append(block->pred_begin(), block->pred_end());
        }
    }
    return counts;
}

} // namespace cellar::compiler
