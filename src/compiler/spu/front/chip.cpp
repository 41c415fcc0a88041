// The SPU's flags and start-up files, and the order of the steps between Clang and the assembler.
#include "compiler/spu/front/chip.h"

#include "compiler/spu/back/back_end.h"
#include "compiler/spu/front/abi.h"
#include "compiler/spu/front/builtins.h"
#include "compiler/spu/front/floats.h"
#include "compiler/spu/front/stack_pointer.h"
#include "compiler/spu/front/target.h"
#include "compiler/spu/front/varargs.h"
#include "isa/spu/table.h"

#include <cellar/error.h>

#include <clang/Basic/TargetInfo.h>
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

namespace cellar::compiler::spu {
namespace {

using llvm::StringRef;

/// Flags that tune GCC's code, or that concern `__ea` or relocation at run time, and ask nothing of us.
bool is_idle(StringRef flag) {
    static constexpr std::array switches{"dual-nops",   "safe-hints",     "warn-reloc",
                                         "error-reloc", "atomic-updates", "address-space-conversion",
                                         "safe-dma",    "unsafe-dma",     "small-mem"};
    static constexpr std::array numbers{"dual-nops", "hint-max-nops", "hint-max-distance", "branch-cost", "cache-size"};
    flag.consume_front("-m");
    const auto [name, value] = flag.split('=');
    if (name == "float" || name == "double")
        return value == "fast" || value == "accurate" || value == "compat";
    if (!value.empty())
        return llvm::is_contained(numbers, name) && llvm::all_of(value, llvm::isDigit);
    flag.consume_front("no-");
    return llvm::is_contained(switches, flag);
}

bool is_powerxcell(StringRef flag) {
    const StringRef name = flag.split('=').second;
    if (name != "cell" && name != "celledp")
        throw Error(fmt::format("'{}' names no SPU; use cell or celledp", flag.str()));
    return name == "celledp";
}

void fix_registers(StringRef flag, CodeOptions& options) {
    for (const StringRef range : llvm::split(flag.split('=').second, ',')) {
        const auto [from, to] = range.split('-');
        const std::optional<unsigned> first = register_number(from), last = register_number(to);
        if (!first || !last || *first > *last)
            throw Error(fmt::format("'{}' needs ranges of registers, such as 80-127 or 75-79,120-127", flag.str()));
        for (unsigned number = *first; number <= *last; ++number)
            options.fixed_registers.push_back(number);
    }
}

class Spu : public Chip {
public:
    Spu() {
        facts_ = {.name = "spu",
                  .machine = "spu-elf",
                  .triple = triple,
                  .memory = "local store",
                  .memory_size = cellar::spu::store_size,
                  .stack_symbol = "__stack",
                  // Local store has no permissions to warn of.
                  .linker_flags = {"--no-warn-rwx-segments"},
                  .unbounded_link = {"--local-store=0:0x7fffffff"},
                  .start_files = {"crt1.o", "crti.o", "crtbegin.o"},
                  .libraries = {"-lc", "-lgloss"},
                  .end_files = {"crtend.o", "crtn.o"}};
    }

    bool take_flag(std::string_view flag, CodeOptions& options) override {
        if (flag == "-mstdmain" || flag == "-mno-stdmain")
            facts_.start_files[0] = flag == "-mstdmain" ? "crt2.o" : "crt1.o";
        else if (flag == "-mbranch-hints" || flag == "-mno-branch-hints")
            options.branch_hints = flag == "-mbranch-hints";
        else if (flag == "-mea32" || flag == "-mea64")
            wide_addresses_ = flag == "-mea64";
        else if (flag.starts_with("-march="))
            options.double_compares = is_powerxcell(flag);
        else if (flag.starts_with("-mtune="))
            is_powerxcell(flag);
        else if (flag.starts_with("-mfixed-range="))
            fix_registers(flag, options);
        else if (flag == "-mlarge-mem")
            throw Error("'-mlarge-mem' is not supported: local store has 256 KiB; leave the flag out");
        else
            return is_idle(flag);
        return true;
    }

    std::unique_ptr<clang::TargetInfo> target_info(const CodeOptions& options) const override {
        return make_target(options.double_compares, wide_addresses_);
    }

    void declare_types(clang::ASTContext& context) const override { declare_va_list(context); }
    const Singles* singles() const override { return &floats(); }

    void optimise(llvm::Module& module, const CodeOptions& options) const override {
        lower_builtins(module);
        follow_stack_pointer(module);
        spu::optimise(module, options);
        follow_abi(module, options);
    }

    void write_assembly(llvm::Module& module, const CodeOptions& options, llvm::raw_pwrite_stream& out) const override {
        spu::write_assembly(module, options, out);
    }

private:
    bool wide_addresses_ = false;
};

} // namespace

std::unique_ptr<Chip> make_chip() { return std::make_unique<Spu>(); }

} // namespace cellar::compiler::spu
