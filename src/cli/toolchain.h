// Reaches the compiler, which is a program of its own beside this one.
#pragma once

#include <cellar/program.h>

namespace cellar {

/// Replaces this process.
[[noreturn]] void become_compiler(std::vector<std::string> arguments);
/// The same for `cellar setup`.
[[noreturn]] void become_setup(std::vector<std::string> arguments);

/// Whether the name is that of a C, C++ or assembly file.
bool is_source(const std::filesystem::path& path);
/// Builds a program from one source file. Throws Error after the compiler has told why it cannot.
Program compile(const std::filesystem::path& source);

/// What `cellar env` prints.
std::string shell_exports();

} // namespace cellar
