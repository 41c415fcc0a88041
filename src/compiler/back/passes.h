// Plain functions as LLVM passes.
#pragma once

#include "compiler/back/llvm.h"

#include <functional>

namespace cellar::compiler {

/// A step for the optimiser's pipeline. The function says whether it changed anything.
class FunctionStep : public PassInfoMixin<FunctionStep> {
public:
    explicit FunctionStep(std::function<bool(Function&)> step) : step_(std::move(step)) {}

    PreservedAnalyses run(Function& function, FunctionAnalysisManager& /*analyses*/) {
        return step_(function) ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }
    static bool isRequired() { return true; }

private:
    std::function<bool(Function&)> step_;
};

} // namespace cellar::compiler
