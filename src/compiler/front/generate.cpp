#include "compiler/front/generate.h"

#include "compiler/front/dialect.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cellar::compiler {
namespace {

/// Follows Clang's code generator, and adds what the IR does not say.
class Finish : public clang::ASTConsumer {
public:
    Finish(clang::CodeGenerator& generator, Generated& generated) : generator_(generator), generated_(generated) {}

    void HandleTranslationUnit(clang::ASTContext& context) override {
        if (!generator_.GetModule())
            return;
        reserve_registers(context, *context.getTranslationUnitDecl());
        unmark_fixed_results(context);
        mark_own_alignments();
        leave_arrays_uninitialised();
        if (context.getLangOpts().GNUInline)
            settle_inline_functions(*context.getTranslationUnitDecl());
        generated_.module.reset(generator_.ReleaseModule());
    }

private:
    /// A global register variable owns its register in the whole file, even if it is never used.
    void reserve_registers(const clang::ASTContext& context, const clang::DeclContext& scope) {
        for (const clang::Decl* declaration : scope.decls()) {
            if (llvm::isa<clang::LinkageSpecDecl, clang::NamespaceDecl>(declaration))
                reserve_registers(context, *llvm::cast<clang::DeclContext>(declaration));
            const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
            if (!variable || variable->getStorageClass() != clang::SC_Register)
                continue;
            const llvm::StringRef label = variable->getAttr<clang::AsmLabelAttr>()->getLabel();
            const llvm::StringRef name = context.getTargetInfo().getNormalizedGCCRegisterName(label);
            unsigned number = 0;
            if (!name.drop_until(llvm::isDigit).getAsInteger(10, number))
                generated_.code.fixed_registers.push_back(number);
            // Clang leaves the register as the source spells it.
            llvm::Module& module = *generator_.GetModule();
            if (llvm::NamedMDNode* use = module.getNamedMetadata(("llvm.named.register." + label).str()))
                use->getOperand(0)->replaceOperandWith(0, llvm::MDString::get(module.getContext(), name));
        }
    }

    /// GCC 4 made a plain `inline` function an ordinary definition, and C99 lets many files have it. A weak definition
    /// serves code that expects either. An `extern inline` function often has no other definition, and must be inlined.
    void settle_inline_functions(const clang::DeclContext& file) {
        for (const clang::Decl* declaration : file.decls()) {
            const auto* source = llvm::dyn_cast<clang::FunctionDecl>(declaration);
            if (!source || !source->isInlineSpecified() || source != source->getDefinition())
                continue;
            llvm::Function* function = generator_.GetModule()->getFunction(generator_.GetMangledName(source));
            if (!function || function->isDeclaration())
                continue;
            if (function->hasExternalLinkage())
                function->setLinkage(llvm::Function::WeakODRLinkage);
            if (function->hasAvailableExternallyLinkage() && !function->hasFnAttribute(llvm::Attribute::NoInline))
                function->addFnAttr(llvm::Attribute::AlwaysInline);
        }
    }

    /// Asked to clear small variables, Clang also clears all those whose size it does not know.
    void leave_arrays_uninitialised() {
        for (llvm::Function& function : *generator_.GetModule())
            for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function)))
                if (llvm::isa<llvm::MemSetInst>(instruction) &&
                    instruction.hasMetadata(llvm::LLVMContext::MD_annotation))
                    instruction.eraseFromParent();
    }

    /// A function's static variable cannot be looked up, and is taken to have one.
    void mark_own_alignments() {
        for (llvm::GlobalVariable& variable : generator_.GetModule()->globals()) {
            const clang::Decl* declaration =
                variable.hasSection() ? generator_.GetDeclForMangledName(variable.getName()) : nullptr;
            if (variable.hasSection() && (!declaration || declaration->hasAttr<clang::AlignedAttr>()))
                variable.addAttribute(own_alignment);
        }
    }

    /// An object with a copy constructor or destructor of its own is returned through a plain pointer in every ABI.
    void unmark_fixed_results(clang::ASTContext& context) {
        llvm::SmallVector<const clang::CXXRecordDecl*> classes;
        for (const clang::Type* type : context.getTypes()) {
            const auto* record = llvm::isa<clang::RecordType>(type) ? type->getAsCXXRecordDecl() : nullptr;
            if (record && record->isCompleteDefinition() && !record->isDependentType() && !record->canPassInRegisters())
                classes.push_back(record);
        }
        llvm::DenseSet<llvm::Type*> fixed;
        for (const clang::CXXRecordDecl* record : classes)
            fixed.insert(clang::CodeGen::convertTypeForMemory(generator_.CGM(), context.getRecordType(record)));
        const auto unmark = [&](auto& function_or_call) {
            if (fixed.contains(function_or_call.getAttributes().getParamStructRetType(0)))
                function_or_call.removeParamAttr(0, llvm::Attribute::StructRet);
        };
        for (llvm::Function& function : *generator_.GetModule()) {
            unmark(function);
            for (llvm::Instruction& instruction : llvm::instructions(function))
                if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
                    unmark(*call);
        }
    }

    clang::CodeGenerator& generator_;
    Generated& generated_;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> Generate::CreateASTConsumer(clang::CompilerInstance& clang, llvm::StringRef path) {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(gcc_dialect(clang, chip_));
    if (context_) {
        clang::CodeGenerator* generator = clang::CreateLLVMCodeGen(
            clang.getDiagnostics(), path, &clang.getVirtualFileSystem(), clang.getHeaderSearchOpts(),
            clang.getPreprocessorOpts(), clang.getCodeGenOpts(), *context_);
        consumers.emplace_back(generator);
        consumers.push_back(std::make_unique<Finish>(*generator, generated_));
    }
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
}

} // namespace cellar::compiler
