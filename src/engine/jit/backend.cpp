#include "engine/jit/backend.h"

#include "engine/jit/optimise.h"
#include "engine/jit/translate.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include <mutex>

namespace cellar {

bool host_supports(HostLevel level) {
    // The levels are those that src/engine/CMakeLists.txt compiles the routines for.
    return level != HostLevel::avx512 || (__builtin_cpu_supports("x86-64-v4") && __builtin_cpu_supports("avx512vbmi") &&
                                          __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("gfni"));
}

namespace jit {
namespace {

/// Lays all sections out in one piece. Position-independent code then needs no relocation wherever that piece goes.
class Linker final : public llvm::RuntimeDyld::MemoryManager, public llvm::JITSymbolResolver {
public:
    std::optional<Image> link(const llvm::object::ObjectFile& object) {
        llvm::RuntimeDyld loader(*this, *this);
        loader.loadObject(object);
        if (!loader.hasError())
            loader.resolveRelocations();
        if (loader.hasError() || !pages_)
            return std::nullopt;
        const auto* start = static_cast<const u8*>(loader.getSymbolLocalAddress("region"));
        return Image{{pages_->data(), pages_->data() + used_}, static_cast<u32>(start - pages_->data())};
    }

private:
    bool needsToReserveAllocationSpace() override { return true; }
    void reserveAllocationSpace(uintptr_t code, llvm::Align /*code*/, uintptr_t constants, llvm::Align /*constants*/,
                                uintptr_t data, llvm::Align /*data*/) override {
        constexpr std::size_t padding = 4096;
        pages_.emplace(code + constants + data + padding);
    }
    u8* allocateCodeSection(uintptr_t size, unsigned alignment, unsigned /*id*/, llvm::StringRef /*name*/) override {
        used_ = llvm::alignTo(used_, std::max(alignment, 1U)) + size;
        return pages_.value().data() + used_ - size;
    }
    u8* allocateDataSection(uintptr_t size, unsigned alignment, unsigned id, llvm::StringRef name,
                            bool /*constant*/) override {
        return allocateCodeSection(size, alignment, id, name);
    }
    void registerEHFrames(u8* /*address*/, u64 /*loaded*/, std::size_t /*size*/) override {}
    void deregisterEHFrames() override {}
    bool finalizeMemory(std::string* /*error*/) override { return false; }

    void lookup(const LookupSet& /*symbols*/, OnResolvedFunction resolved) override {
        resolved(llvm::createStringError("compiled code refers to a symbol outside itself"));
    }
    llvm::Expected<LookupSet> getResponsibilitySet(const LookupSet& symbols) override { return symbols; }

    std::optional<engine::Pages> pages_;
    std::size_t used_ = 0;
};

std::unique_ptr<llvm::TargetMachine> make_target(const std::string& triple) {
    static std::once_flag registered;
    std::call_once(registered, [] {
        llvm::InitializeNativeTarget();
        llvm::InitializeNativeTargetAsmPrinter();
    });
    std::string error;
    return std::unique_ptr<llvm::TargetMachine>(
        llvm::TargetRegistry::lookupTarget(triple, error)
            ->createTargetMachine(triple, "", "", {}, llvm::Reloc::PIC_, llvm::CodeModel::Small));
}

} // namespace

HostLevel resolve(HostLevel level) {
    if (level != HostLevel::best)
        return level;
    return host_supports(HostLevel::avx512) ? HostLevel::avx512 : HostLevel::avx2;
}

std::string host_processor() { return llvm::sys::getHostCPUName().str(); }

std::optional<Image> compile(Region& region, HostLevel level, bool verify) {
    const Plan plan = make_plan(region);
    add_entries(region, plan.loops);

    // A context never frees its constants, so each region has its own.
    llvm::LLVMContext context;
    context.setDiscardValueNames(true);
    const std::span<const u8> bitcode = region.guest->bitcode(level);
    const llvm::StringRef text(reinterpret_cast<const char*>(bitcode.data()), bitcode.size());
    const auto module = llvm::cantFail(llvm::getLazyBitcodeModule({text, "routines"}, context));
    const auto target = make_target(module->getTargetTriple());

    llvm::Function* function = translate(region, plan, *module);
    for (const char* attribute : {"target-cpu", "target-features"})
        function->addFnAttr(module->getFunction("frame_begin")->getFnAttribute(attribute));
    function->addFnAttr("tune-cpu", host_processor());
    function->addFnAttr("min-legal-vector-width", "512");
    optimise(*function, *target, region.guest->shares_memory);
    if (verify && llvm::verifyFunction(*function, &llvm::errs())) {
        function->print(llvm::errs());
        std::abort();
    }

    llvm::SmallString<0> object;
    llvm::raw_svector_ostream stream(object);
    llvm::legacy::PassManager passes;
    target->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile);
    passes.run(*module);
    return Linker().link(*llvm::cantFail(llvm::object::ObjectFile::createObjectFile({object, "region"})));
}

} // namespace jit
} // namespace cellar
