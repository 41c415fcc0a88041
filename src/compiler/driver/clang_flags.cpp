#include "compiler/driver/clang_flags.h"

#include "compiler/driver/layout.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>

namespace cellar::compiler {
namespace {

class Flags {
public:
    Flags(const Request& request, const Language& language) : request_(request), family_(language.family) {
        llvm::append_range(words, Words{"-triple", request.chip->facts().triple, "-x", std::string(language.name)});
        add_language();
        add_arithmetic();
        add_code();
        add_diagnostics();
        llvm::append_range(words, request.clang_flags);
        add_headers();
    }

    Words words;

private:
    void add(llvm::StringRef flags) {
        for (const llvm::StringRef flag : llvm::split(flags, ' '))
            if (!flag.empty())
                words.push_back(flag.str());
    }

    bool is_on(std::string_view name, bool by_default) const {
        const auto found = request_.switches.find(name);
        return found == request_.switches.end() ? by_default : found->second;
    }

    void choose(std::string_view name, bool by_default, llvm::StringRef if_on, llvm::StringRef if_off = "") {
        add(is_on(name, by_default) ? if_on : if_off);
    }

    /// For a switch whose default is Clang's own.
    void relay(std::string_view name, llvm::StringRef if_on, llvm::StringRef if_off = "") {
        if (request_.switches.contains(name))
            choose(name, false, if_on, if_off);
    }

    void add_language() {
        add(std::string("-fgnuc-version=") + gcc_version);
        if (family_ == Language::c) {
            add(request_.c_standard.empty() ? "-std=gnu17" : "-std=" + request_.c_standard);
            choose("-fgnu89-inline", request_.c_standard.empty(), "-fgnu89-inline");
            choose("-fcommon", true, "-fcommon");
        } else if (family_ == Language::cxx) {
            add(request_.cxx_standard.empty() ? "-std=gnu++17" : "-std=" + request_.cxx_standard);
            add("-fno-threadsafe-statics -fno-strict-return");
            // GCC 4 looked up the names in a template only when it was used.
            relay("-fpermissive", "-fdelayed-template-parsing");
            relay("-fcheck-new", "-fcheck-new");
            relay("-frtti", "", "-fno-rtti");
            relay("-fuse-cxa-atexit", "", "-fno-use-cxa-atexit");
            relay("-felide-constructors", "", "-fno-elide-constructors");
            relay("-faccess-control", "", "-fno-access-control");
            relay("-foperator-names", "", "-fno-operator-names");
            relay("-fsized-deallocation", "-fsized-deallocation", "-fno-sized-deallocation");
            relay("-fchar8_t", "-fchar8_t", "-fno-char8_t");
            relay("-fvisibility-inlines-hidden", "-fvisibility-inlines-hidden");
        }
        choose("-fsigned-char", false, "", "-fno-signed-char");
        choose("-flax-vector-conversions", true, "-flax-vector-conversions=integer", "-flax-vector-conversions=none");
        relay("-fbuiltin", "", "-fno-builtin");
        relay("-ffreestanding", "-ffreestanding");
        relay("-fshort-enums", "-fshort-enums");
        relay("-fshort-wchar", "-fwchar-type=short -fno-signed-wchar");
        relay("-fpack-struct", "-fpack-struct=1");
        relay("-fasm", "-fgnu-keywords", "-fno-gnu-keywords");
        relay("-fgnu-keywords", "-fgnu-keywords", "-fno-gnu-keywords");
        relay("-fdollars-in-identifiers", "-fdollars-in-identifiers", "-fno-dollars-in-identifiers");
        relay("-fms-extensions", "-fms-extensions");
    }

    /// Even -ffast-math does not promise that there is no infinity or NaN: a chip may use their bits for numbers.
    void add_arithmetic() {
        const bool fast = is_on("-ffast-math", is_on("-Ofast", false));
        const bool unsafe = is_on("-funsafe-math-optimizations", fast);
        add(fast ? "-D__FAST_MATH__" : "");
        add(unsafe ? "-fapprox-func" : "");
        add(request_.code.level > 0 ? "-ffp-contract=fast" : "-ffp-contract=off");
        choose("-fassociative-math", unsafe, "-mreassociate");
        choose("-freciprocal-math", unsafe, "-freciprocal-math");
        choose("-fsigned-zeros", !unsafe, "", "-fno-signed-zeros");
        choose("-fmath-errno", !fast, "-fmath-errno");
        choose("-fwrapv", !is_on("-fstrict-overflow", true), "-fwrapv");
        relay("-ftrapv", "-ftrapv");
        relay("-fsingle-precision-constant", "-cl-single-precision-constant");
    }

    void add_code() {
        const CodeOptions& code = request_.code;
        add(code.small ? "-Os" : "-O" + std::to_string(code.level));
        add(code.position_independent ? "-mrelocation-model pic -pic-level 1" : "-mrelocation-model static");
        // GCC 4 neither assumed that loops end nor minded an uninitialised argument.
        add("-disable-O0-optnone -fno-finite-loops -no-enable-noundef-analysis -mconstructor-aliases");
        // Old code reads variables that it never set, and expects some value that lasts. LLVM would give none.
        add(code.level > 0 ? "-ftrivial-auto-var-init=zero -ftrivial-auto-var-init-max-size=16" : "");
        choose("-fstrict-aliasing", code.level >= 2, "", "-relaxed-aliasing");
        relay("-fdelete-null-pointer-checks", "", "-fno-delete-null-pointer-checks");
        relay("-finline", "", "-fno-inline");
        relay("-fjump-tables", "", "-fno-jump-tables");
        relay("-fident", "", "-Qn");
        if (!request_.debug_info.empty())
            add("-dwarf-version=4 -debugger-tuning=gdb -debug-info-kind=" + request_.debug_info);
    }

    void add_diagnostics() {
        add("-Wno-unknown-warning-option -Wno-gnu-line-marker -Wno-deprecated-non-prototype -Wno-register "
            "-Wno-dynamic-exception-spec -Wno-reserved-user-defined-literal -ferror-limit 19");
        // Errors to Clang, and warnings to GCC 4. Turning one off and on again leaves -Werror its hold on it.
        for (const std::string name :
             {"implicit-function-declaration", "implicit-int", "int-conversion", "incompatible-function-pointer-types",
              "return-mismatch", "c++11-narrowing", "enum-constexpr-conversion", "static-float-init", "increment-bool",
              "address-of-temporary", "missing-template-arg-list-after-template-kw"})
            llvm::append_range(words, Words{"-Wno-" + name, "-W" + name});
        choose("-fdiagnostics-color", llvm::sys::Process::StandardErrHasColors(), "-fcolor-diagnostics");
        add(request_.verbose ? "-v" : "");
    }

    void add_headers() {
        add("-nostdsysteminc -nobuiltininc");
        if (!request_.c_headers)
            return;
        const Layout layout(*request_.chip);
        if (family_ == Language::cxx && request_.cxx_headers)
            llvm::append_range(words, Words{"-internal-isystem", layout.sysroot() / "include/c++"});
        llvm::append_range(
            words, Words{"-internal-isystem", layout.own_headers(), "-internal-isystem", layout.sysroot() / "include"});
    }

    const Request& request_;
    Language::Family family_;
};

} // namespace

Words clang_flags(const Request& request, const Language& language) { return Flags(request, language).words; }

} // namespace cellar::compiler
