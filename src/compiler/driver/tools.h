// Runs the assembler and the linker.
#pragma once

#include "compiler/driver/request.h"

namespace cellar::compiler {

/// Prints a command for -v and -###. Returns whether it is also to be run.
bool announce(const Request& request, const Words& command);

/// Returns whether it succeeded. Its output and its messages go to the files named, or else where ours do.
bool run_tool(const Words& command, const std::string& output = "", const std::string& messages = "");

/// Empty if the file cannot be read.
std::string read_text(const std::string& path);

} // namespace cellar::compiler
