#include "compiler/back/passes.h"

namespace cellar::compiler {
namespace {

class MachineStep final : public MachineFunctionPass {
public:
    MachineStep(void (*step)(const Work&), const Core& core, const CodeOptions& options)
        : MachineFunctionPass(id), step_(step), core_(core), options_(options) {}

    void getAnalysisUsage(AnalysisUsage& usage) const override {
        usage.addRequired<AAResultsWrapperPass>();
        usage.addRequired<MachineLoopInfoWrapperPass>();
        usage.addRequired<MachineBlockFrequencyInfoWrapperPass>();
        MachineFunctionPass::getAnalysisUsage(usage);
    }

    bool runOnMachineFunction(MachineFunction& function) override {
        if (skipFunction(function.getFunction()))
            return false;
        step_({function, core_, options_, getAnalysis<AAResultsWrapperPass>().getAAResults(),
               getAnalysis<MachineLoopInfoWrapperPass>().getLI(),
               getAnalysis<MachineBlockFrequencyInfoWrapperPass>().getMBFI()});
        return true;
    }

private:
    static inline char id;
    void (*step_)(const Work&);
    const Core& core_;
    const CodeOptions& options_;
};

} // namespace

double Work::frequency(const MachineBasicBlock& from, const MachineBasicBlock& to) const {
    const BranchProbability chance = from.getSuccProbability(find(from.successors(), &to));
    return frequency(from) * chance.getNumerator() / BranchProbability::getDenominator();
}

FunctionPass* machine_step(void (*step)(const Work&), const Core& core, const CodeOptions& options) {
    return new MachineStep(step, core, options);
}

} // namespace cellar::compiler
