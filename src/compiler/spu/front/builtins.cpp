#include "compiler/spu/front/builtins.h"

#include "compiler/spu/front/varargs.h"
#include "isa/spu/table.h"

#include <clang/Basic/MacroBuilder.h>
#include <fmt/core.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/StringSaver.h>

namespace cellar::compiler::spu {
namespace {

using cellar::spu::Kind;
using cellar::spu::Op;
using cellar::spu::Row;

/// Clang's code for the type of a function with this dataflow.
std::string signature(const Row& row) {
    constexpr const char* qword = "V16Sc";
    std::string type = row.writes() ? qword : "v";
    for (const char argument : row.arguments())
        if (argument != '$' && argument != 'w')
            type += argument == 'i' ? "i" : qword;
    return type;
}

/// The row, with the operands that its meaning ignores and a program must still give.
Row as_called(Op op) {
    Row row = cellar::spu::row(op);
    row.dataflow = op == Op::stopd ? "tab" : op == Op::mfspr ? "t=i" : op == Op::mtspr ? "it" : row.dataflow;
    return row;
}

bool has_builtin(Op op) {
    const Kind kind = cellar::spu::row(op).kind;
    const bool steers = kind == Kind::hint || (kind >= Kind::jump && kind <= Kind::branch_indirect);
    return !steers && op != Op::iret;
}

class Table {
public:
    Table() {
        for (unsigned n = 0; n < cellar::spu::op_count; ++n)
            if (const auto op = static_cast<Op>(n); has_builtin(op))
                add_instruction(op, "");
        add_instruction(Op::bisled, "d");
        add_instruction(Op::bisled, "e");
        add_instruction(Op::sync, "c");
        add("__align_hint", "vvCD*ii");
        add("__next_argument", "v*Az");
        // GCC has these, and Clang only their plain names.
        for (const char* name : {"exit", "_exit", "_Exit"})
            add(name, "vi", "rnF");
        add("putchar", "ii");
        add("puts", "icC*");
    }

    std::vector<clang::Builtin::Info> entries;

private:
    void add_instruction(Op op, const char* suffix) {
        const Row row = as_called(op);
        add("si_" + std::string(row.mnemonic()) + suffix, signature(row));
    }

    void add(const std::string& name, const std::string& type, const char* attributes = "nF") {
        entries.push_back(
            {"", strings_.save(type).begin(), attributes, nullptr, clang::HeaderDesc::NO_HEADER, clang::ALL_LANGUAGES});
        // The field's type asks for a literal only to be sure that the text lasts.
        static_cast<llvm::StringRef&>(entries.back().Name) = strings_.save("__builtin_" + name);
    }

    llvm::BumpPtrAllocator memory_;
    llvm::StringSaver strings_{memory_};
};

/// Between a scalar and the preferred slot of a quadword.
struct Cast {
    const char *name, *type, *element = type;
    unsigned slot = 0;
};
constexpr auto casts = std::to_array<Cast>({
    {.name = "char", .type = "signed char", .slot = 3},
    {.name = "uchar", .type = "unsigned char", .slot = 3},
    {.name = "short", .type = "short", .slot = 1},
    {.name = "ushort", .type = "unsigned short", .slot = 1},
    {"int", "int"},
    {"uint", "unsigned"},
    {"ptr", "void*", "unsigned"},
    {"llong", "long long"},
    {"ullong", "unsigned long long"},
    {"float", "float"},
    {"double", "double"},
});

/// `lower` returns the call's value, if it has one.
void replace_calls(llvm::Module& module, llvm::StringRef name,
                   llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&, llvm::CallInst&)> lower) {
    llvm::Function* function = module.getFunction(name);
    if (!function || !function->isDeclaration())
        return;
    for (llvm::User* user : llvm::make_early_inc_range(function->users())) {
        auto* call = llvm::dyn_cast<llvm::CallInst>(user);
        if (!call || call->getCalledFunction() != function)
            continue;
        llvm::IRBuilder<> builder(call);
        if (llvm::Value* value = lower(builder, *call); !call->use_empty())
            call->replaceAllUsesWith(value);
        call->eraseFromParent();
    }
    if (function->use_empty())
        function->eraseFromParent();
}

} // namespace

llvm::ArrayRef<clang::Builtin::Info> builtins() {
    static const Table table;
    return table.entries;
}

void define_builtin_macros(clang::MacroBuilder& macros) {
    // Clang's own va_arg would not tell the size of a struct.
    macros.defineMacro("__builtin_va_arg(list, ...)",
                       "(*(__typeof__(__VA_ARGS__)*)__builtin___next_argument(list, sizeof(__VA_ARGS__)))");
    macros.defineMacro("__builtin_spu_align_hint", "__builtin___align_hint");
    // The back end hints every indirect branch that it can.
    macros.defineMacro("__builtin_branch_hint(...)", "((void)(__VA_ARGS__))");
    macros.defineMacro("__builtin_finite", "__builtin_isfinite");
    for (const char* suffix : {"f", "l"})
        for (const auto& [gccs, clangs] : {std::pair("isinf", "isinf"), {"isnan", "isnan"}, {"finite", "isfinite"}})
            macros.defineMacro(fmt::format("__builtin_{}{}", gccs, suffix), fmt::format("__builtin_{}", clangs));
    for (const auto& [name, type, element, slot] : casts) {
        macros.defineMacro(fmt::format("__builtin_si_to_{}(...)", name),
                           fmt::format("(({})((__vector {})(__VA_ARGS__))[{}])", type, element, slot));
        macros.defineMacro(fmt::format("__builtin_si_from_{}(...)", name),
                           fmt::format("((__vector signed char)(__vector {0})({0})(__VA_ARGS__))", element));
    }
}

void lower_builtins(llvm::Module& module) {
    replace_calls(module, "__next_argument", [](llvm::IRBuilder<>& builder, llvm::CallInst& call) {
        return next_argument(builder, call.getArgOperand(0), call.getArgOperand(1));
    });
    replace_calls(module, "__align_hint", [&](llvm::IRBuilder<>& builder, llvm::CallInst& call) {
        return builder.CreateAlignmentAssumption(module.getDataLayout(), call.getArgOperand(0), call.getArgOperand(1),
                                                 call.getArgOperand(2));
    });
}

} // namespace cellar::compiler::spu
