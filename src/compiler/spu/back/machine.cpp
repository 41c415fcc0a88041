// The code generator's passes, from optimised IR to text.
#include "compiler/spu/back/back_end.h"
#include "compiler/spu/back/costs.h"
#include "compiler/spu/back/issue.h"
#include "compiler/spu/back/opaque.h"
#include "compiler/spu/back/steps.h"
#include "compiler/spu/back/target.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetLoweringObjectFileImpl.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>

namespace cellar::compiler::spu {
namespace {

class Passes final : public TargetPassConfig {
public:
    Passes(LLVMTargetMachine& machine, PassManagerBase& passes, const CodeOptions& options)
        : TargetPassConfig(machine, passes), options_(options) {
        // Sharing the ends of blocks adds jumps.
        setEnableTailMerge(options.small);
    }

    bool addInstSelector() override {
        addPass(make_selector(*TM));
        return false;
    }

    void addPreRegAlloc() override {
        add(forward_lines);
        if (options_.level > 0)
            addPass(&DeadMachineInstructionElimID);
        add(pipeline_loops, options_.pipeline && options_.level >= 2 && !options_.small);
        add(schedule_blocks);
        verify("before register allocation");
    }

    void addPreEmitPass() override {
        add(schedule_blocks);
        verify("after register allocation");
    }

    void addPreEmitPass2() override {
        add(return_early);
        add(place_hints, options_.branch_hints && options_.level >= 2);
        add(align_pairs);
        addPass(make_frame_describer());
    }

private:
    void add(void (*step)(const Work&), bool wanted = true) {
        if (wanted && options_.level > 0)
            addPass(machine_step(step, the_core(), options_));
    }

    void verify(const char* when) {
        if (options_.verify)
            addPass(createMachineVerifierPass(when));
    }

    const CodeOptions& options_;
};

TargetOptions target_options(const CodeOptions& options) {
    TargetOptions target;
    target.FunctionSections = options.function_sections;
    target.DataSections = options.data_sections;
    target.NoZerosInBSS = !options.zeroes_in_bss;
    target.DisableIntegratedAS = true;
    target.MCOptions.AsmVerbose = options.verbose_assembly;
    target.MCOptions.MCUseDwarfDirectory = MCTargetOptions::DisableDwarfDirectory;
    target.BinutilsVersion = {2, 40};
    return target;
}

class Machine final : public LLVMTargetMachine {
public:
    explicit Machine(const CodeOptions& options)
        : LLVMTargetMachine(the_target(), data_layout, Triple(triple), "", "", target_options(options),
                            options.position_independent ? Reloc::PIC_ : Reloc::Static, CodeModel::Small,
                            static_cast<CodeGenOptLevel>(options.level)),
          subtarget_(*this, options) {
        initAsmInfo();
    }

    const Subtarget* getSubtargetImpl(const Function& /*function*/) const override { return &subtarget_; }
    TargetLoweringObjectFile* getObjFileLowering() const override { return &sections_; }
    const TargetIntrinsicInfo* getIntrinsicInfo() const override { return &opaque_numbering(); }
    TargetTransformInfo getTargetTransformInfo(const Function& function) const override {
        return costs_for(*this, function);
    }
    TargetPassConfig* createPassConfig(PassManagerBase& passes) override {
        return new Passes(*this, passes, subtarget_.options);
    }
    MachineFunctionInfo* createMachineFunctionInfo(BumpPtrAllocator& memory, const Function& /*function*/,
                                                   const TargetSubtargetInfo* /*subtarget*/) const override {
        return new (memory.Allocate<FunctionFacts>()) FunctionFacts;
    }

private:
    Subtarget subtarget_;
    mutable TargetLoweringObjectFileELF sections_;
};

} // namespace

std::unique_ptr<LLVMTargetMachine> make_machine(const CodeOptions& options) {
    return std::make_unique<Machine>(options);
}

void write_assembly(Module& module, const CodeOptions& options, raw_pwrite_stream& out) {
    align_variables(module);
    for (Function& function : module)
        if (!function.hasFnAttribute("warn-stack-size"))
            function.addFnAttr("warn-stack-size", std::to_string(cellar::spu::store_size));
    // GNU as has no section for these.
    for (const char* name : {"llvm.linker.options", "llvm.dependent-libraries"})
        if (NamedMDNode* list = module.getNamedMetadata(name))
            list->eraseFromParent();
    const std::unique_ptr<LLVMTargetMachine> machine = make_machine(options);
    legacy::PassManager passes;
    passes.add(new TargetLibraryInfoWrapperPass(machine->getTargetTriple()));
    passes.add(createTargetTransformInfoWrapperPass(machine->getTargetIRAnalysis()));
    machine->addPassesToEmitFile(passes, out, nullptr, CodeGenFileType::AssemblyFile, !options.verify);
    passes.run(module);
}

} // namespace cellar::compiler::spu
