#include "compiler/driver/questions.h"

#include "compiler/driver/clang_flags.h"
#include "compiler/driver/layout.h"

#include <cellar/error.h>

#include <clang/Basic/Version.h>
#include <fmt/core.h>

namespace cellar::compiler {
namespace {

constexpr const char* usage = R"(Usage: {} [OPTION...] FILE...
Compiles C, C++ and assembly, and links them. The options are GCC's:

  -E, -S, -c              Stop after preprocessing, compiling or assembling
  -o FILE                 Name the output
  -O0 to -O3, -Os         Optimise for speed, or for size
  -g                      Add line numbers and other debugging information
  -std=STANDARD           gnu89 to c17, or gnu++98 to c++20
  -D, -U, -I, -include    Macros and headers
  -MD, -MMD, -MF FILE     Write dependencies for make
  -L, -l, -Wl,OPTION      Libraries, and options for the linker
  -v, -###                Show the steps, and take them or not

docs/compiling.md has the rest.)";

/// As in GCC, a name that is not found is its own answer.
std::string found_or(const std::filesystem::path& path, const std::string& name) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored) ? path.string() : name;
}

} // namespace

std::string answer(std::string_view question, const std::string& program, const Chip& chip) {
    const Layout layout(chip);
    llvm::StringRef topic = llvm::StringRef(question).ltrim('-');
    if (topic == "help")
        return fmt::format(usage, program);
    if (topic == "version")
        return fmt::format("{} (Cellar {}, Clang {}) {}\nTarget: {}", program, CELLAR_VERSION, CLANG_VERSION_STRING,
                           gcc_version, chip.facts().machine);
    if (topic == "dumpversion" || topic == "dumpfullversion")
        return gcc_version;
    if (topic == "dumpmachine")
        return chip.facts().machine;
    if (topic == "print-libgcc-file-name")
        return layout.libraries() / "libgcc.a";
    if (topic == "print-file-name=include")
        return layout.own_headers();
    if (topic.consume_front("print-file-name="))
        return found_or(layout.libraries() / topic.str(), topic.str());
    if (topic.consume_front("print-prog-name="))
        return found_or(layout.tool(topic.str()), topic.str());
    if (topic == "print-sysroot")
        return layout.sysroot();
    if (topic == "print-search-dirs")
        return fmt::format("install: {0}/\nprograms: ={0}/bin/\nlibraries: ={1}/", layout.top().string(),
                           layout.libraries().string());
    if (topic == "print-multi-directory" || topic == "print-multi-os-directory")
        return ".";
    if (topic == "print-multi-lib")
        return ".;";
    throw Error(fmt::format("unrecognized option '{}'; try -print-search-dirs or -print-file-name=NAME", question));
}

} // namespace cellar::compiler
