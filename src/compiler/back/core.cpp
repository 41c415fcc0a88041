#include "compiler/back/core.h"

namespace cellar::compiler {

int Clock::operands_ready(const MachineInstr& instruction) const {
    int cycle = 0;
    for (const MachineOperand& operand : instruction.explicit_uses())
        if (operand.isReg() && !operand.isUndef())
            cycle = std::max(cycle, ready(operand.getReg()));
    return cycle;
}

int Clock::issue(const MachineInstr& instruction) {
    if (instruction.isDebugInstr())
        return next_;
    const std::optional<Timing> timing = core_->timing(instruction);
    int cycle = operands_ready(instruction);
    if (timing) {
        cycle = std::max(cycle, next_ - (pairable_ && timing->pipe == 1));
        next_ = cycle + std::max(timing->hold, 1);
        pairable_ = timing->pipe == 0 && !timing->hold;
    }
    if (instruction.isCall() || instruction.isInlineAsm())
        ready_.clear();
    else
        for (const MachineOperand& result : instruction.defs())
            ready_[result.getReg()] = cycle + (timing ? timing->latency : 0);
    return cycle;
}

void Clock::restart() {
    SmallDenseMap<Register, int, 16> pending;
    for (const auto [value, cycle] : ready_)
        if (cycle > next_)
            pending[value] = cycle - next_;
    ready_ = std::move(pending);
    next_ = 0;
    pairable_ = false;
}

} // namespace cellar::compiler
