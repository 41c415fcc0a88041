#include "compiler/back/region.h"

#include <numeric>

namespace cellar::compiler {

bool ends_region(const MachineInstr& instruction) {
    const MachineFunction& function = *instruction.getMF();
    if (instruction.isTerminator() || instruction.isCall() || instruction.isInlineAsm() || instruction.isPosition() ||
        instruction.isPHI() || instruction.getFlag(planned))
        return true;
    // Until allocation, real registers stay close to the calls that need them.
    return function.getRegInfo().isSSA() && any_of(instruction.operands(), [&](const MachineOperand& operand) {
               return operand.isReg() && operand.getReg().isPhysical();
           });
}

Region::Region(const Work& work, Memory& memory, ArrayRef<MachineInstr*> instructions, const MachineInstr* end)
    : work_(work) {
    nodes_.reserve(instructions.size());
    for (MachineInstr* instruction : instructions)
        nodes_.push_back({instruction, work.core.timing(*instruction)});
    link_registers();
    link_effects(memory);
    measure(end);
}

void Region::link(unsigned from, unsigned to, int cycles) {
    if (from == to)
        return;
    nodes_[from].followers.emplace_back(to, cycles);
    ++nodes_[to].waiting_for;
}

void Region::link_registers() {
    struct Accesses {
        std::optional<unsigned> writer;
        SmallVector<unsigned, 4> readers;
    };
    DenseMap<Register, Accesses> seen;
    for (const auto [n, node] : enumerate(nodes_)) {
        for (const MachineOperand& operand : node.instruction->all_uses()) {
            Accesses& accesses = seen[operand.getReg()];
            if (accesses.writer)
                link(*accesses.writer, n, nodes_[*accesses.writer].timing.value_or(Timing()).latency);
            accesses.readers.push_back(n);
        }
        for (const MachineOperand& operand : node.instruction->all_defs()) {
            Accesses& accesses = seen[operand.getReg()];
            for (const unsigned reader : accesses.readers)
                link(reader, n, 0);
            if (accesses.writer)
                link(*accesses.writer, n, 0);
            accesses = {n, {}};
        }
    }
    const MachineRegisterInfo& registers = work_.function.getRegInfo();
    for (const auto& [value, accesses] : seen)
        if (accesses.writer && value.isVirtual() && registers.hasAtMostUserInstrs(value, accesses.readers.size()))
            uses_left_[value] = static_cast<int>(accesses.readers.size());
}

void Region::link_effects(Memory& memory) {
    const Register stack = work_.function.getSubtarget().getTargetLowering()->getStackPointerRegisterToSaveRestore();
    // An interrupt may overwrite whatever is not within the stack at that moment.
    const auto moves_stack = [&](unsigned n) { return nodes_[n].instruction->definesRegister(stack, nullptr); };
    SmallVector<unsigned> ordered;
    for (const auto [n, node] : enumerate(nodes_)) {
        const bool fence = moves_stack(n) ||
                           (node.instruction->hasUnmodeledSideEffects() && !work_.core.only_halts(*node.instruction));
        if (!fence && !Memory::is_ordered(*node.instruction))
            continue;
        for (const unsigned earlier : ordered)
            if (fence || moves_stack(earlier) || memory.conflict(*nodes_[earlier].instruction, *node.instruction))
                link(earlier, n, 0);
        if (fence)
            ordered.clear();
        ordered.push_back(n);
    }
}

void Region::measure(const MachineInstr* end) {
    const int lead = end ? work_.core.timing(*end).value_or(Timing()).lead : 0;
    for (Node& node : reverse(nodes_)) {
        const Timing timing = node.timing.value_or(Timing());
        for (const MachineOperand& result : node.instruction->defs()) {
            const bool decides = end && any_of(end->explicit_uses(), [&](const MachineOperand& use) {
                                     return use.isReg() && use.getReg() == result.getReg();
                                 });
            node.height = timing.latency + (decides ? lead + 2 : 0);
        }
        for (const auto [follower, cycles] : node.followers)
            node.height = std::max(node.height, nodes_[follower].height + std::max(cycles, 1));
    }
}

int Region::added_pressure(const MachineInstr& instruction) const {
    int added = static_cast<int>(instruction.getNumExplicitDefs());
    for (const MachineOperand& operand : instruction.all_uses())
        added -= uses_left_.lookup(operand.getReg()) == 1;
    return added;
}

std::vector<MachineInstr*> Region::by_urgency() const {
    std::vector<unsigned> numbers(nodes_.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    stable_sort(numbers, [&](unsigned a, unsigned b) { return nodes_[a].height > nodes_[b].height; });
    std::vector<MachineInstr*> order;
    transform(numbers, std::back_inserter(order), [&](unsigned n) { return nodes_[n].instruction; });
    return order;
}

std::vector<MachineInstr*> Region::schedule(const Clock& clock, int live) {
    const bool allocated = !work_.function.getRegInfo().isSSA();
    const int limit = allocated ? INT_MAX : std::max(Core::register_budget, live + 8);
    std::vector<unsigned> candidates;
    for (const auto [n, node] : enumerate(nodes_)) {
        node.earliest = clock.operands_ready(*node.instruction);
        if (node.waiting_for == 0)
            candidates.push_back(n);
    }
    std::vector<MachineInstr*> order;
    int cycle = clock.now();

    // When registers are short, only the program's own order may take more of them.
    const auto best_for = [&](std::optional<int> pipe) {
        const unsigned oldest = candidates.empty() ? 0 : *min_element(candidates);
        std::optional<unsigned> best;
        for (const unsigned n : candidates) {
            const Node& node = nodes_[n];
            if ((pipe ? !node.timing || node.timing->pipe != *pipe || node.earliest > cycle
                      : node.timing.has_value()) ||
                (live >= limit - 16 && n != oldest && added_pressure(*node.instruction) > 0 &&
                 (live >= limit || n > oldest + 48)))
                continue;
            if (!best || std::pair(node.height, *best) > std::pair(nodes_[*best].height, n))
                best = n;
        }
        return best;
    };
    const auto take = [&](unsigned n) {
        const Node& node = nodes_[n];
        order.push_back(node.instruction);
        candidates.erase(find(candidates, n));
        live += static_cast<int>(node.instruction->getNumExplicitDefs());
        for (const MachineOperand& operand : node.instruction->all_uses())
            if (const auto left = uses_left_.find(operand.getReg()); left != uses_left_.end())
                live -= --left->second == 0;
        for (const auto [follower, cycles] : node.followers) {
            nodes_[follower].earliest =
                std::max(nodes_[follower].earliest, (node.timing ? cycle : node.earliest) + cycles);
            if (--nodes_[follower].waiting_for == 0)
                candidates.push_back(follower);
        }
    };

    while (!candidates.empty()) {
        if (const std::optional<unsigned> free = best_for({})) {
            take(*free);
            continue;
        }
        std::optional<unsigned> first = best_for(0);
        if (const int hold = first ? nodes_[*first].timing->hold : 0) {
            const std::optional<unsigned> rival = best_for(1);
            if (!rival || nodes_[*rival].height + hold < nodes_[*first].height) {
                take(*first);
                cycle += hold;
                continue;
            }
            first.reset();
        }
        if (first)
            take(*first);
        if (const std::optional<unsigned> second = best_for(1))
            take(*second);
        ++cycle;
    }
    return order;
}

} // namespace cellar::compiler
