#include "compiler/driver/flags.h"

#include <cellar/error.h>

#include <clang/Basic/LangStandard.h>
#include <clang/Basic/MakeSupport.h>
#include <fmt/core.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

namespace cellar::compiler {
namespace {

using llvm::StringRef;

void ignore(Request& /*request*/, const Flag& /*flag*/) {}

void refuse(Request& /*request*/, const Flag& flag) {
    throw Error(fmt::format("'{}' is not supported; leave it out", flag.word));
}

template <auto member, auto value>
void set(Request& request, const Flag& /*flag*/) {
    request.*member = value;
}

template <bool CodeOptions::* member>
void turn(Request& request, const Flag& flag) {
    request.code.*member = flag.on;
}

template <Stage stage>
void stop_after(Request& request, const Flag& /*flag*/) {
    request.last = std::min(request.last, stage);
}

void to_clang(Request& request, const Flag& flag) { request.clang_flags.push_back(flag.word); }

void to_clang_with_value(Request& request, const Flag& flag) {
    request.clang_flags.insert(request.clang_flags.end(), {flag.name, flag.value});
}

void to_linker(Request& request, const std::string& word) { request.inputs.push_back({word, nullptr, false}); }

Words between_commas(const Flag& flag) {
    Words words;
    for (const StringRef word : llvm::split(flag.value, ','))
        words.push_back(word.str());
    return words;
}

void choose_level(Request& request, const Flag& flag) {
    const std::string& level = flag.value;
    unsigned number = 1;
    request.code.small = level == "s" || level == "z";
    if (request.code.small || level == "fast")
        number = request.code.small ? 2 : 3;
    else if (!level.empty() && level != "g" && StringRef(level).getAsInteger(10, number))
        throw Error(fmt::format("'{}' is no level; use -O0, -O1, -O2, -O3, -Os, -Og or -Ofast", flag.word));
    request.code.level = std::min(number, 3U);
    request.switches["-Ofast"] = level == "fast";
}

void choose_standard(Request& request, const Flag& flag) {
    const clang::LangStandard* standard = clang::LangStandard::getLangStandardForName(flag.value);
    const clang::Language language = standard ? standard->getLanguage() : clang::Language::Unknown;
    if (language != clang::Language::C && language != clang::Language::CXX)
        throw Error(fmt::format("'{}' names no standard; try gnu89, gnu99, c17, gnu++98 or c++20", flag.word));
    (standard->isCPlusPlus() ? request.cxx_standard : request.c_standard) = flag.value;
}

void choose_debug_info(Request& request, const Flag& flag) {
    StringRef level = flag.value;
    level.consume_front("gdb");
    request.debug_info = level == "0"                                  ? ""
                         : level == "1" || level == "line-tables-only" ? "line-tables-only"
                                                                       : "standalone";
}

void want_dependencies(Request& request, const Flag& flag) {
    request.dependencies.wanted = true;
    request.dependencies.system_headers = !flag.name.starts_with("-MM");
    if (!flag.name.ends_with('D')) {
        request.dependencies.instead = true;
        request.last = Stage::preprocess;
    }
}

void name_target(Request& request, const Flag& flag) {
    llvm::SmallString<64> quoted;
    clang::quoteMakeTarget(flag.value, quoted);
    request.clang_flags.insert(request.clang_flags.end(),
                               {"-MT", flag.name == "-MQ" ? std::string(quoted) : flag.value});
    request.dependencies.has_target = true;
}

void to_preprocessor(Request& request, const Flag& flag) {
    Words words = between_commas(flag);
    // To the preprocessor itself, these two take the name of a file.
    if (words.size() > 1 && (words[0] == "-MD" || words[0] == "-MMD"))
        words.insert(words.begin() + 1, "-MF");
    parse(words, request);
}

void to_chip(Request& request, const Flag& flag) {
    if (!request.chip->take_flag(flag.word, request.code))
        throw Error(fmt::format("unrecognized option '{}' for the target {}; check that the flags are not another "
                                "processor's",
                                flag.word, request.chip->facts().name));
}

constexpr auto table = std::to_array<Rule>({
    // What to make
    {"-E", stop_after<Stage::preprocess>},
    {"-fsyntax-only", stop_after<Stage::check>},
    {"-S", stop_after<Stage::compile>},
    {"-c", stop_after<Stage::assemble>},
    {"-o:", [](Request& request, const Flag& flag) { request.output = flag.value; }},
    {"-x:", [](Request& request, const Flag& flag) { request.language = language_named(flag.value); }},
    {"-emit-llvm", set<&Request::emit_llvm, true>},
    {"-save-temps --save-temps -save-temps=cwd -save-temps=obj", set<&Request::save_temporaries, true>},
    {"-v --verbose", set<&Request::verbose, true>},
    {"-###", set<&Request::dry_run, true>},
    {"--help --version -dumpversion -dumpfullversion -dumpmachine -print-* --print-*",
     [](Request& request, const Flag& flag) { request.questions.push_back(flag.word); }},

    // The preprocessor
    {"-D: -U: -I: -include: -imacros: -isystem: -idirafter: -iquote: -iprefix: -iwithprefix: -iwithprefixbefore:",
     to_clang_with_value},
    {"-P -C -CC -H -dM -dD -dI -MP -MG -undef", to_clang},
    {"-trigraphs", [](Request& request, const Flag&) { request.clang_flags.emplace_back("-ftrigraphs"); }},
    {"-traditional-cpp -fmacro-prefix-map=*", to_clang},
    {"-M -MM -MD -MMD", want_dependencies},
    {"-MF:", [](Request& request, const Flag& flag) { request.dependencies.file = flag.value; }},
    {"-MT: -MQ:", name_target},
    {"-Wp,* -Xpreprocessor:", to_preprocessor},
    {"-nostdinc", set<&Request::c_headers, false>},
    {"-nostdinc++", set<&Request::cxx_headers, false>},

    // The language. clang_flags.cpp says what the switches do.
    {"-std=* --std=*", choose_standard},
    {"-ansi", [](Request& request, const Flag&) { parse({"-std=c89", "-std=c++98"}, request); }},
    {"~-fstrict-aliasing ~-fstrict-overflow ~-fwrapv ~-ftrapv ~-fcommon ~-fgnu89-inline ~-fbuiltin ~-ffreestanding "
     "~-fsigned-char ~-fshort-enums ~-fshort-wchar ~-fpack-struct ~-fasm ~-fgnu-keywords ~-fdollars-in-identifiers "
     "~-fms-extensions ~-flax-vector-conversions ~-fsingle-precision-constant ~-fdelete-null-pointer-checks "
     "~-ffast-math ~-funsafe-math-optimizations ~-fassociative-math ~-freciprocal-math ~-fsigned-zeros ~-fmath-errno "
     "~-finline ~-fjump-tables ~-fident ~-frtti ~-fuse-cxa-atexit ~-felide-constructors ~-faccess-control "
     "~-foperator-names ~-fsized-deallocation ~-fchar8_t ~-fvisibility-inlines-hidden ~-fpermissive ~-fcheck-new",
     [](Request& request, const Flag& flag) { request.switches[flag.name] = flag.on; }},
    {"~-funsigned-char", [](Request& request, const Flag& flag) { request.switches["-fsigned-char"] = !flag.on; }},
    {"~-fhosted", [](Request& request, const Flag& flag) { request.switches["-ffreestanding"] = !flag.on; }},
    {"-fno-builtin-* -ffp-contract=* -fpack-struct=* -fvisibility=* -ftemplate-depth=* -fconstexpr-depth=* "
     "-fconstexpr-steps=* -fdebug-prefix-map=*",
     to_clang},
    {"-ffile-prefix-map=*",
     [](Request& request, const Flag& flag) {
         parse({"-fmacro-prefix-map=" + flag.value, "-fdebug-prefix-map=" + flag.value}, request);
     }},
    {"-ftemplate-depth-*", [](Request& request, const Flag& flag) { parse({"-ftemplate-depth=" + flag.value}, request); }},

    // Diagnostics
    {"-W* -w -pedantic -pedantic-errors", to_clang},
    {"--pedantic", [](Request& request, const Flag&) { request.clang_flags.emplace_back("-pedantic"); }},
    {"-fmax-errors=* -ferror-limit=*",
     [](Request& request, const Flag& flag) { to_clang_with_value(request, {.name = "-ferror-limit", .value = flag.value}); }},
    {"~-fdiagnostics-color*",
     [](Request& request, const Flag& flag) {
         if (flag.value != "=auto")
             request.switches[flag.name] = flag.on && flag.value != "=never";
     }},
    {"~-fdiagnostics-* -fmessage-length=* ~-fshow-column", ignore},

    // The code
    {"-O*", choose_level},
    {"-g*", choose_debug_info},
    {"-m*", to_chip},
    {"~-funroll-loops ~-funroll-all-loops", turn<&CodeOptions::unroll>},
    {"~-ftree-vectorize ~-fvectorize", turn<&CodeOptions::vectorise>},
    {"~-fmodulo-sched", turn<&CodeOptions::pipeline>},
    {"~-foptimize-sibling-calls", turn<&CodeOptions::tail_calls>},
    {"~-fpic ~-fPIC ~-fpie ~-fPIE", turn<&CodeOptions::position_independent>},
    {"~-ffunction-sections", turn<&CodeOptions::function_sections>},
    {"~-fdata-sections", turn<&CodeOptions::data_sections>},
    {"~-fzero-initialized-in-bss", turn<&CodeOptions::zeroes_in_bss>},
    {"~-fstack-check", turn<&CodeOptions::stack_check>},
    {"~-fverbose-asm", turn<&CodeOptions::verbose_assembly>},
    {"~-fverify", turn<&CodeOptions::verify>},
    {"-ffixed-*",
     [](Request& request, const Flag& flag) { parse({"-mfixed-range=" + flag.value + "-" + flag.value}, request); }},

    // The assembler and the linker
    {"-Wa,*",
     [](Request& request, const Flag& flag) { llvm::append_range(request.assembler_flags, between_commas(flag)); }},
    {"-Xassembler:", [](Request& request, const Flag& flag) { request.assembler_flags.push_back(flag.value); }},
    {"-Wl,*",
     [](Request& request, const Flag& flag) {
         for (const std::string& word : between_commas(flag))
             to_linker(request, word);
     }},
    {"-Xlinker:", [](Request& request, const Flag& flag) { to_linker(request, flag.value); }},
    {"-l:", [](Request& request, const Flag& flag) { request.inputs.push_back({"-l" + flag.value, nullptr, false}); }},
    {"-L:", [](Request& request, const Flag& flag) { request.library_folders.push_back(flag.value); }},
    {"-T: -Ttext: -Tdata: -Tbss: -e: -u: -z:",
     [](Request& request, const Flag& flag) {
         to_linker(request, flag.name);
         to_linker(request, flag.value);
     }},
    {"-s -N -n -Ttext=* -Tdata=* -Tbss=* -Ttext-segment=* --entry=*",
     [](Request& request, const Flag& flag) { to_linker(request, flag.word); }},
    {"-r", [](Request& request, const Flag&) { parse({"-Wl,-r", "-nostdlib"}, request); }},
    {"-nostartfiles", set<&Request::start_files, false>},
    {"-nodefaultlibs", set<&Request::libraries, false>},
    {"-nostdlib", [](Request& request, const Flag&) { request.start_files = request.libraries = false; }},

    // What is so already
    {"-pipe -static -static-libgcc -static-libstdc++ -no-pie -fno-exceptions -fno-non-call-exceptions "
     "-fno-stack-protector -fno-rounding-math -fno-signaling-nans -fsigned-bitfields -freg-struct-return "
     "-fno-pcc-struct-return -fno-keep-inline-functions -fno-openmp ~-fthreadsafe-statics ~-fpreprocessed "
     "~-fasynchronous-unwind-tables ~-funwind-tables ~-fdwarf2-cfi-asm -finput-charset=UTF-8 -fexec-charset=UTF-8 -finput-charset=utf-8 -fexec-charset=utf-8 ~-ffloat-store -fexcess-precision=* -fconcepts -fcoroutines ~-fenforce-eh-specs",
     ignore},
    // Tuning, and liberties that need not be taken
    {"--param: ~-falign-* ~-fbranch-* ~-fcaller-saves ~-fconserve-stack ~-fcprop-registers ~-fcrossjumping ~-fcse-* "
     "~-fcx-limited-range ~-fdce ~-fdefault-inline ~-fdefer-pop ~-fdelayed-branch ~-fdevirtualize* ~-fdse "
     "~-fearly-inlining ~-feliminate-* ~-fexpensive-optimizations ~-ffinite-math-only ~-fforce-addr ~-fforce-mem "
     "~-fforward-propagate ~-ffunction-cse ~-fgcse* ~-fgraphite* ~-fguess-branch-probability ~-fif-conversion* "
     "~-findirect-inlining ~-finline-* ~-fipa-* ~-fira-* ~-fivopts ~-floop-* ~-flto* ~-fmerge-* ~-fmodulo-sched-* "
     "~-fmove-loop-invariants ~-fomit-frame-pointer ~-foptimize-* ~-fpartial-inlining ~-fpeel-loops ~-fpeephole* "
     "~-fplt ~-fpredictive-commoning ~-fprefetch-loop-arrays -frandom-seed=* ~-fregmove ~-frename-registers "
     "~-freorder-* ~-frerun-* ~-freschedule-modulo-scheduled-loops ~-fsched* ~-fsection-anchors ~-fsee ~-fsel-sched* "
     "~-fselective-scheduling* ~-fshrink-wrap ~-fslp-vectorize ~-fsplit-ivs-in-unroller ~-fsplit-loops "
     "~-fsplit-wide-types ~-fstrength-reduce ~-fthread-jumps ~-ftoplevel-reorder ~-ftracer ~-ftrapping-math ~-ftree-* "
     "~-funit-at-a-time ~-funsafe-loop-optimizations ~-funswitch-loops ~-fvar-tracking* "
     "~-fvariable-expansion-in-unroller ~-fvect-cost-model* ~-fweb ~-fwhole-program ~-faggressive-loop-optimizations ~-fstrict-enums ~-fsemantic-interposition ~-fnonansi-builtins ~-fimplement-inlines ~-fkeep-static-consts -fstack-reuse=*",
     ignore},
    {"-shared -pie -rdynamic -pthread -p -pg --coverage -fexceptions -fnon-call-exceptions -fopenmp -fprofile-* "
     "-ftest-coverage -finstrument-functions -fstack-protector* -fsanitize=* -frounding-math -fsignaling-nans "
     "-funsigned-bitfields -fpcc-struct-return -fshort-double -fkeep-inline-functions -fnested-functions "
     "-fcall-saved-* -fcall-used-* -fleading-underscore -fwritable-strings -fstack-usage -traditional -specs=* "
     "--sysroot* -B* -gsplit-dwarf",
     refuse},
});

} // namespace

std::span<const Rule> rules() { return table; }

} // namespace cellar::compiler
