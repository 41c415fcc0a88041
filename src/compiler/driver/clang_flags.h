// Turns a request into the flags of Clang's front end.
#pragma once

#include "compiler/driver/request.h"

namespace cellar::compiler {

/// The version of GCC that programs are told they have.
inline constexpr const char* gcc_version = "4.2.1";

/// All but the input and what concerns dependency files.
Words clang_flags(const Request& request, const Language& language);

} // namespace cellar::compiler
