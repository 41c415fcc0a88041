// LLVM's optimiser, with the SPU's steps before, within and after it.
#include "compiler/back/passes.h"
#include "compiler/spu/back/back_end.h"
#include "compiler/spu/back/costs.h"
#include "compiler/spu/back/opaque.h"
#include "compiler/spu/back/steps.h"
#include "compiler/spu/back/target.h"

#include <llvm/CodeGen/ExpandReductions.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Transforms/IPO/AlwaysInliner.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LowerAtomicPass.h>
#include <llvm/Transforms/Scalar/SeparateConstOffsetFromGEP.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/Mem2Reg.h>

namespace cellar::compiler::spu {
namespace {

/// An SPU has one thread.
void remove_thread_storage(Module& module) {
    for (GlobalVariable& variable : module.globals())
        variable.setThreadLocal(false);
    for (Function& function : module)
        if (function.getIntrinsicID() == Intrinsic::threadlocal_address)
            for (User* user : make_early_inc_range(function.users())) {
                user->replaceAllUsesWith(user->getOperand(0));
                cast<Instruction>(user)->eraseFromParent();
            }
}

/// The ABI puts a char or a short in its preferred slot and says nothing of the other bytes. We extend what we hand
/// over, and rely on that only within a file.
void distrust_extensions(Module& module) {
    AttributeMask extensions;
    extensions.addAttribute(Attribute::SExt).addAttribute(Attribute::ZExt);
    for (Function& function : module) {
        if (!function.hasLocalLinkage() || function.hasAddressTaken())
            for (Argument& argument : function.args())
                argument.removeAttrs(extensions);
        if (!function.hasExactDefinition())
            function.removeRetAttrs(extensions);
        for (Instruction& instruction : instructions(function))
            if (auto* call = dyn_cast<CallInst>(&instruction))
                call->removeRetAttrs(extensions);
    }
}

/// Calls the library for 128 bits. Where a word is divided inline, zero halts the core, as in GCC's code.
bool prepare_divisions(Function& function, bool inline_words) {
    bool changed = false;
    for (Instruction& division : make_early_inc_range(instructions(function))) {
        if (!division.isIntDivRem() || !division.getType()->isIntegerTy())
            continue;
        IRBuilder<> builder(&division);
        Value* divisor = division.getOperand(1);
        const unsigned kind = division.getOpcode(), bits = division.getType()->getIntegerBitWidth();
        if (bits == 128) {
            const char* name = kind == Instruction::UDiv   ? "udiv"
                               : kind == Instruction::SDiv ? "div"
                               : kind == Instruction::URem ? "umod"
                                                           : "mod";
            division.replaceAllUsesWith(call_helper(builder, Twine("__") + name + "ti3", division.getType(),
                                                    {division.getOperand(0), divisor}));
            division.eraseFromParent();
            changed = true;
        } else if (bits <= 32 && inline_words && !isKnownNonZero(divisor, function.getDataLayout())) {
            create_opaque(builder, Op::heq, builder.getVoidTy(),
                          {builder.CreateZExt(divisor, builder.getInt32Ty()), builder.getInt32(0)});
            changed = true;
        }
    }
    return changed;
}

/// Intrinsics are small inline functions, whose constant arguments must reach their instructions at every level.
struct PromoteInWrappers : PassInfoMixin<PromoteInWrappers> {
    static PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
        return function.hasFnAttribute(Attribute::AlwaysInline) && !function.getSubprogram()
                   ? PromotePass().run(function, analyses)
                   : PreservedAnalyses::all();
    }
    static bool isRequired() { return true; } // NOLINT(readability-identifier-naming)
};

template <class... Passes>
auto on_functions(Passes&&... passes) {
    FunctionPassManager manager;
    (manager.addPass(std::forward<Passes>(passes)), ...);
    return createModuleToFunctionPassAdaptor(std::move(manager));
}

FunctionStep flattening(std::optional<int> (*latency)(const Instruction&), Stores stores) {
    return FunctionStep(
        [=](Function& function) { return !function.hasOptNone() && flatten_branches(function, latency, stores); });
}

ModulePassManager make_pipeline(PassBuilder& builder, const CodeOptions& options) {
    const bool inline_words = divides_inline(options);
    builder.registerPeepholeEPCallback(
        [](FunctionPassManager& passes, OptimizationLevel) { passes.addPass(FunctionStep(fold_opaque)); });
    builder.registerCGSCCOptimizerLateEPCallback([](CGSCCPassManager& passes, OptimizationLevel) {
        passes.addPass(createCGSCCToFunctionPassAdaptor(FunctionStep(round_vector_addresses)));
    });
    builder.registerVectorizerStartEPCallback([](FunctionPassManager& passes, OptimizationLevel) {
        passes.addPass(FunctionStep(fuse_floats));
        passes.addPass(FunctionStep(offer_vector_forms));
        // The vectoriser can widen a select, but makes sixteen stores of a conditional one.
        passes.addPass(flattening(
            [](const Instruction& it) { return isa<LoadInst>(it) ? std::nullopt : latency_of(it); }, Stores::rewrite));
    });

    ModulePassManager passes;
    passes.addPass(on_functions(FunctionStep(hide_floats), LowerAtomicPass(), PromoteInWrappers()));
    passes.addPass(AlwaysInlinerPass(false));
    passes.addPass(on_functions(FunctionStep(respect_float_status)));
    if (options.level > 0) {
        passes.addPass(on_functions(PromotePass(), FunctionStep(round_vector_addresses)));
        passes.addPass(builder.buildPerModuleDefaultPipeline(options.small        ? OptimizationLevel::Os
                                                             : options.level == 1 ? OptimizationLevel::O1
                                                             : options.level == 2 ? OptimizationLevel::O2
                                                                                  : OptimizationLevel::O3));
        if (options.level > 2)
            passes.addPass(on_functions(LoopSimplifyPass(), LCSSAPass(), AlignedVersions()));
        // Neighbouring accesses then share a base, and differ in their displacements.
        passes.addPass(on_functions(SeparateConstOffsetFromGEPPass(), EarlyCSEPass(),
                                    createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), true)));
    } else {
        passes.addPass(builder.buildO0DefaultPipeline(OptimizationLevel::O0));
    }
    passes.addPass(
        on_functions(ExpandReductionsPass(), FunctionStep(lower_floats), FunctionStep(fold_opaque),
                     FunctionStep(fuse_floats), FunctionStep(align_large_slots),
                     FunctionStep([=](Function& function) { return prepare_divisions(function, inline_words); })));
    if (options.level > 0)
        passes.addPass(on_functions(flattening(latency_of, options.small ? Stores::keep : Stores::divert)));
    if (options.verify)
        passes.addPass(VerifierPass());
    return passes;
}

} // namespace

void optimise(Module& module, const CodeOptions& options) {
    import_intrinsics(module);
    remove_thread_storage(module);
    distrust_extensions(module);
    align_variables(module);

    const std::unique_ptr<LLVMTargetMachine> machine = make_machine(options);
    PipelineTuningOptions tuning;
    tuning.LoopUnrolling = options.unroll && options.level >= 2;
    tuning.LoopInterleaving = false;
    tuning.LoopVectorization = tuning.SLPVectorization = options.vectorise && options.level >= 2 && !options.small;
    tuning.CallGraphProfile = false;

    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager groups;
    ModuleAnalysisManager modules;
    PassInstrumentationCallbacks callbacks;
    OptNoneInstrumentation skipping(false);
    skipping.registerCallbacks(callbacks);
    PassBuilder builder(machine.get(), tuning, {}, &callbacks);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(groups);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, groups, modules);
    make_pipeline(builder, options).run(module, modules);
}

} // namespace cellar::compiler::spu
