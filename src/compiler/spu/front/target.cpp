#include "compiler/spu/front/target.h"

#include "compiler/spu/back/back_end.h"
#include "compiler/spu/front/builtins.h"
#include "compiler/spu/front/floats.h"
#include "isa/spu/table.h"

#include <clang/Basic/MacroBuilder.h>
#include <clang/Basic/TargetInfo.h>

namespace cellar::compiler::spu {
namespace {

using cellar::spu::register_count;

struct Range {
    char constraint;
    int least, most;
};
constexpr std::array<Range, 6> ranges{
    {{'I', -64, 63}, {'J', 0, 127}, {'K', -512, 511}, {'M', -32768, 32767}, {'N', 0, 65535}, {'P', 0, 7}}};
/// These ask whether a constant suits some instruction, which the assembler checks too.
constexpr llvm::StringRef other_constants = "ABCDOUWYZacdfjkl";
constexpr llvm::StringRef memories = "RST";

class Target : public clang::TargetInfo {
public:
    Target(bool powerxcell, bool wide_addresses)
        : TargetInfo(llvm::Triple(triple)), powerxcell_(powerxcell), wide_addresses_(wide_addresses) {
        resetDataLayout(data_layout);
        BigEndian = true;
        NoAsmVariants = true;
        SizeType = UnsignedLong;
        PtrDiffType = IntPtrType = SignedLong;
        WIntType = UnsignedInt;
        SuitableAlign = NewAlign = DefaultAlignForAttributeAligned = MaxVectorAlign = 128;
        MaxAtomicPromoteWidth = MaxAtomicInlineWidth = 64;
        for (unsigned number = 0; number < register_count; ++number) {
            names_[number] = "$" + std::to_string(number);
            registers_.push_back(names_[number].c_str());
        }
    }

    void adjust(clang::DiagnosticsEngine& diagnostics, clang::LangOptions& language) override {
        TargetInfo::adjust(diagnostics, language);
        language.AltiVec = true;
        language.setAltivecSrcCompat(clang::LangOptions::AltivecSrcCompatKind::GCC);
    }

    /// With this, Clang allows `vector double` and `vector long long`.
    bool hasFeature(llvm::StringRef feature) const override { return feature == "vsx"; }
    bool hasInt128Type() const override { return true; }
    bool isCLZForZeroUndef() const override { return false; }
    /// `declare_va_list` replaces it.
    BuiltinVaListKind getBuiltinVaListKind() const override { return VoidPtrBuiltinVaList; }
    llvm::ArrayRef<clang::Builtin::Info> getTargetBuiltins() const override { return builtins(); }

    void getTargetDefines(const clang::LangOptions& language, clang::MacroBuilder& macros) const override {
        macros.defineMacro("__SPU__");
        if (powerxcell_)
            macros.defineMacro("__SPU_EDP__");
        macros.defineMacro(wide_addresses_ ? "__EA64__" : "__EA32__");
        macros.defineMacro("__ea", "_Pragma(\"GCC error \\\"the __ea qualifier is not supported; move the data with "
                                   "mfc_get and mfc_put\\\"\")");
        macros.defineMacro("__vector", "__vector");
        macros.defineMacro("__spu_vector__", "__vector_size__(16)");
        macros.defineMacro("__VECTOR_KEYWORD_SUPPORTED__");
        if (language.GNUMode)
            macros.defineMacro("vector", "vector");
        const auto redefine = [&](const llvm::Twine& name, const llvm::Twine& value) {
            macros.undefineMacro(name);
            macros.defineMacro(name, value);
        };
        for (const auto& [name, value] : float_macros)
            redefine(name, value);
        for (const char* bits : {"8", "16"}) {
            redefine(llvm::Twine("__INT_FAST") + bits + "_TYPE__", "int");
            redefine(llvm::Twine("__INT_FAST") + bits + "_MAX__", "__INT_MAX__");
            redefine(llvm::Twine("__INT_FAST") + bits + "_WIDTH__", "32");
            redefine(llvm::Twine("__UINT_FAST") + bits + "_TYPE__", "unsigned int");
            redefine(llvm::Twine("__UINT_FAST") + bits + "_MAX__", "__UINT32_MAX__");
        }
        define_builtin_macros(macros);
    }

    llvm::ArrayRef<const char*> getGCCRegNames() const override { return registers_; }

    llvm::ArrayRef<GCCRegAlias> getGCCRegAliases() const override {
        // GCC's name for the hint buffer is a clobber only, so any scratch register can stand for it.
        static constexpr std::array<GCCRegAlias, 3> aliases{
            {{{"$lr", "$LR", "lr"}, "$0"}, {{"$sp", "$SP", "sp"}, "$1"}, {{"hbr"}, "$2"}}};
        return aliases;
    }

    std::string_view getClobbers() const override { return ""; }

    bool validateAsmConstraint(const char*& name, ConstraintInfo& info) const override {
        if (const Range* range = range_of(*name))
            info.setRequiresImmediate(range->least, range->most);
        else if (memories.contains(*name))
            info.setAllowsMemory();
        else
            return other_constants.contains(*name);
        return true;
    }

    std::string convertConstraint(const char*& name) const override {
        if (range_of(*name) || other_constants.contains(*name))
            return "i";
        return memories.contains(*name) ? "m" : TargetInfo::convertConstraint(name);
    }

private:
    static const Range* range_of(char constraint) {
        const auto* found = std::ranges::find(ranges, constraint, &Range::constraint);
        return found == ranges.end() ? nullptr : found;
    }

    bool powerxcell_, wide_addresses_;
    std::array<std::string, register_count> names_;
    std::vector<const char*> registers_;
};

} // namespace

std::unique_ptr<clang::TargetInfo> make_target(bool powerxcell, bool wide_addresses) {
    return std::make_unique<Target>(powerxcell, wide_addresses);
}

std::optional<unsigned> register_number(llvm::StringRef name) {
    name.consume_front("$");
    if (name == "lr" || name == "sp")
        return name == "sp";
    unsigned number = 0;
    if (name.getAsInteger(10, number) || number >= register_count)
        return std::nullopt;
    return number;
}

} // namespace cellar::compiler::spu
