// A command line, understood.
#pragma once

#include "compiler/front/chip.h"

#include <map>

namespace cellar::compiler {

enum class Stage { preprocess, check, compile, assemble, link };

struct Language {
    std::string_view name; ///< for -x, in GCC and Clang alike
    std::string_view suffixes;
    enum Family { c, cxx, ir, assembly } family;
    std::string_view preprocessed_suffix; ///< empty if there is nothing to preprocess
};

/// A source file or, without a language, a word for the linker.
struct Input {
    std::string word;
    const Language* language = nullptr;
    bool is_file = true;
};

struct Dependencies {
    bool wanted = false;
    bool instead = false; ///< of the preprocessed text
    bool system_headers = false;
    bool has_target = false;
    std::string file;
};

struct Request {
    std::unique_ptr<Chip> chip;
    Stage last = Stage::link;
    std::vector<Input> inputs;
    std::string output;
    /// The language for the files that follow, from -x.
    const Language* language = nullptr;
    bool as_cxx = false; ///< called as g++

    CodeOptions code;
    std::string c_standard, cxx_standard;
    /// The last word on each -fNAME or -fno-NAME that concerns Clang.
    std::map<std::string, bool, std::less<>> switches;
    std::string debug_info; ///< Clang's name for how much, or empty
    Dependencies dependencies;
    Words clang_flags, assembler_flags, library_folders;
    /// Flags such as --version, which print something and build nothing.
    Words questions;

    bool c_headers = true, cxx_headers = true, start_files = true, libraries = true;
    bool emit_llvm = false, save_temporaries = false, verbose = false, dry_run = false;
};

/// Throws Error for a flag that is unknown or refused.
void parse(const Words& words, Request& request);

/// Null for "none". Throws Error if it is unknown.
const Language* language_named(std::string_view name);
/// Null for what goes to the linker.
const Language* language_of(std::string_view path, bool as_cxx);

} // namespace cellar::compiler
