#include "compiler/front/one_thread.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Scalar/LowerAtomicPass.h>

namespace cellar::compiler {

void assume_one_thread(llvm::Module& module) {
    llvm::FunctionAnalysisManager unused;
    for (llvm::Function& function : module) {
        llvm::LowerAtomicPass().run(function, unused);
        for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
            auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
            if (call && call->getIntrinsicID() == llvm::Intrinsic::threadlocal_address) {
                call->replaceAllUsesWith(call->getArgOperand(0));
                call->eraseFromParent();
            }
        }
    }
    for (llvm::GlobalValue& value : module.global_values())
        value.setThreadLocal(false);
    if (llvm::Function* at_thread_exit = module.getFunction("__cxa_thread_atexit")) {
        at_thread_exit->replaceAllUsesWith(
            module.getOrInsertFunction("__cxa_atexit", at_thread_exit->getFunctionType()).getCallee());
        at_thread_exit->eraseFromParent();
    }
}

} // namespace cellar::compiler
