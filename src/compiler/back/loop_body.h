// An inner loop that is one chain of blocks, with any number of ways out, read into a graph for modulo scheduling.
#pragma once

#include "compiler/back/memory.h"
#include "compiler/back/modulo.h"

namespace cellar::compiler {

struct LoopBody {
    /// A branch of the loop.
    struct Turn {
        MachineBasicBlock* block;
        MachineBasicBlock* exit = nullptr;      ///< null for a plain jump back
        SmallVector<MachineOperand, 2> leaving; ///< the condition for taking the exit
        BranchProbability chance;
    };
    /// What an operation of the graph stands for.
    struct Source {
        MachineInstr* instruction = nullptr;
        std::optional<Turn> turn;
        /// The register for each of the operation's uses. Those of a branch include what is needed after the loop.
        SmallVector<Register, 3> registers;
        /// The operation's value before the first round, if a round uses the previous one's.
        Register initial;
    };

    MachineBasicBlock* entry; ///< the only block outside that leads in
    SmallVector<MachineBasicBlock*> blocks;
    LoopGraph graph;
    std::vector<Source> sources;
};

/// May add moves to the loop, even if it then gives nothing.
std::optional<LoopBody> read_loop(const Work& work, const MachineLoop& loop);

/// Replaces the loop by a prologue and a kernel.
void rewrite_loop(const Work& work, const LoopBody& body, const LoopPlan& plan);

} // namespace cellar::compiler
