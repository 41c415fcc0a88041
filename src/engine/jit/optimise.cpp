#include "engine/jit/optimise.h"

#include "engine/jit/homes.h"
#include "engine/jit/scalars.h"
#include "engine/jit/widen.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

namespace cellar::jit {
namespace {

/// See CELLAR_OPAQUE.
bool is_late(const llvm::Function& function) { return function.getSection() == "late"; }

void inline_calls(llvm::Function& region, bool late) {
    std::vector<llvm::CallBase*> calls;
    for (llvm::Instruction& instruction : llvm::instructions(region))
        if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
            calls.push_back(call);
    // From the end, since inlining moves the rest of the block.
    while (!calls.empty()) {
        llvm::CallBase* call = calls.back();
        calls.pop_back();
        llvm::Function* callee = call->getCalledFunction();
        if (!callee || callee->isDeclaration() || (late ? !is_late(*callee) : call->isNoInline()))
            continue;
        llvm::cantFail(callee->materialize());
        llvm::InlineFunctionInfo info;
        llvm::InlineFunction(*call, info, false, nullptr, false);
        calls.insert(calls.end(), info.InlinedCallSites.begin(), info.InlinedCallSites.end());
    }
}

template <void (*step)(llvm::Function&)>
struct Step : llvm::PassInfoMixin<Step<step>> {
    static llvm::PreservedAnalyses run(llvm::Function& region, llvm::FunctionAnalysisManager& /*analyses*/) {
        step(region);
        return llvm::PreservedAnalyses::none();
    }
};

llvm::FunctionPassManager passes_for_transactions() {
    llvm::FunctionPassManager passes;
    passes.addPass(llvm::SROAPass(llvm::SROAOptions::PreserveCFG));
    passes.addPass(llvm::EarlyCSEPass(true));
    passes.addPass(llvm::SimplifyCFGPass());
    passes.addPass(llvm::InstCombinePass());
    passes.addPass(Step<twin_scalars>());
    passes.addPass(llvm::EarlyCSEPass());
    passes.addPass(llvm::InstCombinePass());
    passes.addPass(llvm::createFunctionToLoopPassAdaptor(llvm::LICMPass(llvm::LICMOptions()), true));
    passes.addPass(llvm::EarlyCSEPass(true));
    passes.addPass(llvm::ADCEPass());
    passes.addPass(Step<widen_calls>());
    return passes;
}

llvm::FunctionPassManager passes_for_shared_memory() {
    llvm::FunctionPassManager passes;
    passes.addPass(llvm::SROAPass(llvm::SROAOptions::PreserveCFG));
    passes.addPass(llvm::SimplifyCFGPass());
    passes.addPass(Step<tidy_homes>());
    passes.addPass(llvm::EarlyCSEPass());
    passes.addPass(llvm::LoopSimplifyPass());
    passes.addPass(Step<promote_homes>());
    passes.addPass(llvm::SROAPass(llvm::SROAOptions::PreserveCFG));
    passes.addPass(llvm::createFunctionToLoopPassAdaptor(llvm::LICMPass(llvm::LICMOptions()), true));
    passes.addPass(llvm::InstCombinePass());
    passes.addPass(llvm::ADCEPass());
    return passes;
}

/// Keeps the region, and the slow routines and tables that it refers to.
void drop_unused(llvm::Function& region) {
    llvm::Module& module = *region.getParent();
    if (llvm::GlobalVariable* used = module.getNamedGlobal("llvm.compiler.used"))
        used->eraseFromParent();
    for (llvm::Function& function : module) {
        if (&function == &region)
            continue;
        if (!function.hasFnAttribute(llvm::Attribute::NoInline) || is_late(function))
            function.deleteBody();
    }
    const auto prune = [](llvm::GlobalObject& global) {
        global.removeDeadConstantUsers();
        if (global.use_empty())
            return global.eraseFromParent();
        global.setComdat(nullptr);
        if (!global.isDeclaration())
            global.setLinkage(llvm::GlobalValue::InternalLinkage);
    };
    for (llvm::Function& function : llvm::make_early_inc_range(module))
        if (&function != &region && !function.isIntrinsic())
            prune(function);
    llvm::cantFail(module.materializeAll());
    for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals()))
        prune(variable);
}

} // namespace

void optimise(llvm::Function& region, llvm::TargetMachine& target, bool shares_memory) {
    inline_calls(region, false);

    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager call_graphs;
    llvm::ModuleAnalysisManager modules;
    functions.registerPass([] {
        llvm::AAManager aliases;
        aliases.registerFunctionAnalysis<llvm::BasicAA>();
        return aliases;
    });
    llvm::PassBuilder builder(&target);
    builder.registerModuleAnalyses(modules);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, call_graphs, modules);

    (shares_memory ? passes_for_shared_memory() : passes_for_transactions()).run(region, functions);
    inline_calls(region, true);
    drop_unused(region);
}

} // namespace cellar::jit
