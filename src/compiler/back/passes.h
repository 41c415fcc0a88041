// The passes that suit any core with a local store, and plain functions as LLVM passes.
#pragma once

#include "compiler/back/core.h"
#include "compiler/code_options.h"

#include <functional>

namespace cellar::compiler {

/// A step for the optimiser's pipeline. The function says whether it changed anything.
class FunctionStep : public PassInfoMixin<FunctionStep> {
public:
    explicit FunctionStep(std::function<bool(Function&)> step) : step_(std::move(step)) {}

    PreservedAnalyses run(Function& function, FunctionAnalysisManager& /*analyses*/) {
        return step_(function) ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }
    static bool isRequired() { return true; } // NOLINT(readability-identifier-naming)

private:
    std::function<bool(Function&)> step_;
};

/// What a step of the code generator works with.
struct Work {
    MachineFunction& function;
    const Core& core;
    const CodeOptions& options;
    AAResults& aliases;
    const MachineLoopInfo& loops;
    const MachineBlockFrequencyInfo& frequencies;

    /// How often a block runs, or an edge is followed, for each call of the function.
    double frequency(const MachineBasicBlock& block) const {
        return frequencies.getBlockFreqRelativeToEntryBlock(&block);
    }
    double frequency(const MachineBasicBlock& from, const MachineBasicBlock& to) const;
};

FunctionPass* machine_step(void (*step)(const Work&), const Core& core, const CodeOptions& options);

/// How far a conditional store may be made unconditional.
enum class Stores : std::uint8_t {
    keep,
    rewrite, ///< where the old value can be written back
    divert,  ///< elsewhere too, to a spare address
};

/// The metadata on an access that may now run in vain. Its address may be null or misaligned, so it must not stand in
/// for an access that promises less. Such a load is aligned to its size or not at all.
inline constexpr StringRef speculated = "cellar.speculated";

/// Replaces short branches by selects. `latency` gives nothing for an instruction that must not run in vain.
bool flatten_branches(Function& function, function_ref<std::optional<int>(const Instruction&)> latency, Stores stores);

/// Gives vector loops a version for aligned pointers. They must be in LCSSA form.
struct AlignedVersions : PassInfoMixin<AlignedVersions> {
    static PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses);
};

/// Reuses lines of memory that are already in registers, and drops stores that a later one repeats.
void forward_lines(const Work& work);
/// Overlaps the rounds of inner loops.
void pipeline_loops(const Work& work);
/// Orders each block. Before register allocation, it also fills idle cycles from the blocks that follow.
void schedule_blocks(const Work& work);

/// Marks the instructions of a pipelined loop, whose order is final.
inline constexpr MachineInstr::MIFlag planned = MachineInstr::NoMerge;

} // namespace cellar::compiler
