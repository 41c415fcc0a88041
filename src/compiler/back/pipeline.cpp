// Chooses the loops to pipeline, and what each may spend.
#include "compiler/back/loop_body.h"
#include "compiler/back/pressure.h"

#include <llvm/Analysis/LoopInfo.h>

namespace cellar::compiler {
namespace {

/// Whether the loop's end depends on what it reads. Such loops tend to be short.
bool is_search(const LoopBody& body) {
    SetVector<int> deciding;
    for (const auto [n, source] : enumerate(body.sources))
        if (source.turn && source.turn->exit)
            for (const auto [value, use] : zip(source.registers, body.graph.operations[n].uses))
                if (any_of(source.turn->leaving,
                           [&](const MachineOperand& it) { return it.isReg() && it.getReg() == value; }))
                    deciding.insert(use.producer);
    for (std::size_t n = 0; n < deciding.size(); ++n) {
        if (const MachineInstr* maker = body.sources[deciding[n]].instruction; maker && maker->mayLoad())
            return true;
        for (const LoopGraph::Use use : body.graph.operations[deciding[n]].uses)
            deciding.insert(use.producer);
    }
    return false;
}

/// Whether the loop does the rounds that a vectorised one leaves over.
bool is_remainder(const MachineBasicBlock& header) {
    const BasicBlock* source = header.getBasicBlock();
    MDNode* facts = source ? source->getTerminator()->getMetadata(LLVMContext::MD_loop) : nullptr;
    return facts && findOptionMDForLoopID(facts, "llvm.loop.isvectorized") &&
           none_of(*source, [](const Instruction& it) {
               return it.getType()->isVectorTy() || (isa<StoreInst>(it) && it.getOperand(0)->getType()->isVectorTy());
           });
}

} // namespace

void pipeline_loops(const Work& work) {
    const DenseMap<const MachineBasicBlock*, int> live = count_live_on_entry(work.function);
    // Rewriting a loop changes the blocks around it, so what is known of them is read first.
    SmallVector<std::pair<const MachineLoop*, LoopLimits>> loops;
    for (const MachineBasicBlock& header : work.function) {
        const MachineLoop* loop = work.loops.isLoopHeader(&header) ? work.loops.getLoopFor(&header) : nullptr;
        if (!loop || !loop->isInnermost() || !loop->getLoopPredecessor() || work.frequency(header) < 1 ||
            is_remainder(header))
            continue;
        const int outer_values = live.lookup(&header) - static_cast<int>(range_size(header.phis()));
        const double rounds = work.frequency(header) / work.frequency(*loop->getLoopPredecessor(), header);
        loops.push_back({loop,
                         {.registers = Core::register_budget - outer_values,
                          .growth = work.options.level > 2 ? 400 : 100,
                          .rounds = std::clamp(rounds / 2, 1.0, 16.0)}});
    }
    for (auto [loop, limits] : loops) {
        const std::optional<LoopBody> body = read_loop(work, *loop);
        if (!body)
            continue;
        if (is_search(*body))
            limits.rounds = std::min(limits.rounds, 3.0);
        if (const std::optional<LoopPlan> plan = plan_loop(body->graph, limits))
            rewrite_loop(work, *body, *plan);
    }
}

} // namespace cellar::compiler
