#include "compiler/driver/request.h"

#include <cellar/error.h>

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace cellar::compiler {
namespace {

constexpr std::array<Language, 9> languages{{
    {"c", ".c", Language::c, ".i"},
    {"c-header", ".h", Language::c, ".i"},
    {"cpp-output", ".i", Language::c},
    {"c++", ".cc .cp .cpp .cxx .c++ .C .CPP", Language::cxx, ".ii"},
    {"c++-header", ".hh .hpp .hxx .H", Language::cxx, ".ii"},
    {"c++-cpp-output", ".ii", Language::cxx},
    {"ir", ".ll", Language::ir},
    {"assembler", ".s", Language::assembly},
    {"assembler-with-cpp", ".S .sx", Language::assembly, ".s"},
}};

} // namespace

const Language* language_named(std::string_view name) {
    const auto* found = std::ranges::find(languages, name, &Language::name);
    if (found == languages.end() && name != "none")
        throw Error(fmt::format("-x {} is not supported; use c, c++, assembler, assembler-with-cpp or none", name));
    return found == languages.end() ? nullptr : found;
}

const Language* language_of(std::string_view path, bool as_cxx) {
    const llvm::StringRef suffix = llvm::sys::path::extension(path);
    if (as_cxx && (suffix == ".c" || suffix == ".h"))
        return language_named(suffix == ".c" ? "c++" : "c++-header");
    for (const Language& language : languages)
        if (llvm::is_contained(llvm::split(language.suffixes, ' '), suffix))
            return &language;
    return nullptr;
}

} // namespace cellar::compiler
